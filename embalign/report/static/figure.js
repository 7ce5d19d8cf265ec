// Draws a Figure's spec with plotly.js at any size. The dashboard, its exports and the HTML report all use this.
globalThis.embalignFigure = (() => {
  const { FONT, LEADING, escaped, lineCount, plainText, set, shrunk, widestWord } = embalignLettering;
  const THEMES = {
    light: { "@ink": "#1c2127", "@muted": "#626a73", "@faint": "#e2e5e9", "@ground": "#ffffff" },
    dark: { "@ink": "#f2f4f6", "@muted": "#a3abb5", "@faint": "#363c46", "@ground": "#0e1117", "#0072B2": "#2f8fd0" },
  };
  const CONFIG = {
    displaylogo: false,
    showSendToCloud: false,
    modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
  };
  const BASE_SIZE = 13; // the type size for which specs give their sizes
  const SCALED = new Set(["size", "standoff", "xshift", "yshift"]);
  const TICK_SIZE = 0.95;
  const LEGEND_KEY = 50; // the width of a legend's symbol, which plotly does not scale

  function restyled(value, colours, scale, key) {
    if (Array.isArray(value)) return value.map((part) => restyled(part, colours, scale, key));
    if (value && typeof value === "object") {
      return Object.fromEntries(Object.entries(value).map(([k, part]) => [k, restyled(part, colours, scale, k)]));
    }
    if (typeof value === "number") return SCALED.has(key) ? value * scale : value;
    return /color/.test(key) && Object.hasOwn(colours, value) ? colours[value] : value;
  }

  const isLabelled = (trace) => Array.isArray(trace.text) && trace.mode?.includes("text") && !trace.meta?.shorter.length;
  const labels = (spec) => [...new Set(spec.traces.filter(isLabelled).flatMap((trace) => trace.text))].filter(Boolean);
  const axesOf = (layout, letter) => Object.entries(layout).filter(([name]) => name.startsWith(`${letter}axis`));
  const tickSize = (axis, size) => axis.tickfont?.size ?? size * TICK_SIZE;
  const unitLength = (axis) => Math.abs(axis.l2p(1000) - axis.l2p(0)) / 1000;

  function template(colours, size) {
    const axis = {
      automargin: true,
      autotickangles: [0, -45, -90],
      gridcolor: colours["@faint"],
      linecolor: colours["@muted"],
      zerolinecolor: colours["@muted"],
      zerolinewidth: 1,
      tickfont: { size: size * TICK_SIZE },
      title: { font: { size }, standoff: size * 0.7 },
    };
    const font = { family: FONT, size, color: colours["@ink"] };
    const ground = { paper_bgcolor: colours["@ground"], plot_bgcolor: colours["@ground"] };
    return { layout: { font, xaxis: axis, yaxis: { ...axis, ticklabelstandoff: Math.round(size * 0.4) }, ...ground, hovermode: "closest" } };
  }

  // Keeps a label readable where a line runs behind it.
  const halo = (colour) => ["1px 0", "-1px 0", "0 1px", "0 -1px"].map((way) => `${way} 1px ${colour}`).join(", ");

  // Wraps the text that decides the margins, so that it leaves room for the plot.
  function wrapAround(traces, layout, width, area, size) {
    const listed = axesOf(layout, "y").filter(([, axis]) => axis.ticktext);
    const share = listed.length > 1 ? 0.36 : traces.some((trace) => trace.type === "heatmap") ? 0.25 : 0.42;
    for (const [, axis] of listed) axis.ticktext = axis.ticktext.map((text) => set(text, tickSize(axis, size), share * width).text);
    for (const [, axis] of axesOf(layout, "y")) {
      const [from, to] = axis.domain ?? [0, 1];
      if (axis.title?.text) axis.title.text = set(axis.title.text, size, (area - 4 * size) * (to - from)).text;
    }
    for (const [, axis] of axesOf(layout, "x").filter(([, axis]) => axis.ticktext)) {
      // Where a word is wider than its column, plotly slants the labels. They may then be longer, in fewer lines.
      const column = (0.65 * width) / axis.ticktext.length;
      const slanted = column > 4 * size ? Math.max(column, 12 * size) : Infinity;
      const room = widestWord(axis.ticktext, tickSize(axis, size)) <= column ? column : slanted;
      axis.ticktext = axis.ticktext.map((text) => set(text, tickSize(axis, size), room).text);
    }
    for (const trace of traces) trace.name &&= set(trace.name, size, width - LEGEND_KEY - size).text;
  }

  // Texts that stand side by side, each about its centre: the stretch of the width that each may take.
  const stretches = (centres, width, gap) =>
    centres.map((centre) => [
      Math.max(0, ...centres.filter((other) => other < centre).map((other) => (other + centre + gap) / 2)),
      Math.min(width, ...centres.filter((other) => other > centre).map((other) => (other + centre - gap) / 2)),
    ]);

  // Wraps the annotations that stand on top of the plot, and moves them apart. Gives the height that they take.
  function fitHeadings(layout, full, size) {
    const headings = (layout.annotations ?? []).filter(({ y, yref }) => y === 1 && yref === "paper");
    const centres = headings.map(({ x, xref }) => {
      const axis = full[xref.replace("x", "xaxis")];
      return xref === "paper" ? full._size.l + x * full._size.w : axis._offset + axis.l2p(x);
    });
    const rooms = stretches(centres, full.width, size * (headings.length > 2 ? 0.3 : 1));
    const type = Math.min(...rooms.map(([left, right], index) => shrunk([headings[index].text], size, right - left)));
    const heights = rooms.map(([left, right], index) => {
      const { text, width, height } = set(headings[index].text, type, right - left);
      const centre = Math.min(Math.max(centres[index], left + width / 2), right - width / 2);
      Object.assign(headings[index], { text, font: { ...headings[index].font, size: type }, xshift: centre - centres[index] });
      return height + size * 0.3;
    });
    return Math.max(0, ...heights);
  }

  // Wraps the titles under the plot. Gives the height that their further lines take.
  function fitTitles(layout, full, size) {
    const titled = axesOf(layout, "x").filter(([, axis]) => axis.title?.text);
    const centres = titled.map(([name]) => full[name]._offset + full[name]._length / 2);
    const heights = stretches(centres, full.width, size).map(([left, right], index) => {
      const { title } = titled[index][1];
      const before = lineCount(title.text);
      title.text = set(title.text, size, 2 * Math.min(centres[index] - left, right - centres[index])).text;
      return (lineCount(title.text) - before) * size * LEADING;
    });
    return Math.max(0, ...heights);
  }

  // The height of plot at which no text in a row touches the next row's.
  function heightForRows(texts, size, axis) {
    const lines = Math.max(0, ...texts.map(lineCount));
    return (lines * LEADING + (lines > 1 ? 0.3 : -0.1)) * size * Math.abs(axis.range[1] - axis.range[0]);
  }

  // Text inside the plot has `meta.room`, in units of x. It gives way to its first `meta.shorter` form that fits,
  // and the last form is shrunk and wrapped. Gives the height of plot that it then needs.
  function fitInside(trace, full, size) {
    const { room, shorter } = trace.meta;
    const unit = unitLength(full[(trace.xaxis ?? "x").replace("x", "xaxis")]);
    const type = shrunk(shorter.at(-1) ?? trace.text, trace.textfont?.size ?? size, Math.max(...[room].flat()) * unit);
    trace.textfont = { ...trace.textfont, size: type };
    trace.text = trace.text.map((text, index) => {
      const [forms, width] = [[text, ...shorter.map((form) => form[index])], (room[index] ?? room) * unit];
      return forms.find((form) => set(form, type).width <= width) ?? set(forms.at(-1), type, width).text;
    });
    return heightForRows(trace.text, type, full.yaxis);
  }

  // Lets plotly find the room that the axes and the legend need. Points are not labelled, as that is most of the work.
  async function measure(element, traces, layout) {
    const bare = traces.map((trace) => (Array.isArray(trace.text) ? { ...trace, text: [] } : trace));
    await Plotly.newPlot(element, bare, structuredClone({ ...layout, annotations: [] }), CONFIG);
    return element._fullLayout;
  }

  // `area` is the height for the plot with its axes. The text around it adds to that, and so do rows that wrap.
  async function draw(element, spec, { width, area, size = BASE_SIZE, theme = "light", title, hidden = [] }) {
    const [colours, scale, pad] = [THEMES[theme], size / BASE_SIZE, size * 0.8];
    const [traces, layout] = [spec.traces, spec.layout].map((part) => restyled(part, colours, scale));
    for (const trace of traces.filter(isLabelled)) {
      trace.text = trace.text.map((label) => (hidden.includes(label) ? "" : label));
      if (trace.textposition === "auto") trace.textfont = { shadow: halo(colours["@ground"]), ...trace.textfont };
    }
    wrapAround(traces, layout, width, area, size);
    layout.template = template(colours, size);
    layout.showlegend ??= traces.some((trace) => trace.name && trace.showlegend !== false);
    layout.legend = {
      orientation: "h", xref: "container", yref: "container", xanchor: "left", yanchor: "top", x: 0, y: 1,
      bgcolor: "rgba(0,0,0,0)", maxheight: 1, traceorder: "normal",
    };
    // Plotly sets text against the very edge, so it measures within our padding.
    const full = await measure(element, traces, {
      ...layout, width: width - 2 * pad, height: 2 * area, margin: { l: pad / 2, r: pad / 2, t: pad / 2, b: pad / 2 },
    });

    const block = (markup, factor, colour, style = String) => ({
      ...set(style(escaped(plainText(markup))), size * factor, width - 2 * pad - 4),
      font: { size: size * factor, color: colours[colour] },
    });
    const heading = block(title ? escaped(title) : spec.title, 1.3, "@ink", (text) => `<b>${text}</b>`);
    const [subtitle, note] = [block(spec.subtitle, 1, "@muted"), block(spec.note, 0.9, "@muted")];
    const legendTop = pad + heading.height + subtitle.height + size * 0.3;
    const top = legendTop + (layout.showlegend ? full.legend._height : 0) + size * 0.6 + fitHeadings(layout, full, size);
    const plot = Math.max(
      area - Math.min(full._size.b, 5 * size),
      ...axesOf(layout, "y").map(([name, axis]) => heightForRows(axis.ticktext ?? [], tickSize(axis, size), full[name])),
      ...traces.filter((trace) => trace.meta?.room).map((trace) => fitInside(trace, full, size)),
    );
    const bottom = full._size.b + fitTitles(layout, full, size) + note.height + pad + size * 0.5;
    const height = Math.ceil(top + plot + bottom);

    const margin = { l: full._size.l + pad, r: full._size.r + pad, t: top, b: bottom, autoexpand: false };
    const placed = ({ text, font }, fromTop) => ({
      text, font, showarrow: false, align: "left", borderpad: 0, xref: "paper", yref: "paper", x: 0, y: 1,
      xanchor: "left", yanchor: "top", xshift: pad - margin.l, yshift: top - fromTop,
    });
    const annotations = [
      ...(layout.annotations ?? []),
      placed(heading, pad),
      placed(subtitle, pad + heading.height + size * 0.15),
      placed(note, height - note.height - pad),
    ].filter((annotation) => annotation.text || annotation.showarrow !== false);
    layout.legend.y = 1 - legendTop / height;
    await Plotly.newPlot(element, traces, { ...layout, width, height, margin, annotations }, CONFIG);
    return { width, height };
  }

  // The room for the plot on screen: the spec's height, less the usual text around it.
  const screenArea = (spec) => spec.height - 110;

  return { draw, labels, plainText, screenArea };
})();

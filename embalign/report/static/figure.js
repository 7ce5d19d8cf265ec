// Draws a Figure's spec with plotly.js at any size. The dashboard, its exports and the HTML report all use this.
globalThis.embalignFigure = (() => {
  const FONT = "Arial, Helvetica, 'Liberation Sans', 'Noto Sans', sans-serif";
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
  const ruler = document.createElement("canvas").getContext("2d");

  const plainText = (markup) => new DOMParser().parseFromString(markup, "text/html").body.textContent;
  const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

  function textWidth(text, size, weight = "") {
    ruler.font = `${weight} ${size}px ${FONT}`;
    return ruler.measureText(text).width;
  }

  // Lines of escaped text, none wider than `width`. A word that is too long by itself is cut.
  function wrap(text, width, size, weight) {
    const fits = (line) => textWidth(line, size, weight) <= width;
    const lines = [""];
    for (const piece of text.split(/(?<= )/).flatMap((part) => (fits(part) ? [part] : [...part]))) {
      if (lines.at(-1) && !fits((lines.at(-1) + piece).trimEnd())) lines.push("");
      lines[lines.length - 1] += piece;
    }
    return lines.filter(Boolean).map((line) => escaped(line.trimEnd()));
  }

  function restyled(value, colours, scale, key) {
    if (Array.isArray(value)) return value.map((part) => restyled(part, colours, scale, key));
    if (value && typeof value === "object") {
      return Object.fromEntries(Object.entries(value).map(([k, part]) => [k, restyled(part, colours, scale, k)]));
    }
    if (typeof value === "number") return SCALED.has(key) ? value * scale : value;
    return /color/.test(key) && Object.hasOwn(colours, value) ? colours[value] : value;
  }

  const isLabelled = (trace) => Array.isArray(trace.text) && trace.mode?.includes("text");
  const labels = (spec) => [...new Set(spec.traces.filter(isLabelled).flatMap((trace) => trace.text))].filter(Boolean);

  // Every axis title, as [axis, text, whether it runs upward].
  const axisTitles = (layout) =>
    Object.entries(layout)
      .filter(([name, axis]) => /^[xy]axis\d*$/.test(name) && axis.title?.text)
      .map(([name, axis]) => [axis, plainText(axis.title.text.replaceAll("<br>", " ")), name[0] === "y"]);

  function template(colours, size) {
    const axis = {
      automargin: true,
      gridcolor: colours["@faint"],
      linecolor: colours["@muted"],
      zerolinecolor: colours["@muted"],
      zerolinewidth: 1,
      tickfont: { size: size * 0.95 },
      title: { font: { size }, standoff: size * 0.7 },
    };
    const font = { family: FONT, size, color: colours["@ink"] };
    const ground = colours["@ground"];
    return { layout: { font, xaxis: axis, yaxis: axis, paper_bgcolor: ground, plot_bgcolor: ground, hovermode: "closest" } };
  }

  // The legend's rows, which plotly fills from left to right.
  function legendRows(traces, layout, width, size) {
    const named = traces.filter((trace) => trace.name && trace.showlegend !== false && trace.type !== "heatmap");
    if (layout.showlegend === false || !named.length) return 0;
    const widths = named.map((trace) => textWidth(plainText(trace.name), size) + 45);
    if (widths.reduce((sum, each) => sum + each) < width) return 1;
    return Math.ceil(named.length / Math.max(1, Math.floor(width / Math.max(...widths))));
  }

  // `area` is the height left for the plot with its axes; the text around it adds to that.
  async function draw(element, spec, { width, area, size = BASE_SIZE, theme = "light", title, hidden = [] }) {
    const colours = THEMES[theme];
    const scale = size / BASE_SIZE;
    const traces = restyled(spec.traces, colours, scale);
    const layout = restyled(spec.layout, colours, scale);
    for (const trace of traces.filter(isLabelled)) {
      trace.text = trace.text.map((label) => (hidden.includes(label) ? "" : label));
    }
    for (const [axis, text, upward] of axisTitles(layout)) {
      const share = axis.domain ? axis.domain[1] - axis.domain[0] : 1;
      axis.title.text = wrap(text, (upward ? area - 4 * size : width * 0.74) * share, size).join("<br>");
    }

    const pad = size * 0.8;
    const block = (text, factor, colour, weight = "normal") => {
      const lines = wrap(text, width - 2 * pad - 4, size * factor, weight);
      const font = { size: size * factor, color: colours[colour], weight };
      return { text: lines.join("<br>"), font, height: lines.length * size * factor * 1.3 };
    };
    const heading = block(title || plainText(spec.title), 1.3, "@ink", "bold");
    const subtitle = block(plainText(spec.subtitle), 1, "@muted");
    const note = block(plainText(spec.note), 0.9, "@muted");
    const rows = legendRows(traces, layout, width - 2 * pad, size);
    const legendTop = pad + heading.height + subtitle.height + size * 0.3;
    const top = legendTop + (rows && rows * (Math.max(size * 1.3, 16) + 3) + 10) + size * 0.6 + (layout.margin?.t ?? 0) * scale;
    const footer = note.height + pad + size * 0.5;
    const height = Math.ceil(top + area + footer);

    Object.assign(layout, {
      template: template(colours, size),
      width,
      height,
      showlegend: rows > 0,
      legend: {
        orientation: "h", xref: "container", yref: "container", xanchor: "left", yanchor: "top",
        x: pad / width, y: 1 - legendTop / height, bgcolor: "rgba(0,0,0,0)", maxheight: 1, ...layout.legend,
      },
      margin: { l: (layout.margin?.l ?? 20) * scale, r: (layout.margin?.r ?? 20) * scale, t: top, b: 10, autoexpand: true },
    });

    // Let plotly find the room that the axes need, then fix it and put our text outside it.
    // Points are not labelled in this pass, as placing labels is most of the work.
    const unlabelled = traces.map((trace) => (trace.textposition === "auto" && isLabelled(trace) ? { ...trace, text: [] } : trace));
    await Plotly.newPlot(element, unlabelled, structuredClone({ ...layout, height: height - footer, showlegend: false }), CONFIG);
    const { l, r, t, b } = element._fullLayout._size;
    const margin = { l: l + pad / 2, r, t, b: b + footer, autoexpand: false };
    const placed = ({ text, font }, fromTop) => ({
      text, font, showarrow: false, align: "left", borderpad: 0, xref: "paper", yref: "paper", x: 0, y: 1,
      xanchor: "left", yanchor: "top", xshift: pad - margin.l, yshift: t - fromTop,
    });
    const annotations = [
      ...(layout.annotations ?? []),
      placed(heading, pad),
      placed(subtitle, pad + heading.height + size * 0.15),
      placed(note, height - note.height - pad),
    ].filter((annotation) => annotation.text || annotation.showarrow !== false);
    await Plotly.newPlot(element, traces, { ...layout, margin, annotations }, CONFIG);
    return { width, height };
  }

  // The room for the plot on screen: the spec's height, less the usual text around it.
  const screenArea = (spec) => spec.height - 110;

  return { draw, labels, plainText, escaped, screenArea };
})();

// Measures and wraps the text of figures. Text is plotly's markup: escaped, with <b>, <span> and <br>.
globalThis.embalignLettering = (() => {
  const FONT = "Arial, Helvetica, 'Liberation Sans', 'Noto Sans', sans-serif";
  const LEADING = 1.3; // plotly's line height
  const SMALLEST = 7; // pixels, which is just over the 5 points that journals allow
  const ruler = document.createElement("canvas").getContext("2d");
  const letters = new Intl.Segmenter();

  const plainText = (markup) =>
    markup.replaceAll("<br>", " ").replace(/<[^>]*>/g, "").replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
  const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const intoWords = (text) => text.split(/(?<=[ _-])/);
  const intoLetters = (text) => Array.from(letters.segment(plainText(text)), ({ segment }) => escaped(segment));
  const lineCount = (markup) => (markup ? markup.split("<br>").length : 0);

  // Tags, and the pieces of text between which a line may break, with their widths. A gloss stays whole if it can.
  function* pieces(markup, size, width) {
    let weight = "";
    function* divided(text, [cut, ...finer]) {
      ruler.font = `${weight} ${size}px ${FONT}`;
      const plain = plainText(text);
      const ink = ruler.measureText(plain.trimEnd()).width;
      if (ink <= width || !cut) yield { text, ink, advance: ruler.measureText(plain).width };
      else for (const part of cut(text)) yield* divided(part, finer);
    }
    for (const [text] of markup.matchAll(/<[^>]*>|\([^<()]*\)[^< ]* *|[^< ]+ *| +/g)) {
      weight = text === "<b>" ? "bold" : text === "</b>" ? "" : weight;
      yield* divided(text, [intoWords, intoLetters]);
    }
  }

  // The markup in lines no wider than `width`, and the widest line's width. A word too long by itself is cut.
  function set(markup, size, width = Infinity) {
    let [text, used, widest] = ["", 0, 0];
    for (const piece of pieces(markup, size, width)) {
      if (piece.text === "<br>") used = 0;
      else if (used && piece.ink && used + piece.ink > width) [text, used] = [`${text.replace(/ +(?=(<[^>]*>)*$)/, "")}<br>`, 0];
      text += piece.text;
      if (piece.ink) widest = Math.max(widest, used + piece.ink);
      if (piece.text !== "<br>") used += piece.advance;
    }
    return { text, width: widest, height: lineCount(text) * size * LEADING };
  }

  const widestWord = (markups, size) => Math.max(0, ...markups.map((markup) => set(markup.replaceAll(/ (?![^<]*>)/g, "<br>"), size).width));

  // The type size, down to the smallest legible, at which no word has to be cut.
  const shrunk = (markups, size, width) => Math.min(size, Math.max(SMALLEST, (0.98 * size * width) / (widestWord(markups, size) || 1)));

  return { FONT, LEADING, escaped, lineCount, plainText, set, shrunk, widestWord };
})();

// The words behind each feature, in that feature's colour.
import { element, span } from "./common.js";
import { label, schema } from "./operator.js";

const GOLDEN_ANGLE = 137.5;
const WORD_START = /^[\p{L}\p{N}]/u;
const WORD_END = /[\p{L}\p{N}]$/u;

function tinted(node, feature) {
  const position = schema.features.findIndex(({ name }) => name === feature);
  node.style.setProperty("--hue", 265 + GOLDEN_ANGLE * position);
  return node;
}

export const swatch = (feature) => tinted(span("swatch"), feature);

/** Where a quote stands. One with no `start` is looked for as whole words, so that "red" is not found inside "bored". */
function locate(text, { quote, feature, start }) {
  // The service counts characters, where a string's positions count an emoji twice.
  const from = start === null ? -1 : [...text].slice(0, start).join("").length;
  if (from >= 0 && text.startsWith(quote, from)) return { start: from, end: from + quote.length, feature };
  const found = [];
  for (let start = text.indexOf(quote); start >= 0; start = text.indexOf(quote, start + 1)) {
    found.push({ start, end: start + quote.length, feature });
  }
  const isWhole = ({ start, end }) =>
    !WORD_END.test(text.slice(Math.max(start - 2, 0), start)) && !WORD_START.test(text.slice(end, end + 2));
  return found.find(isWhole) ?? found[0] ?? [];
}

/** The text as nodes. Words that several features quote get one mark inside another. */
export function highlighted(text, mentions) {
  const quotes = mentions.filter(({ quote }) => quote).flatMap((mention) => locate(text, mention));
  const edges = new Set([0, text.length, ...quotes.flatMap(({ start, end }) => [start, end])]);
  const cuts = [...edges].sort((a, b) => a - b);
  return cuts.slice(1).map((to, index) => {
    const from = cuts[index];
    const covering = quotes.filter(({ start, end }) => start <= from && to <= end);
    return [...new Set(covering.map(({ feature }) => feature))].reduce(
      (inner, feature) => tinted(element("mark", { title: label(feature) }, inner), feature),
      text.slice(from, to),
    );
  });
}

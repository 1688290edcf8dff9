// Estimates as rows, each with a dot and the bar of its interval.
import { element, span } from "./common.js";
import { label } from "./operator.js";

const percent = (share) => `${(100 * share).toFixed(1)}%`;

function row(name, size, interval, positions) {
  const track = span("track");
  for (const [key, position] of Object.entries(positions)) track.style.setProperty(`--${key}`, `${position}%`);
  const figures = span("figures", element("b", {}, size), span("hint", interval));
  return element("div", { className: "weight" }, span("name", ...name), track, figures);
}

export function weightRows({ weights, printed }) {
  const reach = Math.max(...weights.map(({ low, high }, index) => printed[index].step * Math.max(-low, high)));
  return weights.map(({ feature, weight, low, high, quotes }, index) => {
    const { name, size, interval, step } = printed[index];
    const at = (value) => 50 + (48 * value * step) / reach;
    const quote = quotes.length > 0 && element("q", { title: quotes.join("\n") }, quotes.join("”, “"));
    const node = row([name, quote], size, interval, { low: at(low), high: at(high), mean: at(weight) });
    node.classList.toggle("liked", low > 0);
    node.classList.toggle("disliked", high < 0);
    node.classList.toggle("first", feature !== weights[index - 1]?.feature);
    return node;
  });
}

/** Rows of parts of a whole: importances of features, or shares of options. */
export function shareRows(rows) {
  const reach = Math.max(...rows.map(({ high, importance, share }) => Math.max(high, importance ?? share)));
  const at = (value) => (98 * value) / reach;
  return rows.map(({ feature, option, importance, share = importance, low, high }) => {
    const positions = { low: at(low), high: at(high), mean: at(share) };
    const node = row([option ?? label(feature)], percent(share), `${percent(low)} to ${percent(high)}`, positions);
    node.classList.add("share", "first");
    return node;
  });
}

export const hint = (text) => element("p", { className: "hint" }, text);
const withCode = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
export const note = (text) => element("p", { className: "notice calm" }, ...withCode(text));
export const working = () => element("p", { className: "hint spinner" }, "Working it out…");

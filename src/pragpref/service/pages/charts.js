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

/** A bar is the weight's effect over its feature's whole range, so that bars can be compared. */
export function weightRows(found) {
  const weights = found.weights.map((each, index) => ({ ...each, ...found.printed[index] })).filter(({ tested }) => tested);
  const reach = Math.max(...weights.map(({ low, high, span }) => span * Math.max(-low, high)));
  return weights.map(({ feature, weight, low, high, quotes, span: range, name, size, interval }, index) => {
    const at = (value) => 50 + (48 * value * range) / reach;
    const quote = quotes.length > 0 && element("q", { title: quotes.join("\n") }, quotes.join("”, “"));
    const node = row([name, quote], size, interval, { low: at(low), high: at(high), mean: at(weight) });
    node.classList.toggle("liked", low > 0);
    node.classList.toggle("disliked", high < 0);
    node.classList.toggle("first", feature !== weights[index - 1]?.feature);
    return node;
  });
}

export const segmentName = ({ segment, people }) => `${segment} (${people.toLocaleString("en")})`;

/** For each result, everyone's row and then each segment's. The service gives them segment by segment. */
export function byResult(rows) {
  const count = rows.filter(({ segment }) => segment === rows[0].segment).length;
  return rows.slice(0, count).map((_, result) => rows.filter((_, index) => index % count === result));
}

/** An option's share or a feature's importance. Where the options are a list of items, each has a score out of 100. */
export function asShare({ feature, value, option, importance, score, share = importance, low, high, ...rest }) {
  const parts = score === undefined ? { share, low, high } : { share: score / 100, low: low / 100, high: high / 100 };
  return { ...rest, ...parts, name: option ?? value ?? label(feature) };
}

/** Rows of parts of a whole, each from `asShare` and grouped by `byResult`. */
export function shareRows(results) {
  const reach = Math.max(...results.flat().map(({ high, share }) => Math.max(high, share)));
  const at = (value) => (98 * value) / reach;
  const draw = (each, position) => {
    const { share, low, high } = each;
    const name = position ? segmentName(each) : each.name;
    const node = row([name], percent(share), `${percent(low)} to ${percent(high)}`, { low: at(low), high: at(high), mean: at(share) });
    node.classList.add("share", position ? "minor" : "first");
    return node;
  };
  return results.filter(([{ share }]) => share !== null).flatMap((rows) => rows.map(draw));
}

export const hint = (text) => element("p", { className: "hint" }, text);
const withCode = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
export const note = (text) => element("p", { className: "notice calm" }, ...withCode(text));
export const working = () => element("p", { className: "hint spinner" }, "Working it out…");

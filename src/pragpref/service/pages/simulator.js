// The share simulator's form. It shows display units, and sends the data's.
import { asShare, byResult, hint, note, shareRows, working } from "./charts.js";
import { byId, counted, element, letter } from "./common.js";
import { api, label, schema, table } from "./operator.js";

const MOST_OPTIONS = 12;

let examples;
// For each option, its name's input and then a control for each line.
let columns = [];
let whose, query;
// The options whose shares are shown, and the answers that those rest on.
let simulated, basis;
let asked = 0;

export const rescaled = (number, [low, high], [start, end]) => Number((start + ((number - low) * (end - start)) / (high - low)).toPrecision(12));
const menu = (choices, selected) =>
  element("select", {}, ...choices.map(([value, caption]) => new Option(caption, value, false, value === selected)));

/** A line's `control(option)` makes an input, and `read(value)` gives the features that it sets. */
function featureLine({ name, type, values, unit, range, display_range: shown }) {
  const title = label(name) + (unit ? ` (${unit})` : "");
  if (type === "number") {
    const value = (option) => (name in option && shown ? rescaled(option[name], range, shown) : (option[name] ?? ""));
    const control = (option) => element("input", { type: "number", step: "any", required: true, value: value(option) });
    return { title, control, read: (typed) => ({ [name]: shown ? rescaled(Number(typed), shown, range) : Number(typed) }) };
  }
  const choices = type === "boolean" ? [["false", "no"], ["true", "yes"]] : values.map((value) => [value, value]);
  const read = (value) => ({ [name]: type === "boolean" ? value === "true" : value });
  return { title, control: (option) => menu(choices, String(option[name])), read };
}

function groupLine([group, members]) {
  const control = (option) => menu(members.map((each) => [each, label(each)]), members.find((each) => option[each]));
  return { title: label(group), control, read: (held) => Object.fromEntries(members.map((each) => [each, each === held])) };
}

function lines() {
  const groups = Object.entries(schema.exclusive ?? {});
  const grouped = groups.flatMap(([, members]) => members);
  return [...groups.map(groupLine), ...schema.features.filter(({ name }) => !grouped.includes(name)).map(featureLine)];
}

function column(side) {
  const name = element("input", { value: examples.names?.[side] ?? letter(side), required: true, ariaLabel: `Name of ${letter(side)}` });
  const option = examples.options[side] ?? examples.options[0] ?? {};
  return [name, ...lines().map(({ title, control }) => Object.assign(control(option), { ariaLabel: `${title} of ${letter(side)}` }))];
}

function showMarket(count) {
  columns = Array.from({ length: count }, (_, side) => columns[side] ?? column(side));
  const rows = lines().map(({ title }, line) => [title, ...columns.map((each) => each[line + 1])]);
  byId("market").replaceChildren(table(["Name", ...columns.map(([name]) => name)], rows));
  byId("add").disabled = count >= MOST_OPTIONS;
  byId("remove").disabled = count <= 2;
  clearShares();
}

function clearShares() {
  asked += 1;
  simulated = undefined;
  byId("shares").replaceChildren();
}

/** Start with the study's own options, or else with made-up ones if the schema allows any. */
export async function openSimulator() {
  examples = await api("options");
  if (!examples.source) examples = await api("people/-/question?selection=random&options=4").catch(() => examples);
  showMarket(Math.min(Math.max(examples.options.length, 2), 3));
}

/** Shares are for this person, or everyone, from now on. */
export function simulateFor(name, parameters) {
  [whose, query] = [name, parameters];
  clearShares();
}

/** Work out the shares that are shown again, if the answers behind them have changed. */
export function renewShares(latest) {
  if (basis !== latest && simulated) simulate(simulated);
  basis = latest;
}

async function simulate(options) {
  const turn = ++asked;
  simulated = options;
  byId("shares").replaceChildren(working());
  const shown = await api(`simulate?${query}`, { options }).then(
    ({ rows, notes, fitted }) => [
      element("h3", {}, `Shares for ${whose}`),
      ...shareRows(byResult(rows.map(asShare))),
      ...notes.map(note),
      hint(`From the fit of ${counted(fitted, "answer")}.`),
    ],
    (error) => [element("p", { className: "notice", role: "alert" }, error.message)],
  );
  if (turn === asked) byId("shares").replaceChildren(...shown);
}

byId("simulator").onsubmit = (event) => {
  event.preventDefault();
  const read = ([name, ...controls]) => Object.assign({ name: name.value }, ...lines().map(({ read }, line) => read(controls[line].value)));
  simulate(columns.map(read));
};
byId("simulator").oninput = clearShares;
byId("add").onclick = () => showMarket(columns.length + 1);
byId("remove").onclick = () => showMarket(columns.length - 1);

// Drawing each step of a study, and reading its answer off the form.
import { byId, element, letter, pills, radio, span } from "./common.js";
import { say } from "./words.js";

const SCALE = [1, 2, 3, 4, 5, 6, 7].map((rating) => [rating, String(rating)]);
const MOST_PILLS = 12;

function card({ facts, pictures, names }, side) {
  const title = span("title", span("letter", letter(side)), names[side] && element("b", { dir: "auto" }, names[side]));
  const picture = pictures && element("img", { src: pictures[side], alt: "" });
  const lines = facts.map(({ label, values, differing }) =>
    span(differing.length ? "fact" : "fact same", span("name", label), element("b", {}, values[side])),
  );
  const option = radio({ name: "chosen", value: side, required: true }, "option", title, picture, ...lines);
  option.style.gridRow = `span ${option.children.length - 1}`;
  return option;
}

/** A value that several options share is offered once, as the first of them. */
function comparison({ label, values, differing }, line, required) {
  const distinct = [...values.entries()].filter(([side, value]) => values.indexOf(value) === side);
  const choices = distinct.length === 2 ? [distinct[0], ["tie", say("either")], distinct[1]] : [...distinct, ["tie", say("any")]];
  const buttons = pills(`line-${line}`, label, choices, required);
  return differing.length ? element("div", { className: "row" }, span("name", label), buttons) : [];
}

/** As many cards abreast as fit with no word split. Three never stand as two and one, since the one is overlooked. */
export function arrangeCards() {
  const grid = byId("options");
  const count = grid.children.length;
  const overflows = (node) => node.scrollWidth > node.clientWidth + 1;
  grid.classList.add("measuring");
  for (const columns of [4, 3, 2, 1].filter((each) => each <= count && (count % each === 0 || (count > 4 && count % each >= each - 1)))) {
    grid.style.setProperty("--columns", columns);
    grid.dataset.columns = columns;
    if (![...grid.querySelectorAll(".fact, .title")].some(overflows)) break;
  }
  grid.classList.remove("measuring");
}

export function drawQuestion(question, { condition, none }) {
  byId("options").replaceChildren(...question.options.map((_, side) => card(question, side)));
  const lines = condition === "choice" ? [] : question.facts;
  byId("comparisons").replaceChildren(...lines.flatMap((fact, line) => comparison(fact, line, condition === "features")));
  byId("better").textContent = say(question.options.length > 2 ? "compare_several" : "compare_two");
  byId("none").hidden = byId("none").control.disabled = !none;
  byId("compare").hidden = condition === "choice";
  byId("why").hidden = byId("optional").hidden = condition !== "reason";
  byId("reason").required = condition === "reason";
}

export function readQuestion(fields, question) {
  const side = (name) => (["tie", "none"].includes(fields.get(name)) ? fields.get(name) : Number(fields.get(name)));
  const compared = question.facts.flatMap(({ differing }, line) =>
    fields.has(`line-${line}`) ? differing.map((feature) => [feature, side(`line-${line}`)]) : [],
  );
  return { number: question.number, chosen: side("chosen"), feature_choices: Object.fromEntries(compared), reason: fields.get("reason") };
}

/** A number may be left empty, and any other fact has "Prefer not to say". */
function factRow({ question, choices, range, unit }, position) {
  const name = `fact-${position}`;
  const offered = [...choices.map(([, caption], index) => [index, caption]), ["", say("no_answer")]];
  if (choices.length && choices.length <= MOST_PILLS) {
    return element("div", { className: "asked" }, span("name", question), pills(name, question, offered, true));
  }
  const input = choices.length
    ? element("select", { name }, ...offered.map(([value, caption]) => new Option(caption, value, value === "", value === "")))
    : element("input", { name, type: "number", step: "any", ...(range && { min: range[0], max: range[1] }) });
  return element("label", { className: "asked" }, span("name", unit ? `${question} (${unit})` : question, " ", span("hint", say("optional"))), input);
}

export const drawFacts = (facts) => byId("about").replaceChildren(...facts.map(factRow));

export function readFacts(fields, facts) {
  const given = facts.flatMap(({ name, choices }, position) => {
    const value = fields.get(`fact-${position}`);
    return value ? [[name, choices.length ? choices[value][0] : Number(value)]] : [];
  });
  return { facts: Object.fromEntries(given) };
}

export function drawRatings(survey) {
  const rows = Object.entries(survey).map(([name, statement]) =>
    element("div", { className: "rating" }, span("name", statement), pills(name, statement, SCALE, true), span("hint", say("scale"))),
  );
  byId("ratings").replaceChildren(...rows);
}

export function drawEnding({ code, url }) {
  byId("code").textContent = code;
  byId("completion").hidden = !code;
  Object.assign(byId("return"), { href: url ?? "", hidden: !url });
  byId("close").hidden = Boolean(code || url);
}

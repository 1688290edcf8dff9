import { attempt, byId, counted, element, onSubmit, pills, span } from "./common.js";
import { highlighted, swatch } from "./highlight.js";
import { api, button, label, optionName, ready, schema, send, statementsOf, table } from "./operator.js";

const LISTED = 10;

let shown;
let skipped = 0;
let searches = 0;

/** What words about a feature may mean, as [caption, mention] pairs. */
function meanings({ name, type, values, ordered }) {
  const saying = (caption, stance, value = null) => [caption, { feature: name, stance, value }];
  const directions = {
    number: [saying("Higher is better", "more"), saying("Lower is better", "less")],
    boolean: [saying(`Wants ${label(name)}`, "more"), saying(`Doesn't want ${label(name)}`, "less")],
    category: [
      ...(ordered ? [saying(`Nearer to ${values.at(-1)} is better`, "more"), saying(`Nearer to ${values[0]} is better`, "less")] : []),
      ...values.flatMap((value) => [saying(`Wants ${value}`, "more", value), saying(`Doesn't want ${value}`, "less", value)]),
    ],
  };
  return [...directions[type], saying("It matters, in no stated direction", "matters"), saying("Doesn't care", "indifferent")];
}

/** A menu of meanings. Its `meant()` gives the mentions that it stands for, `kept` until it is used. */
function menu(feature, ariaLabel, blank, kept = []) {
  const choices = [...meanings(feature), ["It wasn't mentioned", null]];
  const select = element("select", { ariaLabel }, new Option(blank, ""), ...choices.map(([caption]) => new Option(caption)));
  const found = kept.filter(({ quote }) => shown.text.includes(quote));
  select.keeps = kept.length > 0;
  select.meant = () => {
    if (!select.value) return kept.map((mention) => (found.includes(mention) ? mention : { ...mention, quote: "" }));
    const [, mention] = choices[select.selectedIndex - 1];
    return mention ? [{ ...mention, quote: found[0]?.quote ?? "" }] : [];
  };
  return select;
}

/** A statement about several values of a category gets a menu for each, so that one changes without the rest. */
function menus(feature, mentions) {
  const about = `What was meant about ${label(feature.name)}`;
  const parts = new Map();
  for (const each of mentions) parts.set(`${each.stance} ${each.value}`, [...(parts.get(`${each.stance} ${each.value}`) ?? []), each]);
  const whole = menu(feature, about, mentions.length ? "Drop it, or pick a meaning" : "What was meant? (optional)");
  if (feature.type !== "category") return [whole];
  const each = [...parts.values()].map((alike) => {
    const { stance, value } = alike[0];
    const [caption] = meanings(feature).find(([, meant]) => meant.stance === stance && meant.value === (value ?? null)) ?? [`${value} ${stance}`];
    return menu(feature, value ? `${about}: ${value}` : about, `Keep as read: ${caption}`, alike);
  });
  return [...(parts.size > 1 ? each : [whole]), menu(feature, `What else was said about ${label(feature.name)}`, "Add another (optional)")];
}

function row({ text, feature, mentions }, index) {
  const statement = span(mentions.length ? "statement mentioned" : "statement", swatch(feature), text);
  const ticks = pills(`tick-${index}`, text, [["right", "Right"], ["wrong", "Wrong"]]);
  return element("li", {}, statement, ticks, ...menus(schema.features[index], mentions));
}

function context({ options, names, chosen, facts }) {
  const headings = options.map((_, side) => optionName(names, side) + (side === chosen ? " (chosen)" : ""));
  return table(["Feature", ...headings], facts.map(({ label, values }) => [label, ...values]));
}

function show(form, position) {
  byId("form").hidden = !form;
  byId("empty").hidden = Boolean(form);
  shown = form && { ...form, id: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  byId("quoted").replaceChildren(...(form ? highlighted(form.text, form.parse.mentions) : []));
  if (!form) return;
  byId("position").textContent = `${position} · certainty ${form.certainty.toFixed(2)} · ${form.parse.backend}`;
  byId("context").hidden = !form.options;
  byId("options").replaceChildren(form.options ? context(form) : "");
  byId("caveat").textContent = form.caveat ?? "";
  byId("statements").replaceChildren(...form.statements.map(row));
  byId("reach").hidden = !form.stored;
  byId("reach").control.checked = false;
  byId("others").textContent = form.others ? ` (${counted(form.others, "other answer")} so far)` : "";
  byId("position").focus();
}

async function listJudged() {
  const turn = ++searches;
  const search = byId("search").value.trim();
  const { waiting, forms } = await api(`review?${new URLSearchParams({ judged: true, search, limit: LISTED })}`);
  if (turn !== searches) return;
  const item = (form) => {
    const said = form.statements.filter(({ mentions }) => mentions.length).map(({ text }) => text);
    const words = element("div", {}, element("q", { dir: "auto" }, form.text), element("p", { className: "hint" }, said.join(". ") || "Nothing counts."));
    return element("li", {}, words, button("Judge again", () => show({ ...form, aside: true }, "Judged before")));
  };
  byId("earlier").hidden = !waiting && !search;
  byId("judged").replaceChildren(...forms.map(item));
  byId("more").textContent = waiting > LISTED ? `The last ${LISTED} of ${waiting.toLocaleString("en")}. Search for the others.` : "";
}

async function next() {
  const { waiting, forms } = await api(`review?limit=1&offset=${skipped}`);
  if (waiting && !forms.length) {
    skipped = 0;
    return next();
  }
  show(forms[0], `${waiting.toLocaleString("en")} waiting`);
  await listJudged();
}

function verdict(fields) {
  const [ticks, corrections] = [[], []];
  shown.statements.forEach(({ feature }, index) => {
    const tick = fields.get(`tick-${index}`);
    const selects = [...byId("statements").children[index].querySelectorAll("select")];
    if (tick) ticks.push([feature, tick === "right"]);
    if (tick !== "wrong") return;
    if (selects.some(({ value }) => value)) corrections.push([feature, selects.flatMap((each) => each.meant())]);
    else if (selects.some(({ keeps }) => keeps)) throw new Error(`Every part of ${label(feature)} is still kept as read. Change the one that is wrong.`);
  });
  if (!ticks.length) throw new Error("Judge at least one statement, or skip this reason.");
  return { ticks: Object.fromEntries(ticks), corrections: Object.fromEntries(corrections) };
}

onSubmit(byId("form"), async (fields) => {
  const { id, text, version, stored } = shown;
  byId("saved").textContent = "";
  try {
    await send("POST", "feedback", { id, text, version, everywhere: !stored || fields.has("everywhere"), ...verdict(fields) });
  } catch (error) {
    if (error.status !== 409) throw error;
    await next();
    throw new Error(`Your verdict was not saved: ${error.message}. The queue has been loaded again.`);
  }
  byId("saved").textContent = `Saved your verdict on “${text.length > 60 ? `${text.slice(0, 60)}…` : text}”.`;
  await next();
});

byId("rest").onclick = () => {
  for (const input of document.querySelectorAll('li:not(:has([type="radio"]:checked)) [value="right"]')) input.checked = true;
};
byId("skip").onclick = () => {
  if (!shown.aside) skipped += 1;
  byId("saved").textContent = "";
  attempt(next);
};
byId("search").oninput = () => attempt(listJudged);

await ready;
// The Try page passes its text after the #, which stays in the browser. It is dropped from the
// address, so that a restored tab can't bring back a text that has been deleted since.
const passed = location.hash.slice(1);
history.replaceState(null, "", location.pathname);
const tried = async () => show({ ...(await statementsOf(decodeURIComponent(passed))), aside: true }, "From the Try page");
if (schema) attempt(passed ? tried : next);

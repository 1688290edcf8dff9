import { asShare, byResult, hint, note, segmentName, shareRows, weightRows, working } from "./charts.js";
import { attempt, byId, counted, element, radio, span } from "./common.js";
import { api, button, download, keepFresh, label, list, peopleWhere, personPath, ready, schema, send, setText, table } from "./operator.js";
import { openSimulator, renewShares, rescaled, simulateFor } from "./simulator.js";

const EVERYONE = "";
const LISTED_PEOPLE = 100;

let selected = EVERYONE;
// It changes when the weights that are shown rest on other answers.
let basis;

const whose = () => (selected ? { person: selected } : byId("by").value && { by: byId("by").value });
const query = (more) => new URLSearchParams({ ...whose(), refit: false, ...more });

/**
 * Part of the page that is slow to work out. `show(key, load)` fills it from `load()` unless it has
 * that key's already, one load at a time. What was asked for before `clear()` is never shown.
 */
function slowPart(id) {
  let shown, loading;
  return {
    isShown: () => shown !== undefined,
    clear() {
      shown = loading = undefined;
      byId(id).replaceChildren(working());
    },
    async show(key, load) {
      if (loading || key === shown) return;
      const turn = (loading = {});
      const { nodes, settled = true } = await load().catch((error) => ({
        nodes: [element("p", { className: "notice", role: "alert" }, error.message)],
        settled: error.status < 500,
      }));
      if (turn !== loading) return;
      byId(id).replaceChildren(...nodes);
      [shown, loading] = [settled ? key : undefined, undefined];
    },
  };
}

const [weights, importance, willingness, quality, worth] = ["weights", "importance", "willingness", "quality", "worth"].map(slowPart);

async function loadImportance() {
  const { rows, notes } = await api(`importance?${query()}`);
  return { nodes: [...shareRows(byResult(rows.map(asShare)).sort(([a], [b]) => b.share - a.share)), ...notes.map(note)] };
}

async function loadWillingness() {
  const against = byId("against").value;
  const { rows, notes } = await api(`willingness-to-pay?${query(against && { against })}`);
  byId("against").value ||= rows[0].against;
  const priced = byResult(rows).filter(([{ wtp }]) => wtp !== null);
  const amount = ({ printed: { wtp, low, high } }) =>
    wtp === null ? "unclear" : span("figures", element("b", {}, wtp), span("hint", `${low ?? "−∞"} to ${high ?? "∞"}`));
  const headings = ["Feature", ...(priced[0] ?? []).map((each) => (each.segment ? segmentName(each) : "Worth, and its 90% interval"))];
  const cells = priced.map((each) => [each[0].printed.name, ...each.map(amount)]);
  return { nodes: [...(cells.length ? [table(headings, cells)] : []), ...notes.map(note)] };
}

async function loadQuality() {
  const { careless, notes } = await api("quality?refit=false");
  const people = Object.entries(careless).map(([person, how]) => button(`${person}, ${how}`, () => select(person)));
  const named = people.length ? element("div", { className: "actions" }, ...people) : hint("No one seems to have answered carelessly.");
  return { nodes: [...notes.map(note), named] };
}

/** This takes several fits, so it is not worked out again unless the operator asks. */
async function loadWorth() {
  const { headline, evidence, fitted } = await api("reasons?refit=false");
  const again = button("Work it out again", () => {
    worth.clear();
    showAnalyses();
  });
  const source = element("div", { className: "actions spread" }, hint(`From the fit of ${counted(fitted, "answer")}.`), again);
  return { nodes: [element("p", {}, element("b", {}, headline), " ", evidence), source] };
}

async function showAnalyses() {
  if (!basis) return;
  renewShares(basis);
  if (!byId("paying").hidden) willingness.show(basis, loadWillingness);
  if (!selected) quality.show(basis, loadQuality);
  await importance.show(basis, loadImportance);
  if (!selected && importance.isShown()) worth.show("once", loadWorth);
}

async function loadWeights(revision) {
  const person = selected;
  const found = await api(`${person ? `${personPath(person)}/` : ""}weights?refit=false`);
  if (person === selected) {
    const fit = `last fit, of ${counted(found.fitted, "answer")}`;
    byId("behind").hidden = found.current;
    setText(byId("fitted"), person ? `From all their answers, and what people shared at the ${fit}.` : `From the ${fit}. A new one is on its way.`);
    // Everyone's analyses are slow, and change only with the fit.
    basis = person || found.current ? `${found.fitted}/${revision}` : String(found.fitted);
    showAnalyses();
  }
  return { nodes: weightRows(found), settled: found.current };
}

function factText(name, value) {
  const { range, display_range: shown } = schema.facts.find((fact) => fact.name === name) ?? {};
  return typeof value === "boolean" ? (value ? "yes" : "no") : shown ? rescaled(value, range, shown) : value;
}

function describe({ answers, seconds, plan, survey, panel_id, facts }) {
  const told = Object.entries(facts ?? {}).map(([name, value]) => `${label(name)}: ${factText(name, value)}`);
  const ratings = Object.entries(survey ?? {}).map(([name, rating]) => `${label(name)} ${rating}/7`);
  const parts = [panel_id, counted(answers, "answer"), seconds && `${Math.round(seconds)} s`, plan && `condition: ${plan.condition}`];
  return [...parts, ...told, ...ratings].filter(Boolean).join(" · ");
}

function personRow([person, answers]) {
  const input = { name: "person", value: person, checked: person === selected };
  return radio(input, "", person || "Everyone", span("hint", answers.toLocaleString("en")));
}

function showCounts({ answers, answered, unparsed }, parserError) {
  setText(byId("totals"), `${counted(answers, "answer")} from ${counted(answered, "person", "people")}`);
  const waiting = `${counted(unparsed, "reason is", "reasons are")} saved but not yet parsed, and not in these results.`;
  setText(byId("waiting"), unparsed ? `${waiting} ${parserError ? `The cause: ${parserError}` : ""}` : "");
  byId("waiting").classList.toggle("calm", !parserError);
}

/** The selected person. If they were deleted in another tab, everyone is selected instead. */
async function selectedPerson() {
  try {
    return selected && (await api(personPath(selected)));
  } catch (error) {
    if (error.status !== 404) throw error;
    select(EVERYONE);
  }
}

async function refresh() {
  const search = byId("search").value.trim();
  // A batch of unopened links must not crowd out those who have results.
  const { revision, people, counts, parser_error, parser_notes } = await peopleWhere({ search, last: LISTED_PEOPLE, answered_first: true });
  people.sort((a, b) => !a.answers - !b.answers);
  const person = selected;
  const who = await selectedPerson();
  if (person !== selected) return;
  showCounts(counts, parser_error);
  setText(byId("notes"), parser_notes.join(" "));
  byId("empty").hidden = counts.people > 0;
  byId("results").hidden = !counts.people;
  byId("more").hidden = people.length < LISTED_PEOPLE;
  const focused = byId("people").contains(document.activeElement);
  list(byId("people"), [[EVERYONE, counts.answers], ...people.map(({ person, answers }) => [person, answers])], personRow);
  if (focused) byId("people").querySelector(":checked")?.focus({ preventScroll: true });
  byId("about").textContent = who ? describe(who) : "The average person";
  const hasAnswers = (who || counts).answers > 0;
  byId("silent").hidden = hasAnswers;
  byId("estimates").hidden = byId("analyses").hidden = !hasAnswers;
  if (!hasAnswers) return;
  weights.show(revision, () => loadWeights(revision));
  showAnalyses();
}

function select(person) {
  selected = person;
  byId("name").textContent = person || "Everyone";
  byId("about").textContent = "";
  byId("delete").hidden = !person;
  byId("of-everyone").hidden = Boolean(person);
  for (const input of byId("people").querySelectorAll("input")) input.checked = input.value === person;
  startOver();
}

function startOver() {
  basis = undefined;
  for (const part of [weights, importance, willingness, quality]) part.clear();
  byId("behind").hidden = true;
  byId("by").hidden = Boolean(selected) || byId("by").length < 2;
  simulateFor(selected || "everyone", query());
  refreshNow();
}

const refreshNow = keepFresh(refresh);

byId("people").onchange = ({ target }) => select(target.value);
byId("search").oninput = refreshNow;
byId("by").onchange = startOver;
byId("against").onchange = () => {
  willingness.clear();
  showAnalyses();
};
byId("refit").onclick = () =>
  attempt(async () => {
    byId("refit").disabled = true;
    await api("weights").finally(() => (byId("refit").disabled = false));
    startOver();
  });
byId("delete").onclick = () =>
  attempt(async () => {
    if (!confirm(`Delete everything about ${selected}? This can't be undone.`)) return;
    await send("DELETE", personPath(selected));
    select(EVERYONE);
  });
for (const button of document.querySelectorAll("[data-export]")) {
  button.onclick = () => attempt(() => download(button.dataset.export));
}

worth.clear();
select(EVERYONE);
await ready;
byId("by").append(...schema.facts.map(({ name }) => new Option(`By ${label(name)}`, name)));
byId("by").hidden = !schema.facts.length;
const numbers = schema.features.filter(({ type }) => type === "number");
byId("against").append(element("option", { hidden: true, selected: true }), ...numbers.map(({ name }) => new Option(`In ${label(name)}`, name)));
byId("paying").hidden = !numbers.length || schema.features.length < 2;
attempt(openSimulator);

// The Collect page: the form that makes links.
import { attempt, byId, counted, element, onSubmit } from "./common.js";
import { restoreDraft, saveDraft } from "./draft.js";
import { labelled, openPreview, showInvitations } from "./invitations.js";
import { api, keepFresh, label, schema, send, setText, table } from "./operator.js";

const REPEAT_MILLISECONDS = 1500;
const DRAFT = "collect";

const form = byId("form");
// Sent again after a lost reply, the same name finds its batch in place of making another.
let madeUpName;
let lastMade = -Infinity;
// What questions are made of, and the languages that they can be in.
let offer, languages;

async function refresh() {
  if (!offer) {
    [offer, languages] = await Promise.all([api("options"), api("languages")]);
    showOffer();
  }
  await showInvitations(offer, refreshNow);
}

function showOffer() {
  const { source, count, names, facts, left_out } = offer;
  byId("invented").hidden = Boolean(source);
  byId("given").hidden = !source;
  byId("source").textContent = source && `Questions draw on ${counted(count, "option")} from ${source}`;
  const rows = names.map((name, position) => [name ?? String(position + 1), ...facts.map(({ values }) => values[position])]);
  byId("options").replaceChildren(table(["Option", ...facts.map(({ label }) => label)], rows));
  byId("left-out").textContent = left_out.length ? `Left out, as an earlier row has the very same features: ${left_out.join(", ")}.` : "";
  form.elements.language.replaceChildren(...languages.map(({ tag, name }) => new Option(name, tag)));
  const box = (name) => element("input", { type: "checkbox", name: "facts", value: name, checked: true });
  byId("facts").replaceChildren(...schema.facts.map(({ name }) => element("label", { className: "pill" }, box(name), `Ask about the participant: ${label(name)}`)));
  showDraft();
}

/** Twice, since the kind of link decides whether several conditions can be ticked. */
function showDraft() {
  for (const _ of [1, 2]) {
    restoreDraft(form, DRAFT);
    showConsequences();
  }
}

/** Bring the parts of the form that depend on others into line. */
function showConsequences() {
  const { kind, condition, options, questions, language, prompt } = form.elements;
  const isPanel = kind.value === "panel";
  for (const input of condition) input.type = isPanel ? "checkbox" : "radio";
  if (!isPanel && !condition.value) condition.value = "reason";
  byId("for-panel").hidden = byId("for-panel").disabled = byId("evenly").hidden = !isPanel;
  byId("for-links").hidden = byId("for-links").disabled = isPanel;
  byId("create").textContent = isPanel ? "Create the panel's link" : "Create links";
  prompt.placeholder = languages?.find(({ tag }) => tag === language.value)?.prompt ?? "";
  const most = offer?.most_questions[options.valueAsNumber];
  const notice = `The options make only ${counted(most ?? 0, "different question")} of this size, so the study will end there.`;
  setText(byId("short"), most < questions.valueAsNumber ? notice : "");
}

/** The form's values, with the study's own settings apart as `plan`. */
function read(fields) {
  const { kind, condition, person, count, ...rest } = Object.fromEntries([...fields].filter(([, value]) => value.trim()));
  if (!condition) throw new Error("Tick at least one thing to ask.");
  const switches = ["none", "statement", "ratings"].map((name) => [name, fields.has(name)]);
  const facts = byId("facts").querySelector(":not(:checked):is(input)") ? fields.getAll("facts") : null;
  return { kind, condition, person: person?.trim(), count: Number(count), plan: { ...rest, ...Object.fromEntries(switches), facts } };
}

/** The route that makes what the form asks for, and its body. */
function order(fields) {
  const { kind, condition, person, count, plan } = read(fields);
  if (kind === "panel") return ["panels", { ...plan, conditions: fields.getAll("condition") }];
  madeUpName ??= crypto.getRandomValues(new Uint32Array(2)).reduce((name, part) => name + part.toString(36), "");
  if (count === 1) return ["links", { ...plan, condition, person: person ?? `p-${madeUpName}` }];
  const people = person && Array.from({ length: count }, (_, index) => `${person}-${index + 1}`);
  return ["links/batch", { ...plan, condition, ...(person ? { batch: person, people } : { batch: `b-${madeUpName}`, count }) }];
}

const refreshNow = keepFresh(refresh);

onSubmit(form, async (fields) => {
  if (performance.now() - lastMade < REPEAT_MILLISECONDS) return;
  const [route, body] = order(fields);
  const { status } = await send("POST", route, body).catch(labelled(form));
  const name = (fields.get("person") ?? fields.get("name")).trim();
  [madeUpName, lastMade] = [undefined, performance.now()];
  if (status === 200 && name) throw new Error(`${name} already has a link. Choose another name.`);
  await refresh();
  byId({ panels: "panels", links: "links", "links/batch": "batches" }[route]).firstChild?.scrollIntoView({ behavior: "smooth", block: "nearest" });
});

form.oninput = () => {
  [madeUpName, lastMade] = [undefined, -Infinity];
  showConsequences();
  saveDraft(form, DRAFT);
};
byId("preview").onclick = () =>
  attempt(() => {
    const { condition, plan } = read(new FormData(form));
    return openPreview({ ...plan, condition }).catch(labelled(form));
  });
byId("search").oninput = refreshNow;
byId("local").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
showDraft();

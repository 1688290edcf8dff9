import { attempt, byId, counted, element, onSubmit, span } from "./common.js";
import { api, button, call, download, keepFresh, list, setText, table } from "./operator.js";

const CONDITIONS = { choice: "choice only", features: "with features", reason: "with a reason" };
const LISTED_LINKS = 50;

const form = byId("form");
// Sent again after a lost reply, the same name finds its batch in place of making another.
let madeUpName;
// What questions are made of.
let offer;

const path = (...parts) => parts.map(encodeURIComponent).join("/");

function row(name, about, url, ...buttons) {
  const anchor = url && element("a", { href: url, target: "_blank" }, url);
  const copy = async (pressed) => {
    await navigator.clipboard.writeText(url);
    pressed.textContent = "Copied";
  };
  // Browsers offer the clipboard only over HTTPS or on localhost.
  const copier = url && navigator.clipboard && button("Copy", copy, { ariaLabel: `Copy the link of ${name}` });
  const words = element("div", {}, element("b", {}, name), span("hint", ` · ${about.filter(Boolean).join(" · ")}`), anchor);
  return element("li", {}, words, element("div", { className: "actions" }, copier, ...buttons));
}

function revoker(name, what, route) {
  const revoke = async () => {
    if (!confirm(`Revoke ${what}? The answers that were given stay.`)) return;
    await call(route, { method: "DELETE" });
    refreshNow();
  };
  return button("Revoke", revoke, { className: "danger", ariaLabel: `Revoke ${name}` });
}

function linkRow({ person, link, plan, answers, survey, panel_id }) {
  const questions = Math.min(plan.questions, offer.most_questions[plan.options]);
  const progress = survey ? "finished" : `${answers} of ${counted(questions, `${plan.selection} question`)}`;
  const about = [panel_id, CONDITIONS[plan.condition], progress, !link && "revoked"];
  const url = link && !panel_id && location.origin + link;
  return row(person, about, url, link && revoker(person, `the link of ${person}`, path("links", person)));
}

function batchRow({ batch, links, started, finished }) {
  const about = [links ? counted(links, "link") : "revoked", `${started} started`, `${finished} finished`];
  const save = button("Download", () => download("links.csv", { batch }), { ariaLabel: `Download ${batch}` });
  const buttons = [save, revoker(batch, `all the links of ${batch}`, path("links", "batch", batch))];
  return row(batch, about, null, ...(links ? buttons : []));
}

function panelRow({ name, link, id_parameter, conditions, joined, finished, cap, open }) {
  const change = async (body) => {
    await call(path("panels", name), { method: "PATCH", body });
    refreshNow();
  };
  const total = Object.values(joined).reduce((sum, count) => sum + count, 0);
  const split = conditions.map((each) => `${joined[each] ?? 0} ${CONDITIONS[each]}`).join(", ");
  const state = open ? total >= cap && "full" : "closed";
  const about = [state, `${total} of ${cap} joined (${split})`, `${finished} finished`, `id in ${id_parameter}`];
  const moveCap = () => {
    const typed = prompt("The most participants", cap);
    return typed && change({ cap: typed });
  };
  const toggle = button(open ? "Close" : "Reopen", () => change({ open: !open }));
  return row(name, about, location.origin + link, button("Change cap", moveCap), toggle);
}

async function refresh() {
  if (!offer) showOptions((offer = await api("options")));
  const search = byId("search").value.trim();
  const query = new URLSearchParams({ search, invited: true, last: LISTED_LINKS });
  const [{ people }, batches, panels] = await Promise.all([`people?${query}`, "links/batch", "panels"].map((each) => api(each)));
  list(byId("panels"), panels.reverse(), panelRow);
  list(byId("batches"), batches.reverse(), batchRow);
  list(byId("links"), people.reverse(), linkRow);
  byId("panels").parentNode.hidden = !panels.length;
  byId("batches").parentNode.hidden = !batches.length;
  byId("made").hidden = !people.length && !search;
  byId("more").hidden = people.length < LISTED_LINKS;
}

function showOptions({ source, count, names, facts, left_out }) {
  byId("invented").hidden = Boolean(source);
  byId("given").hidden = !source;
  byId("source").textContent = source && `Questions draw on ${counted(count, "option")} from ${source}`;
  const rows = names.map((name, position) => [name ?? String(position + 1), ...facts.map(({ values }) => values[position])]);
  byId("options").replaceChildren(table(["", ...facts.map(({ label }) => label)], rows));
  byId("left-out").textContent = left_out.length ? `Left out, as an earlier row has the very same features: ${left_out.join(", ")}.` : "";
  showShortfall();
}

/** Say so beforehand if the study would end early, for want of new questions. */
function showShortfall() {
  const most = offer?.most_questions[form.elements.options.valueAsNumber];
  const notice = `The options make only ${counted(most ?? 0, "different question")} of this size, so the study will end there.`;
  setText(byId("short"), most < form.elements.questions.valueAsNumber ? notice : "");
}

/** A panel may have several conditions, and other links have one. */
function showKind() {
  const isPanel = form.elements.kind.value === "panel";
  for (const input of form.elements.condition) input.type = isPanel ? "checkbox" : "radio";
  if (!form.querySelector('[name="condition"]:checked')) form.elements.condition[2].checked = true;
  byId("for-panel").hidden = byId("for-panel").disabled = byId("evenly").hidden = !isPanel;
  byId("for-links").hidden = byId("for-links").disabled = isPanel;
  byId("create").textContent = isPanel ? "Create the panel's link" : "Create links";
}

/** The route that makes what the form asks for, and its body. */
function order(fields) {
  const { kind, condition, person, count, none, ...rest } = Object.fromEntries([...fields].filter(([, value]) => value.trim()));
  const plan = { ...rest, none: Boolean(none) };
  const stem = (person ?? rest.name)?.trim();
  if (/^\.|\//.test(stem ?? "")) throw new Error("A name can't start with a dot, or have a slash.");
  if (!condition) throw new Error("Tick at least one thing to ask.");
  if (kind === "panel") return ["panels", { ...plan, conditions: fields.getAll("condition") }];
  madeUpName ??= crypto.getRandomValues(new Uint32Array(2)).reduce((name, part) => name + part.toString(36), "");
  if (Number(count) === 1) return ["links", { ...plan, condition, person: stem ?? `p-${madeUpName}` }];
  const people = stem && Array.from({ length: count }, (_, index) => `${stem}-${index + 1}`);
  return ["links/batch", { ...plan, condition, ...(stem ? { batch: stem, people } : { batch: `b-${madeUpName}`, count }) }];
}

const refreshNow = keepFresh(refresh);

onSubmit(form, async (fields) => {
  const [route, body] = order(fields);
  const { status } = await call(route, { body });
  const name = (fields.get("person") ?? fields.get("name")).trim();
  madeUpName = undefined;
  if (status === 200 && name) throw new Error(`${name} already has a link. Choose another name.`);
  await refresh();
  byId({ panels: "panels", links: "links", "links/batch": "batches" }[route]).firstChild?.scrollIntoView({ behavior: "smooth", block: "nearest" });
});

form.oninput = ({ target }) => {
  madeUpName = undefined;
  if (target.name === "kind") showKind();
  showShortfall();
};
byId("search").oninput = refreshNow;
byId("save").onclick = () => attempt(() => download("links.csv"));
byId("local").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
showKind();

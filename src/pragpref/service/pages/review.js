import { attempt, byId, element, onSubmit, pills, span } from "./common.js";
import { highlighted, swatch } from "./highlight.js";
import { api, label, ready, schema } from "./operator.js";

let shown;
let skipped = 0;

/** What the text may have meant instead, as [caption, mentions] pairs. */
function meanings({ name, type, values }) {
  const saying = (caption, stance, value) => [caption, [{ feature: name, stance, value }]];
  const directions = {
    number: [saying("Higher is better", "more"), saying("Lower is better", "less")],
    boolean: [saying(`Wants ${label(name)}`, "more"), saying(`Doesn't want ${label(name)}`, "less")],
    category: values.flatMap((value) => [saying(`Wants ${value}`, "more", value), saying(`Doesn't want ${value}`, "less", value)]),
  };
  const undirected = [saying("It matters, in no stated direction", "matters"), saying("Doesn't care", "indifferent")];
  return [...directions[type], ...undirected, ["It wasn't mentioned", []]];
}

function row({ text, feature, mentions }, index) {
  const options = meanings(schema.features[index]).map(([caption, meant]) => new Option(caption, JSON.stringify(meant)));
  const select = element("select", { name: `fix-${index}`, ariaLabel: `What was meant about ${label(feature)}` });
  select.append(new Option("What was meant? (optional)", ""), ...options);
  const statement = span(mentions.length ? "statement mentioned" : "statement", swatch(feature), text);
  return element("li", {}, statement, pills(`tick-${index}`, text, [["right", "Right"], ["wrong", "Wrong"]]), select);
}

function show(form, position) {
  byId("form").hidden = !form;
  byId("empty").hidden = Boolean(form);
  if (!form) return;
  shown = { ...form, id: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  byId("position").textContent = `${position} · certainty ${form.certainty.toFixed(2)} · ${form.parse.backend}`;
  byId("quoted").replaceChildren(...highlighted(form.text, form.parse.mentions));
  byId("statements").replaceChildren(...form.statements.map(row));
  byId("position").focus();
}

async function next() {
  history.replaceState(null, "", location.pathname);
  const { waiting, forms } = await api(`review?limit=1&offset=${skipped}`);
  if (waiting && !forms.length) {
    skipped = 0;
    return next();
  }
  show(forms[0], `${waiting} waiting`);
}

onSubmit(byId("form"), async (fields) => {
  const ticks = [];
  const corrections = [];
  shown.statements.forEach(({ feature }, index) => {
    const [tick, fix] = [fields.get(`tick-${index}`), fields.get(`fix-${index}`)];
    if (tick) ticks.push([feature, tick === "right"]);
    if (tick === "wrong" && fix) corrections.push([feature, JSON.parse(fix)]);
  });
  if (!ticks.length) throw new Error("Judge at least one statement, or skip this reason.");
  const verdict = { ticks: Object.fromEntries(ticks), corrections: Object.fromEntries(corrections) };
  await api("feedback", { id: shown.id, text: shown.text, ...verdict });
  await next();
});

byId("rest").onclick = () => {
  for (const input of document.querySelectorAll('li:not(:has([type="radio"]:checked)) [value="right"]')) input.checked = true;
};
byId("skip").onclick = () => {
  if (!location.hash) skipped += 1;
  attempt(next);
};

await ready;
// The Try page passes its text after the #, which stays in the browser.
const tried = async () => show(await api("statements", { text: decodeURIComponent(location.hash.slice(1)) }), "From the Try page");
attempt(location.hash ? tried : next);

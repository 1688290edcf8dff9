import { attempt, byId, element, onSubmit, pills, span } from "./common.js";
import { highlighted, swatch } from "./highlight.js";
import { api, label, optionName, ready, schema, statementsOf, table } from "./operator.js";

let shown;
let skipped = 0;

/** What words about a feature may mean, as [caption, mention] pairs. */
function meanings({ name, type, values }) {
  const saying = (caption, stance, value = null) => [caption, { feature: name, stance, value }];
  const directions = {
    number: [saying("Higher is better", "more"), saying("Lower is better", "less")],
    boolean: [saying(`Wants ${label(name)}`, "more"), saying(`Doesn't want ${label(name)}`, "less")],
    category: values.flatMap((value) => [saying(`Wants ${value}`, "more", value), saying(`Doesn't want ${value}`, "less", value)]),
  };
  return [...directions[type], saying("It matters, in no stated direction", "matters"), saying("Doesn't care", "indifferent")];
}

/** A menu of meanings. Its `meant()` gives the mentions that it stands for, `kept` until it is used. */
function menu(feature, ariaLabel, blank, kept = []) {
  const choices = [...meanings(feature), ["It wasn't mentioned", null]];
  const select = element("select", { ariaLabel }, new Option(blank, ""), ...choices.map(([caption]) => new Option(caption)));
  const quote = kept.map(({ quote }) => quote).find((quote) => shown.text.includes(quote)) ?? "";
  select.meant = () => {
    const mentions = select.value ? [choices[select.selectedIndex - 1][1]] : kept;
    return mentions.filter(Boolean).map((mention) => ({ ...mention, quote }));
  };
  return select;
}

/** A category gets a menu for each value that was mentioned, so that one changes without the rest. */
function menus(feature, mentions) {
  const about = `What was meant about ${label(feature.name)}`;
  if (feature.type !== "category" || !mentions.length) return [menu(feature, about, "What was meant? (optional)")];
  const captions = meanings(feature);
  const each = mentions.map((mention) => {
    const [caption] = captions.find(([, { stance, value }]) => stance === mention.stance && value === (mention.value ?? null)) ?? [];
    const name = mention.value ? `${about}: ${mention.value}` : about;
    return menu(feature, name, `As read: ${caption ?? `${mention.value ?? label(feature.name)}, ${mention.stance}`}`, [mention]);
  });
  return [...each, menu(feature, `What else was said about ${label(feature.name)}`, "Add another (optional)")];
}

function row({ text, feature, mentions }, index) {
  const statement = span(mentions.length ? "statement mentioned" : "statement", swatch(feature), text);
  const ticks = pills(`tick-${index}`, text, [["right", "Right"], ["wrong", "Wrong"]]);
  return element("li", {}, statement, ticks, ...menus(schema.features[index], mentions));
}

function context({ options, names, chosen, facts }) {
  const headings = options.map((_, side) => optionName(names, side) + (side === chosen ? " (chosen)" : ""));
  return table(["", ...headings], facts.map(({ label, values }) => [label, ...values]));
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
  byId("position").focus();
}

async function next() {
  const { waiting, forms } = await api(`review?limit=1&offset=${skipped}`);
  if (waiting && !forms.length) {
    skipped = 0;
    return next();
  }
  show(forms[0], `${waiting.toLocaleString("en")} waiting`);
}

onSubmit(byId("form"), async (fields) => {
  const ticks = [];
  const corrections = [];
  shown.statements.forEach(({ feature }, index) => {
    const tick = fields.get(`tick-${index}`);
    const used = [...byId("statements").children[index].querySelectorAll("select")];
    if (tick) ticks.push([feature, tick === "right"]);
    if (tick === "wrong" && used.some(({ value }) => value)) corrections.push([feature, used.flatMap((each) => each.meant())]);
  });
  if (!ticks.length) throw new Error("Judge at least one statement, or skip this reason.");
  const { id, text, version } = shown;
  try {
    await api("feedback", { id, text, version, ticks: Object.fromEntries(ticks), corrections: Object.fromEntries(corrections) });
  } catch (error) {
    if (error.status !== 409) throw error;
    await next();
    throw new Error(`Your verdict was not saved: ${error.message}. The queue has been loaded again.`);
  }
  await next();
});

byId("rest").onclick = () => {
  for (const input of document.querySelectorAll('li:not(:has([type="radio"]:checked)) [value="right"]')) input.checked = true;
};
byId("skip").onclick = () => {
  if (!shown.tried) skipped += 1;
  attempt(next);
};

await ready;
// The Try page passes its text after the #, which stays in the browser. It is dropped from the
// address, so that a restored tab can't bring back a text that has been deleted since.
const passed = location.hash.slice(1);
history.replaceState(null, "", location.pathname);
const tried = async () => show({ ...(await statementsOf(decodeURIComponent(passed))), tried: true }, "From the Try page");
if (schema) attempt(passed ? tried : next);

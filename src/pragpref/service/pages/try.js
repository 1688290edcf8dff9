import { attempt, byId, element, span } from "./common.js";
import { highlighted, swatch } from "./highlight.js";
import { label, ready, schema, statementsOf } from "./operator.js";

let latest;

function showFeatures(statements = []) {
  const rows = schema.features.map(({ name, description }, index) => {
    const said = statements[index]?.mentions.length > 0;
    const note = said ? span("", statements[index].text) : span("hint", statements.length ? "not mentioned" : description);
    return element("li", { className: said ? "mentioned" : "" }, swatch(name), span("name", label(name)), note);
  });
  byId("features").replaceChildren(...rows);
}

/** A new text replaces the one being parsed, so that a result is always of the last one sent. */
async function parse(text) {
  latest?.abort();
  const { signal } = (latest = new AbortController());
  await ready;
  byId("quoted").hidden = byId("summary").hidden = true;
  byId("caveat").textContent = "";
  showFeatures();
  const form = await statementsOf(text, signal).catch((error) => {
    if (!signal.aborted) throw error;
  });
  if (signal.aborted) return;
  byId("quoted").replaceChildren(...highlighted(text, form.parse.mentions));
  byId("caveat").textContent = form.caveat ?? "";
  byId("mask").textContent = form.parse.mask.join(" ");
  byId("correct").href = `/review#${encodeURIComponent(text.toWellFormed())}`;
  byId("quoted").hidden = byId("summary").hidden = !text.trim();
  showFeatures(form.statements);
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  attempt(() => parse(byId("text").value));
};
byId("text").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("form").requestSubmit();
};

await ready;
if (!latest) showFeatures();

import { byId, element, onSubmit, span } from "./common.js";
import { highlighted, swatch } from "./highlight.js";
import { api, label, ready, schema } from "./operator.js";

function showFeatures(statements = []) {
  const rows = schema.features.map(({ name, description }, index) => {
    const said = statements[index]?.mentions.length > 0;
    const note = said ? span("", statements[index].text) : span("hint", statements.length ? "not mentioned" : description);
    return element("li", { className: said ? "mentioned" : "" }, swatch(name), span("name", label(name)), note);
  });
  byId("features").replaceChildren(...rows);
}

onSubmit(byId("form"), async () => {
  await ready;
  const text = byId("text").value;
  try {
    const { parse, statements } = await api("statements", { text });
    byId("quoted").replaceChildren(...highlighted(text, parse.mentions));
    byId("mask").textContent = parse.mask.join(" ");
    byId("correct").href = `/review#${encodeURIComponent(text.toWellFormed())}`;
    byId("quoted").hidden = byId("summary").hidden = !text.trim();
    showFeatures(statements);
  } catch (error) {
    byId("quoted").hidden = byId("summary").hidden = true;
    showFeatures();
    throw error;
  }
});

await ready;
showFeatures();

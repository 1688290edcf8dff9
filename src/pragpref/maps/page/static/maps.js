// Asking, showing the answer, and ticking its statements. Tags reach the page only as text.
import { byId, element, onSubmit, pills, span } from "/static/common.js";
import { api } from "/static/token.js";
import { fit, pin } from "./view.js";

const MOST_VALUES = 40;
const MOST_OPENED = 12;
const VERDICTS = [["true", "Right"], ["false", "Wrong"]];

let answer;

const nameOf = (marker) => marker.name ?? "No name";

function open(markers, pressed) {
  for (const marker of answer.markers) {
    const isOpen = markers.includes(marker);
    marker.node.ariaExpanded = String(isOpen);
    marker.node.replaceChildren(...(isOpen ? [span("", nameOf(marker))] : []));
  }
  for (const button of byId("values").children) button.ariaPressed = String(button === pressed);
  const cards = markers.slice(0, MOST_OPENED).map((marker) => {
    const tags = Object.entries(marker.tags).map(([key, value]) => element("li", { className: "hint" }, `${key}: ${value}`));
    return element("li", { className: "card" }, element("h2", {}, nameOf(marker)), element("ul", {}, ...tags));
  });
  byId("opened").replaceChildren(...cards);
}

function valueButtons() {
  const owners = new Map();
  for (const marker of answer.markers) {
    for (const value of new Set(marker.values)) owners.set(value, [...(owners.get(value) ?? []), marker]);
  }
  return [...owners].slice(0, MOST_VALUES).map(([value, markers]) => {
    const onclick = ({ target }) => {
      open(markers, target);
      fit(markers);
    };
    return element("button", { ariaPressed: "false", onclick }, markers.length > 1 ? `${value} (${markers.length})` : value);
  });
}

onSubmit(byId("ask"), async (form) => {
  answer = await api("ask", { text: form.get("text") });
  byId("answer").hidden = false;
  Object.assign(byId("summary"), { textContent: answer.summary ?? answer.error, className: answer.status });
  byId("understood").textContent = [...answer.understood, ...answer.ignored.map((text) => `Left out: ${text}`)].join(" · ");
  for (const marker of answer.markers) {
    const className = marker.centre ? "marker centre" : "marker";
    marker.node = element("button", { className, ariaLabel: nameOf(marker), onclick: () => open([marker]) });
  }
  byId("values").replaceChildren(...valueButtons());
  open([]);
  pin(answer.markers);
  fit(answer.markers);
  const rows = answer.statements.map((text, at) => element("li", {}, span("", text), pills(`tick${at}`, text, VERDICTS)));
  byId("statements").replaceChildren(...rows);
  byId("query").textContent = answer.query;
  byId("thanks").textContent = "";
  byId("ticks").hidden = !rows.length;
});

onSubmit(byId("ticks"), async (form) => {
  const ticks = answer.statements.map((_, at) => JSON.parse(form.get(`tick${at}`)));
  if (ticks.every((tick) => tick === null)) throw new Error("Tick at least one statement.");
  await api("feedback", { text: answer.text, statements: answer.statements, ticks });
  byId("ticks").reset();
  byId("thanks").textContent = "Saved. Thank you.";
});

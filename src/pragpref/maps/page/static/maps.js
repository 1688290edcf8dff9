// Asking, showing the answer, and ticking its statements. Tags reach the page only as text.
import { attempt, byId, counted, element, onSubmit, span } from "/static/common.js";
import { api } from "/static/token.js";
import { fit, highlight, pin } from "./view.js";

const MOST_VALUES = 40;
const MOST_OPENED = 12;

const question = byId("ask").elements.text;
let answer, asked = 0;

const cut = (shown, total, noun) => (shown < total ? `Showing ${shown.toLocaleString("en")} of ${counted(total, noun)}.` : "");

function open(markers, pressed) {
  highlight(markers);
  for (const button of byId("values").children) button.ariaPressed = String(button === pressed);
  const cards = markers.slice(0, MOST_OPENED).map(({ name, kind, details }) => {
    const lines = details.map((text) => element("li", { className: "hint name" }, text));
    return element("li", { className: "card" }, element("h2", {}, name), element("p", { className: "name" }, kind), element("ul", {}, ...lines));
  });
  byId("opened").replaceChildren(...cards);
  byId("opened-cut").textContent = cut(cards.length, markers.length, "place");
}

function showValues() {
  const owners = new Map();
  for (const marker of answer.markers) {
    for (const value of new Set(marker.values)) owners.set(value, [...(owners.get(value) ?? []), marker]);
  }
  const buttons = [...owners].slice(0, MOST_VALUES).map(([value, markers]) => {
    const onclick = ({ target }) => {
      fit(markers);
      open(markers, target);
      byId("map").scrollIntoView({ block: "nearest" });
    };
    return element("button", { ariaPressed: "false", onclick }, markers.length > 1 ? `${value} (${markers.length})` : value);
  });
  byId("values").replaceChildren(...buttons);
  const pinned = answer.markers.filter((marker) => !marker.centre).length;
  const onMap = cut(pinned, answer.places, "place").replace("Showing", "The map shows");
  byId("values-cut").textContent = `${cut(buttons.length, owners.size, "answer")} ${onMap}`.trim();
}

function showChoices() {
  const buttons = answer.choices.map((text) => {
    const onclick = () => {
      question.value = text;
      byId("ask").requestSubmit();
    };
    return element("button", { onclick }, text);
  });
  byId("choices").replaceChildren(...buttons);
}

/** Right and Wrong exclude each other, and pressing a tick again clears it. */
function ticks(name, ariaLabel) {
  const boxes = ["true", "false"].map((value) => element("input", { type: "checkbox", name, value }));
  for (const box of boxes) box.onchange = () => boxes.forEach((other) => (other.checked &&= other === box));
  const labels = ["Right", "Wrong"].map((caption, at) => element("label", { className: "pill" }, boxes[at], caption));
  return element("div", { className: "pills", role: "group", ariaLabel }, ...labels);
}

function clear() {
  asked += 1;
  byId("answer").hidden = byId("ticks").hidden = true;
  pin([]);
  open([]);
}

// Unlike other forms, this one takes a new question while the last is still being answered.
byId("ask").onsubmit = (event) => {
  event.preventDefault();
  // A choice that is pasted by itself goes back into the question that it was offered for.
  const typed = question.value.trim();
  const chosen = typed.endsWith(")") && answer?.choices.find((text) => text.includes(typed));
  attempt(() => ask((question.value = chosen || typed)));
};

async function ask(text) {
  clear();
  const number = asked;
  const reply = await api("ask", { text });
  if (number !== asked) return;
  answer = reply;
  byId("answer").hidden = false;
  byId("asked").textContent = text;
  Object.assign(byId("summary"), { textContent: answer.summary ?? answer.error, className: answer.status });
  byId("understood").textContent = [...answer.understood, ...answer.ignored.map((words) => `Left out: ${words}`)].join(" · ");
  showChoices();
  showValues();
  pin(answer.markers, (marker) => open([marker]));
  fit(answer.markers);
  const rows = answer.statements.map((said, at) => element("li", {}, span("", said), ticks(`tick${at}`, said)));
  byId("statements").replaceChildren(...rows);
  byId("thanks").textContent = "";
  byId("ticks").hidden = !rows.length;
}

onSubmit(byId("ticks"), async (form) => {
  const given = answer.statements.map((_, at) => JSON.parse(form.get(`tick${at}`)));
  if (given.every((tick) => tick === null)) throw new Error("Tick at least one statement.");
  await api("feedback", { text: answer.text, statements: answer.statements, ticks: given });
  byId("ticks").reset();
  byId("thanks").textContent = "Saved. Thank you.";
});

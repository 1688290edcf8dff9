import { attempt, byId, counted, element, radio, span } from "./common.js";
import { api, call, download, label, ready } from "./operator.js";

const POLL_MILLISECONDS = 1500;
const EVERYONE = "";

let selected = EVERYONE;
let listed;
let drawn;

const signed = (number) =>
  number.toLocaleString("en", { maximumSignificantDigits: 2, signDisplay: "exceptZero" }).replace("-", "−");
const personPath = (person) => `people/${encodeURIComponent(person)}`;

function weightRow({ feature, label, unit, span: width, weight, low, high, quotes }, previous, reach) {
  const track = span("track");
  for (const [name, value] of Object.entries({ low, high, mean: weight })) {
    track.style.setProperty(`--${name}`, `${50 + (48 * value * width) / reach}%`);
  }
  const quote = quotes.length > 0 && element("q", { title: quotes.join("\n") }, quotes.join("”, “"));
  const interval = span("hint", `${signed(low * width)} to ${signed(high * width)}`);
  const range = (unit || width !== 1) && ` per ${width.toLocaleString("en")} ${unit ?? ""}`;
  const figures = span("figures", element("b", {}, signed(weight * width)), range, interval);
  const row = element("div", { className: "weight" }, span("name", label, quote), track, figures);
  row.classList.toggle("liked", low > 0);
  row.classList.toggle("disliked", high < 0);
  row.classList.toggle("first", feature !== previous?.feature);
  return row;
}

async function draw(person) {
  const { weights, tradeoffs } = await api(person ? `${personPath(person)}/weights` : "weights");
  if (person !== selected) return;
  const reach = Math.max(...weights.map(({ low, high, span }) => span * Math.max(-low, high)));
  byId("weights").replaceChildren(...weights.map((each, index) => weightRow(each, weights[index - 1], reach)));
  const clear = tradeoffs.filter(({ low }) => low > 0);
  byId("tradeoffs").replaceChildren(...clear.map(({ text }) => element("li", { className: "name" }, text)));
}

function describe({ answers, seconds, plan, survey }) {
  const ratings = Object.entries(survey ?? {}).map(([name, rating]) => `${label(name)} ${rating}/7`);
  const parts = [counted(answers, "answer"), seconds && `${Math.round(seconds)} s`, plan && `condition: ${plan.condition}`];
  return [...parts, ...ratings].filter(Boolean).join(" · ");
}

function list(people, answers) {
  const rows = [{ person: EVERYONE, answers }, ...people];
  const now = JSON.stringify(rows.map(({ person, answers }) => [person, answers]));
  if (now === listed) return;
  listed = now;
  const focused = byId("people").contains(document.activeElement);
  const buttons = rows.map(({ person, answers }) => {
    const input = { name: "person", value: person, checked: person === selected };
    return radio(input, "", person || "Everyone", span("hint", String(answers)));
  });
  byId("people").replaceChildren(...buttons);
  if (focused) byId("people").querySelector(":checked").focus({ preventScroll: true });
}

async function refresh() {
  const { revision, people, parser_error } = await api("people");
  const total = (name) => people.reduce((sum, each) => sum + each[name], 0);
  const who = people.find(({ person }) => person === selected);
  if (!who) selected = EVERYONE;
  const totals = `${counted(total("answers"), "answer")} from ${counted(people.filter(({ answers }) => answers).length, "person", "people")}`;
  if (byId("totals").textContent !== totals) byId("totals").textContent = totals;
  byId("waiting").hidden = !parser_error;
  byId("waiting").textContent = `Reasons that are safe but not yet parsed: ${total("unparsed")}. The parser said: ${parser_error}`;
  byId("empty").hidden = people.length > 0;
  byId("results").hidden = !people.length;
  byId("name").textContent = selected || "Everyone";
  byId("about").textContent = who ? describe(who) : "The average person";
  byId("delete").hidden = !who;
  list(people, total("answers"));
  const wanted = `${revision}/${selected}`;
  if (!people.length || drawn === wanted) return;
  await draw(selected);
  drawn = wanted;
}

function select(person) {
  selected = person;
  drawn = undefined;
  byId("weights").replaceChildren(element("p", { className: "empty" }, "Fitting…"));
  byId("tradeoffs").replaceChildren();
  return attempt(refresh);
}

byId("people").onchange = ({ target }) => select(target.value);
byId("delete").onclick = () =>
  attempt(async () => {
    if (!confirm(`Delete everything about ${selected}? This can't be undone.`)) return;
    await call(personPath(selected), { method: "DELETE" });
    await select(EVERYONE);
  });
for (const button of document.querySelectorAll("[data-export]")) {
  const name = button.dataset.export;
  button.onclick = () => attempt(async () => download(name, await (await call(`export/${name}`)).blob()));
}

await ready;
await select(EVERYONE);
while (true) {
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  if (!document.hidden) await attempt(refresh);
}

// The participant's page. The link's key follows the #, which browsers never send to a server.
import { attempt, byId, element, onSubmit, pills, radio, request, span } from "./common.js";

const key = encodeURIComponent(location.hash.slice(1));
const LETTERS = ["A", "B"];
const SCALE = [1, 2, 3, 4, 5, 6, 7].map((rating) => [rating, String(rating)]);

let current;
// Time counts only while the page is in view.
let seconds = 0;
let since;

function tick() {
  if (since !== undefined) seconds += (performance.now() - since) / 1000;
  since = document.hidden ? undefined : performance.now();
  return seconds;
}

function card({ facts, pictures }, side) {
  const lines = facts.map(({ label, values, differing }) =>
    span(differing.length ? "fact" : "fact same", span("name", label), element("b", {}, values[side])),
  );
  const picture = pictures && element("img", { src: pictures[side], alt: "" });
  const input = { name: "chosen", value: side, required: true };
  return radio(input, "option", span("letter", LETTERS[side]), picture, ...lines);
}

function comparison({ label, values, differing }, line, required) {
  const choices = [[0, values[0]], ["tie", "Either"], [1, values[1]]];
  const buttons = pills(`line-${line}`, label, choices, required);
  return differing.length ? element("div", { className: "row" }, span("name", label), buttons) : [];
}

function showQuestion(question, { condition }) {
  byId("question").reset();
  byId("options").replaceChildren(card(question, 0), card(question, 1));
  const lines = condition === "choice" ? [] : question.facts;
  byId("comparisons").replaceChildren(...lines.flatMap((fact, line) => comparison(fact, line, condition === "features")));
  byId("compare").hidden = condition === "choice";
  byId("why").hidden = byId("optional").hidden = condition !== "reason";
  byId("reason").required = condition === "reason";
  tick();
  seconds = 0;
}

function showSurvey(survey) {
  const rows = Object.entries(survey).map(([name, statement]) =>
    element("div", { className: "rating" }, span("name", statement), pills(name, statement, SCALE, true)),
  );
  byId("ratings").replaceChildren(...rows);
}

async function resume() {
  const { plan, question, survey } = await (await request("study", key)).json();
  current = question;
  if (question) showQuestion(question, plan);
  if (survey) showSurvey(survey);
  byId("question").hidden = !question;
  byId("survey").hidden = !survey;
  byId("header").hidden = !question && !survey;
  byId("done").hidden = !byId("header").hidden;
  byId("step").textContent = question ? `Question ${question.number} of ${plan.questions}` : "Last step";
  Object.assign(byId("progress"), { max: plan.questions, value: question ? question.number - 1 : plan.questions });
  byId("title").textContent = question ? plan.prompt : survey ? "How did that go?" : "Thank you!";
  byId("title").focus();
  scrollTo(0, 0);
}

async function send(path, body) {
  await request(`study/${path}`, key, { body }).catch((error) => {
    if (error.status !== 409) throw error; // 409: already answered in another tab, so move on
  });
  await resume();
}

onSubmit(byId("question"), (fields) => {
  const side = (name) => (fields.get(name) === "tie" ? "tie" : Number(fields.get(name)));
  const compared = current.facts.flatMap(({ differing }, line) =>
    fields.has(`line-${line}`) ? differing.map((feature) => [feature, side(`line-${line}`)]) : [],
  );
  return send("answers", {
    number: current.number,
    chosen: side("chosen"),
    feature_choices: Object.fromEntries(compared),
    reason: fields.get("reason"),
    seconds: Math.round(tick() * 1000) / 1000,
  });
});

onSubmit(byId("survey"), (fields) =>
  send("survey", Object.fromEntries([...fields].map(([name, rating]) => [name, Number(rating)]))),
);

document.addEventListener("visibilitychange", tick);
addEventListener("hashchange", () => location.reload());
attempt(() =>
  resume().catch((error) => {
    byId("title").textContent = "This study can't be opened";
    throw error.status === 401 ? new Error("Check that you have the whole link, or ask for a new one.") : error;
  }),
);

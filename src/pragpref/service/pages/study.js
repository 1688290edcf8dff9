// The participant's page. A link's key follows the #, which browsers never send to a server.
// A panel's link, /join/KEY?ID=…, trades the participant's id for such a key.
import { attempt, byId, element, letter, onSubmit, pills, radio, request, span } from "./common.js";

const SCALE = [1, 2, 3, 4, 5, 6, 7].map((rating) => [rating, String(rating)]);

let key = encodeURIComponent(location.hash.slice(1));
let current;
// What was sent for this step before, any of which the service may have stored.
let sent = [];
// Time counts only while the page is in view.
let seconds = 0;
let since;

function tick() {
  if (since !== undefined) seconds += (performance.now() - since) / 1000;
  since = document.hidden ? undefined : performance.now();
  return seconds;
}

function card({ facts, pictures, names }, side) {
  const title = span("title", span("letter", letter(side)), names[side] && element("b", { dir: "auto" }, names[side]));
  const picture = pictures && element("img", { src: pictures[side], alt: "" });
  const lines = facts.map(({ label, values, differing }) =>
    span(differing.length ? "fact" : "fact same", span("name", label), element("b", {}, values[side])),
  );
  const option = radio({ name: "chosen", value: side, required: true }, "option", title, picture, ...lines);
  option.style.gridRow = `span ${option.children.length - 1}`;
  return option;
}

/** A value that several options share is offered once, as the first of them. */
function comparison({ label, values, differing }, line, required) {
  const distinct = [...values.entries()].filter(([side, value]) => values.indexOf(value) === side);
  const choices = distinct.length === 2 ? [distinct[0], ["tie", "Either"], distinct[1]] : [...distinct, ["tie", "Any"]];
  const buttons = pills(`line-${line}`, label, choices, required);
  return differing.length ? element("div", { className: "row" }, span("name", label), buttons) : [];
}

function showQuestion(question, { condition, none }) {
  const count = question.options.length;
  byId("question").reset();
  byId("options").replaceChildren(...question.options.map((_, side) => card(question, side)));
  byId("options").style.setProperty("--columns", count > 4 ? Math.ceil(count / 2) : count);
  document.querySelector("main").classList.toggle("narrow", count < 3);
  const lines = condition === "choice" ? [] : question.facts;
  byId("comparisons").replaceChildren(...lines.flatMap((fact, line) => comparison(fact, line, condition === "features")));
  byId("better").textContent = count > 2 ? "best" : "better";
  byId("none").hidden = byId("none").control.disabled = !none;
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

function showCompletion({ code, url }) {
  byId("code").textContent = code;
  byId("completion").hidden = !code;
  Object.assign(byId("return"), { href: url ?? "", hidden: !url });
  byId("close").hidden = Boolean(code || url);
}

async function resume() {
  const { plan, question, survey, completion } = await (await request("study", key)).json();
  [current, sent] = [question, []];
  if (question) showQuestion(question, plan);
  else document.querySelector("main").classList.add("narrow");
  if (survey) showSurvey(survey);
  if (completion) showCompletion(completion);
  byId("notice").textContent = "";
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

/** Send a step's answer. The first that arrives stands, so say so if that may not be this one. */
async function send(path, answer, extras) {
  const written = JSON.stringify(answer);
  const isRepeat = sent.length > 0 && sent.every((each) => each === written);
  sent.push(written);
  let dropped = false;
  try {
    await request(`study/${path}`, key, { body: { ...answer, ...extras } });
  } catch (error) {
    if (error.status !== 409) throw error;
    dropped = !isRepeat;
  }
  const step = current ? `question ${current.number}` : "the last step";
  await resume();
  if (dropped) byId("notice").textContent = `An earlier answer to ${step} was already saved. It stands, and this one was not saved.`;
}

async function open() {
  const [, panel] = location.pathname.split("/join/");
  if (panel) {
    const body = { query: Object.fromEntries(new URLSearchParams(location.search)) };
    ({ key } = await (await request("study/join", panel, { body })).json());
  }
  await resume();
}

onSubmit(byId("question"), (fields) => {
  const side = (name) => (["tie", "none"].includes(fields.get(name)) ? fields.get(name) : Number(fields.get(name)));
  const compared = current.facts.flatMap(({ differing }, line) =>
    fields.has(`line-${line}`) ? differing.map((feature) => [feature, side(`line-${line}`)]) : [],
  );
  const answer = {
    number: current.number,
    chosen: side("chosen"),
    feature_choices: Object.fromEntries(compared),
    reason: fields.get("reason"),
  };
  return send("answers", answer, { seconds: Math.round(tick() * 1000) / 1000 });
});

onSubmit(byId("survey"), (fields) =>
  send("survey", Object.fromEntries([...fields].map(([name, rating]) => [name, Number(rating)]))),
);

// An answer can't be taken back, so only its button sends it. Enter on a radio button would too.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.type !== "radio") return;
  event.preventDefault();
  event.target.checked = true;
});
document.addEventListener("visibilitychange", tick);
addEventListener("hashchange", () => location.reload());
attempt(() =>
  open().catch((error) => {
    byId("title").textContent = "This study can't be opened";
    throw error.status === 401 ? new Error("Check that you have the whole link, or ask for a new one.") : error;
  }),
);

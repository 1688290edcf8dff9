// The participant's page. A link's key follows the #, which browsers never send to a server.
// A panel's link, /join/KEY?ID=…, trades the participant's id for such a key.
import { attempt, byId, onSubmit, request } from "./common.js";
import { restoreDraft, saveDraft } from "./draft.js";
import { arrangeCards, drawEnding, drawFacts, drawQuestion, drawRatings, readFacts, readQuestion } from "./steps.js";
import { explain, isComplete, loadWords, say } from "./words.js";

const WAIT_SECONDS = 20;
const QUIET_MILLISECONDS = 1500;
const TITLES = { welcome: "welcome", facts: "facts", statement: "statement", survey: "ratings", done: "thanks", declined: "thanks", closed: "cannot_open" };

const [, panel] = location.pathname.split("/join/");
const isPreview = location.pathname === "/preview";

let key = encodeURIComponent(location.hash.slice(1));
// What the service last said is to be answered, and in a preview all that follows it.
let progress;
let previewed;
let welcomed = false;
let draftId;
// Time counts only while the page is in view.
let seconds = 0;
let since;

function tick() {
  if (since !== undefined) seconds += (performance.now() - since) / 1000;
  since = document.hidden ? undefined : performance.now();
  return Math.round(seconds * 1000) / 1000;
}

const call = async (path, body, secret = key) => (await request(path, secret, { body, seconds: WAIT_SECONDS })).json();

function show(step, title = say(TITLES[step])) {
  for (const section of document.querySelectorAll(".step")) section.hidden = section.id !== step;
  document.querySelector("main").classList.toggle("narrow", step !== "question" || progress.question.options.length < 3);
  byId("header").hidden = !["question", "statement", "survey"].includes(step);
  byId("notice").textContent = "";
  document.title = byId("title").textContent = title;
  byId("title").focus();
  scrollTo(0, 0);
  tick();
  seconds = 0;
}

function showForm(step, title) {
  show(step, title);
  draftId = `${key}/${progress.question?.number}`;
  byId(step).reset();
  restoreDraft(byId(step), draftId);
}

function showWelcome(introduction, consent) {
  byId("introduction").textContent = introduction;
  byId("terms").textContent = consent;
  byId("agree").textContent = say(consent ? "agree" : "start");
  byId("decline").hidden = !consent;
  welcomed = true;
  show("welcome");
}

function showProgress() {
  const { plan, consent, facts, question, statement, survey, completion } = progress;
  if (consent || (plan.introduction && !plan.consent && !welcomed && question?.number === 1)) {
    return showWelcome(plan.introduction, consent ? plan.consent : null);
  }
  byId("step").textContent = question ? say("step", { number: question.number, count: plan.questions }) : say("last_steps");
  Object.assign(byId("progress"), { max: plan.questions, value: question ? question.number - 1 : plan.questions });
  if (facts.length) {
    drawFacts(facts);
    showForm("facts");
  } else if (question) {
    drawQuestion(question, plan);
    showForm("question", plan.prompt);
    arrangeCards();
  } else if (statement) {
    showForm("statement");
  } else if (survey) {
    drawRatings(survey);
    showForm("survey");
  } else {
    drawEnding(completion ?? {});
    show("done");
  }
}

async function resume() {
  progress = isPreview ? previewed.shift() : await call("study");
  showProgress();
}

/** Send a step's answer, and go on. The first that arrives stands, so say so if that was another. */
async function send(path, body) {
  let superseded = false;
  if (isPreview && path === "facts") previewed.unshift({ ...progress, facts: [] });
  try {
    if (!isPreview) await call(`study/${path}`, body);
  } catch (error) {
    superseded = error.status === 409 && !error.code;
    if (!superseded) throw error;
  }
  await resume();
  if (superseded) byId("notice").textContent = say("superseded");
}

/** The secret by which a panel's place knows this browser. */
function browserSecret() {
  const made = crypto.getRandomValues(new Uint32Array(6)).join("-");
  try {
    return (localStorage.browser ??= made);
  } catch {
    return (browserSecret.unstored ??= made);
  }
}

async function join(agreed) {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  const place = await call("study/join", { query, browser: browserSecret(), agreed }, panel);
  key = place.key;
  if (key) await resume();
  else if (agreed === undefined) showWelcome(place.introduction, place.consent);
}

async function decide(agreed) {
  if (panel && !key) await join(agreed);
  else if (!progress.consent) showProgress();
  else if (agreed) await send("consent", { agreed });
  else if (!isPreview) await call("study/consent", { agreed });
  if (!agreed) show("declined");
}

async function open() {
  await loadWords(panel ?? key);
  byId("previewing").hidden = !isPreview;
  if (isPreview) previewed = await call("study/preview");
  await (panel ? join() : resume());
}

/** Do `work`. A long wait is shown, and a failure is put in the participant's language. */
async function worded(work) {
  const timer = setTimeout(() => (byId("sending").textContent = say("sending")), QUIET_MILLISECONDS);
  try {
    await work();
  } catch (error) {
    throw new Error(explain(error));
  } finally {
    clearTimeout(timer);
    byId("sending").textContent = "";
  }
}

const start = () =>
  attempt(() =>
    open().catch((error) => {
      show("closed");
      byId("retry").textContent = say("continue");
      byId("retry").hidden = Boolean(error.code);
      throw new Error(explain(error));
    }),
  );

const SENDERS = {
  welcome: (_, button) => decide(button?.id !== "decline"),
  facts: (fields) => send("facts", readFacts(fields, progress.facts)),
  question: (fields) => send("answers", { ...readQuestion(fields, progress.question), seconds: tick() }),
  statement: (fields) => send("statement", { text: fields.get("text"), seconds: tick() }),
  survey: (fields) => send("survey", Object.fromEntries([...fields].map(([name, rating]) => [name, Number(rating)]))),
};
for (const [step, sender] of Object.entries(SENDERS)) {
  const form = byId(step);
  onSubmit(form, (...given) => isComplete(form) && worded(() => sender(...given)));
  form.addEventListener("input", () => saveDraft(form, draftId));
}

// An answer can't be taken back, so only its button sends it. Enter in any input would too.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.tagName !== "INPUT") return;
  event.preventDefault();
  if (event.target.type === "radio") event.target.click();
});
document.addEventListener("visibilitychange", tick);
addEventListener("resize", arrangeCards);
addEventListener("hashchange", () => location.reload());
byId("retry").onclick = start;
start();

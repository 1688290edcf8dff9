import { attempt, byId, counted, element, onSubmit, span } from "./common.js";
import { api, download, ready } from "./operator.js";

const CONDITIONS = { choice: "choice only", features: "with features", reason: "with a reason" };

let linked = [];

function row({ person, url, plan, answers, survey }) {
  const progress = survey ? "finished" : `${answers} of ${counted(plan.questions, `${plan.selection} pair`)}`;
  const anchor = element("a", { href: url, target: "_blank" }, url);
  const copy = element("button", { ariaLabel: `Copy the link of ${person}` }, "Copy");
  copy.onclick = () =>
    attempt(async () => {
      await navigator.clipboard.writeText(url);
      copy.textContent = "Copied";
    });
  const about = span("hint", ` · ${CONDITIONS[plan.condition]} · ${progress}`);
  // Browsers offer the clipboard only over HTTPS or on localhost.
  return element("li", {}, element("div", {}, element("b", {}, person), about, anchor), navigator.clipboard && copy);
}

async function refresh() {
  const { people } = await api("people");
  linked = people.filter(({ link }) => link).map((each) => ({ ...each, url: location.origin + each.link }));
  byId("links").replaceChildren(...linked.map(row).reverse());
  byId("made").hidden = !linked.length;
}

onSubmit(byId("form"), async (fields) => {
  const { count, person, ...plan } = Object.fromEntries(fields);
  const stem = person.trim();
  const names = Array.from({ length: count }, (_, index) => (count > 1 ? `${stem}-${index + 1}` : stem));
  if (/^\.|\//.test(stem)) throw new Error("A name can't start with a dot, or have a slash.");
  const taken = linked.find((each) => names.includes(each.person));
  if (taken) throw new Error(`${taken.person} already has a link. Choose another name.`);
  try {
    for (const name of names) {
      await api("links", { ...plan, questions: Number(plan.questions), person: stem ? name : null });
    }
  } finally {
    await refresh();
  }
  byId("made").scrollIntoView({ behavior: "smooth", block: "nearest" });
});

byId("save").onclick = () => download("links.txt", new Blob(linked.map(({ person, url }) => `${url} ${person}\n`)));
byId("local").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
await ready;
attempt(refresh);

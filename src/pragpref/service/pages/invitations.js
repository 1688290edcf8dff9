// The Collect page: the panels, batches and links that have been made.
import { attempt, byId, counted, element, span } from "./common.js";
import { api, button, download, list, peopleWhere, send } from "./operator.js";

const CONDITIONS = { choice: "choice only", features: "with features", reason: "with a reason" };
const PREVIEWED = "condition questions selection prompt options none language introduction consent facts statement ratings completion_code completion_url";
const LISTED_LINKS = 50;

let offer, refreshNow;

const path = (...parts) => parts.map(encodeURIComponent).join("/");
const some = (count, what) => count > 0 && `${count.toLocaleString("en")} ${what}`;

/** A handler that throws the service's refusal again, with the form's labels in place of its `fields`. */
export const labelled = (form) => (error) => {
  error.message = error.message.replace(/`(\w+)[^`]*`/g, (_, name) => {
    const input = form.elements[["batch", "people"].includes(name) ? "person" : name];
    return `“${input?.labels?.[0].textContent.split(/\(|\n/)[0].trim() ?? name}”`;
  });
  throw error;
};

export async function openPreview(settings) {
  const body = Object.fromEntries(PREVIEWED.split(" ").map((name) => [name, settings[name]]));
  const { url } = await (await send("POST", "previews", body)).json();
  if (!open(url)) location.href = url;
}

function row(name, about, url, ...buttons) {
  const anchor = url && element("a", { href: url, target: "_blank" }, url);
  const copy = async (pressed) => {
    await navigator.clipboard.writeText(url);
    pressed.textContent = "Copied";
  };
  // Browsers offer the clipboard only over HTTPS or on localhost.
  const copier = url && navigator.clipboard && button("Copy", copy, { ariaLabel: `Copy the link of ${name}` });
  const words = element("div", {}, element("b", {}, name), span("hint", ` · ${about.filter(Boolean).join(" · ")}`), anchor);
  return element("li", {}, words, element("div", { className: "actions" }, copier, ...buttons));
}

/** A button that sends a `request`, once any `question` is agreed to. */
function action(caption, name, request, question) {
  const act = async () => {
    if (question && !confirm(question)) return;
    await send(...request);
    refreshNow();
  };
  return button(caption, act, { className: caption === "Revoke" ? "danger" : "", ariaLabel: `${caption} ${name}` });
}

function linkRow({ person, link, plan, answers, status, finished, panel_id }) {
  const questions = Math.min(plan.questions, offer.most_questions[plan.options]);
  const progress = finished ? "finished" : `${Math.min(answers, questions)} of ${counted(questions, `${plan.selection} question`)}`;
  const about = [panel_id, CONDITIONS[plan.condition], status !== "declined" && progress, !["open", "finished"].includes(status) && status];
  if (!link) return row(person, about, null, action("Reissue", person, ["POST", "links", { ...plan, person }]));
  const moving = `Let ${panel_id} go on in another browser? The one that they used is shut out.`;
  const release = panel_id && action("Release", person, ["POST", path("people", person, "release")], moving);
  const revoke = action("Revoke", person, ["DELETE", path("links", person)], `Revoke the link of ${person}? Their answers stay.`);
  return row(person, about, !panel_id && location.origin + link, release, revoke);
}

function batchRow({ batch, links, revoked, started, finished, declined }) {
  const about = [counted(links, "link"), some(revoked, "revoked"), `${started} started`, `${finished} finished`, some(declined, "declined")];
  const save = button("Download", () => download("links.csv", { batch }), { ariaLabel: `Download ${batch}` });
  const revoke = action("Revoke", batch, ["DELETE", path("links", "batch", batch)], `Revoke all the links of ${batch}? Their answers stay.`);
  return row(batch, about, null, ...(links ? [save, revoke] : []));
}

function edit(panel) {
  const form = byId("change");
  const inputs = [...form.querySelectorAll("input")];
  for (const input of inputs) input.value = panel[input.name] ?? "";
  byId("changing").textContent = `Change ${panel.name}`;
  byId("refused").textContent = "";
  form.onsubmit = async (event) => {
    event.preventDefault();
    const body = Object.fromEntries(inputs.map(({ name, value }) => [name, value.trim() || null]));
    try {
      await send("PATCH", path("panels", panel.name), body).catch(labelled(form));
      byId("editor").close();
      refreshNow();
    } catch (error) {
      byId("refused").textContent = error.message;
    }
  };
  byId("editor").showModal();
}

function panelRow(panel) {
  const { name, link, id_parameter, conditions, joined, finished, cap, open, completion_code, idle_minutes } = panel;
  const total = Object.values(joined).reduce((sum, count) => sum + count, 0);
  const split = conditions.map((each) => `${joined[each] ?? 0} ${CONDITIONS[each]}`).join(", ");
  const about = [
    open ? total >= cap && "full" : "closed",
    `${total} of ${cap} joined (${split})`,
    `${finished} finished`,
    ...["lapsed", "revoked", "declined"].map((status) => some(panel[status], status)),
    completion_code && `completion code ${completion_code}`,
    `a place lapses after ${counted(idle_minutes, "idle minute")}`,
    `id in ${id_parameter}`,
  ];
  const preview = button("Preview", () => openPreview({ ...panel, condition: conditions.at(-1) }), { ariaLabel: `Preview ${name}` });
  const toggle = action(open ? "Close" : "Reopen", name, ["PATCH", path("panels", name), { open: !open }]);
  return row(name, about, location.origin + link, preview, button("Change", () => edit(panel), { ariaLabel: `Change ${name}` }), toggle);
}

/** Fetch and show the lists. `refresh` is called after each change to them. */
export async function showInvitations(options, refresh) {
  [offer, refreshNow] = [options, refresh];
  const search = byId("search").value.trim();
  const [{ people }, batches, panels] = await Promise.all([peopleWhere({ search, invited: true, last: LISTED_LINKS }), api("links/batch"), api("panels")]);
  list(byId("panels"), panels.reverse(), panelRow);
  list(byId("batches"), batches.reverse(), batchRow);
  list(byId("links"), people.reverse(), linkRow);
  byId("panels").parentNode.hidden = !panels.length;
  byId("batches").parentNode.hidden = !batches.length;
  byId("made").hidden = !people.length && !search;
  byId("more").hidden = people.length < LISTED_LINKS;
}

byId("cancel").onclick = () => byId("editor").close();
for (const each of document.querySelectorAll("[data-export]")) each.onclick = () => attempt(() => download(each.dataset.export));

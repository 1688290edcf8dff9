// What every page shares. Text reaches a page only as text nodes, never as markup.

const UNREACHABLE = "The service can't be reached. Nothing you entered is lost: try again in a moment.";
const UNFORESEEN = "The service failed to do that. Try again; if it fails again, the cause is in its log.";

export const byId = (id) => document.getElementById(id);

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const letter = (position) => (position < 26 ? String.fromCharCode(65 + position) : String(position + 1));

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export const span = (className, ...children) => element("span", { className }, ...children);

export function radio(input, className, ...children) {
  return element("label", { className }, element("input", { type: "radio", ...input }), ...children);
}

/** A row of radio buttons, from [value, caption] pairs. */
export function pills(name, ariaLabel, choices, required = false) {
  const buttons = choices.map(([value, caption]) => radio({ name, value, required }, "pill", caption));
  return element("div", { className: "pills", role: "radiogroup", ariaLabel }, ...buttons);
}

/**
 * Call the API, for at most `seconds` if they are given. A refusal throws an Error with the
 * service's own words, its `status` and any `code`.
 */
export async function request(path, secret, { body, method = body ? "POST" : "GET", seconds, signal = seconds && AbortSignal.timeout(1000 * seconds) } = {}) {
  const headers = secret ? { Authorization: `Bearer ${secret}` } : {};
  const json = JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value);
  const response = await fetch(`/v1/${path}`, { method, headers, body: json, signal }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  // What is not JSON comes from a proxy, or from a fault that the service didn't foresee.
  const { detail = response.status >= 502 ? UNREACHABLE : UNFORESEEN, code } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail), { status: response.status, code });
}

/** Do what the user asked for, and show its failure until they ask for something else. */
export async function attempt(work) {
  byId("problem").textContent = "";
  try {
    await work();
  } catch (error) {
    byId("problem").textContent = error.message;
    byId("problem").scrollIntoView({ block: "nearest" });
  }
}

/** Handle a form one submission at a time, as `work(fields, button)`. */
export function onSubmit(form, work) {
  // The first half of a double click may be done before the second comes.
  form.addEventListener("click", (event) => event.detail > 1 && event.target.type === "submit" && event.preventDefault());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    await attempt(() => work(new FormData(form), event.submitter));
    form.ariaBusy = "false";
  });
}

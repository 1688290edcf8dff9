// What every page shares. Text reaches a page only as text nodes, never as markup.

const UNREACHABLE = "The service can't be reached. Nothing you entered is lost: try again in a moment.";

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

/** Call the API, and throw an Error with its `status` and the service's own words if it refuses. */
export async function request(path, secret, { body, method = body ? "POST" : "GET", signal } = {}) {
  const headers = secret ? { Authorization: `Bearer ${secret}` } : {};
  const json = JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value);
  const response = await fetch(`/v1/${path}`, { method, headers, body: json, signal }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  // What is not JSON comes from a proxy.
  const fallback = response.status >= 502 ? UNREACHABLE : `The service answered ${response.status}.`;
  const { detail = fallback } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail), { status: response.status });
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

/** Handle a form one submission at a time. */
export function onSubmit(form, work) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    await attempt(() => work(new FormData(form)));
    form.ariaBusy = "false";
  });
}

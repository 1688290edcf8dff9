// What every page shares. Text reaches a page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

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
export async function request(path, secret, { body, method = body ? "POST" : "GET" } = {}) {
  const headers = secret ? { Authorization: `Bearer ${secret}` } : {};
  const json = JSON.stringify(body, (_, value) => value?.toWellFormed?.() ?? value);
  const response = await fetch(`/v1/${path}`, { method, headers, body: json }).catch(() => {
    throw new Error("The service can't be reached. Nothing you entered is lost: try again in a moment.");
  });
  if (response.ok) return response;
  const { detail = `The service answered ${response.status}.` } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail), { status: response.status });
}

/** Run `work`, and show its failure on the page. */
export async function attempt(work) {
  try {
    await work();
    byId("problem").textContent = "";
  } catch (error) {
    byId("problem").textContent = error.message;
  }
}

/** Handle a form one submission at a time. Enter in its text area submits it. */
export function onSubmit(form, work) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    await attempt(() => work(new FormData(form)));
    form.ariaBusy = "false";
    if (byId("problem").textContent) byId("problem").scrollIntoView({ block: "nearest" });
  });
  form.querySelector("textarea")?.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
}

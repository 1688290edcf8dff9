// What the operator's pages share: the schema and the header.
import { attempt, byId, element, letter, span } from "./common.js";
import { api, call } from "./token.js";

export { api, call };

const PAGES = { Try: "/", Collect: "/collect", Results: "/results", Review: "/review", API: "/docs" };
const POLL_MILLISECONDS = 1500;
// The service then names the cause of the delay, where the provider's retries could take minutes.
const PARSE_SECONDS = 15;
const SEND_SECONDS = 30;

/** Make a change, and give up if the service doesn't answer. */
export const send = (method, path, body) => call(path, { method, body, seconds: SEND_SECONDS });

let started;

/** Everyone's progress. A restart may have brought another schema or other options, so the page then reloads. */
export async function peopleWhere(query) {
  const found = await api(`people?${new URLSearchParams(query)}`);
  if ((started ??= found.started) !== found.started) location.reload();
  return found;
}

export const personPath = (person) => `people/${encodeURIComponent(person)}`;

/** The statements of a text. The wait shows in #wait, until they come or `signal` aborts. */
export async function statementsOf(text, signal) {
  const started = performance.now();
  const seconds = element("span", { ariaHidden: "true" });
  const line = span("spinner", "Waiting for the parser… ", seconds);
  const timer = setInterval(() => (seconds.textContent = `${Math.round((performance.now() - started) / 1000)} s`), 1000);
  byId("wait").replaceChildren(line);
  try {
    return await (await call(`statements?wait=${PARSE_SECONDS}`, { body: { text }, signal })).json();
  } finally {
    clearInterval(timer);
    line.remove();
  }
}

export async function download(name, query = {}) {
  const reply = await call(`export/${name}?${new URLSearchParams(query)}`);
  const link = element("a", { href: URL.createObjectURL(await reply.blob()), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

export const button = (caption, work, properties = {}) =>
  element("button", { type: "button", onclick: ({ target }) => attempt(() => work(target)), ...properties }, caption);

/**
 * Run `refresh` now and while the page is in view, one run at a time. Its failures have a place of
 * their own, so they never wipe an action's. Returns a function that asks for a run at once.
 */
export function keepFresh(refresh) {
  let asked, wake;
  (async () => {
    await ready;
    do {
      asked = false;
      try {
        schema ??= await api("schema");
        await refresh();
        byId("outdated").textContent = "";
      } catch (error) {
        setText(byId("outdated"), `This page is not up to date: ${error.message}`);
      }
      while (!asked) {
        await new Promise((resolve) => setTimeout((wake = resolve), POLL_MILLISECONDS));
        asked ||= !document.hidden;
      }
    } while (true);
  })();
  return () => {
    asked = true;
    wake?.();
  };
}

/** Unchanged text is left alone, or a screen reader would announce it again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

const drawnFrom = new WeakMap();

/** Show a node per item. Those of unchanged items stay, and keep their focus and selection. */
export function list(parent, items, draw) {
  const old = new Map([...parent.children].map((node) => [drawnFrom.get(node), node]));
  const nodes = items.map((item) => {
    const key = JSON.stringify(item);
    const node = old.get(key) ?? draw(item);
    drawnFrom.set(node, key);
    return node;
  });
  for (const node of [...parent.children]) if (!nodes.includes(node)) node.remove();
  nodes.forEach((node, index) => parent.children[index] === node || parent.insertBefore(node, parent.children[index] ?? null));
}

/** A table that scrolls sideways if it must. The first cell of each row heads it. */
export function table(headings, rows) {
  const head = element("tr", {}, ...headings.map((cell) => element("th", { scope: "col", className: "name" }, cell)));
  const body = rows.map(([first, ...cells]) =>
    element("tr", {}, element("th", { scope: "row", className: "name" }, first), ...cells.map((cell) => element("td", {}, cell))),
  );
  const whole = element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
  return element("div", { className: "scroller", tabIndex: 0 }, whole);
}

export const optionName = (names, position) => [letter(position), names?.[position]].filter(Boolean).join(": ");

export const label = (name) => name.replaceAll("_", " ");

export let schema;

const links = Object.entries(PAGES).map(([name, href]) =>
  element("a", { href, ariaCurrent: href === location.pathname ? "page" : null }, name),
);
const subject = span("hint");
const icon = element("img", { src: "/static/icon.svg", alt: "" });
document.body.prepend(element("header", {}, icon, element("b", {}, "pragpref"), subject, element("nav", {}, ...links)));

/** Settles when `schema` is here. Pages attach their handlers first, so no early input is lost. */
export const ready = attempt(async () => {
  schema = await api("schema");
  subject.textContent = schema.name;
});

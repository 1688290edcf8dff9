// What the operator's pages share: the token, the schema and the header.
import { attempt, element, request, span } from "./common.js";

const PAGES = { Try: "/", Collect: "/collect", Results: "/results", Review: "/review", API: "/docs" };

let asking;

function askForToken() {
  asking ??= new Promise((resolve) => {
    const input = element("input", { type: "password", required: true, pattern: "[!-~]+" });
    const wrong = sessionStorage.token && element("p", { className: "notice", role: "alert" }, "That token was refused.");
    const button = element("button", { className: "primary" }, "Open");
    const form = element("form", { method: "dialog" }, element("label", {}, "The service's token", input), wrong);
    form.append(element("div", { className: "actions" }, button));
    const dialog = document.body.appendChild(element("dialog", { className: "card" }, form));
    dialog.onclose = () => {
      sessionStorage.token = form.checkValidity() ? input.value : "";
      dialog.remove();
      asking = undefined;
      resolve();
    };
    dialog.showModal();
  });
  return asking;
}

export async function call(path, options) {
  try {
    return await request(path, sessionStorage.token, options);
  } catch (error) {
    if (error.status !== 401) throw error;
    await askForToken();
    return call(path, options);
  }
}

export const api = async (path, body) => (await call(path, { body })).json();

export function download(name, blob) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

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

// Calling the API as the operator, who is asked for the token if the service wants one.
import { element, request } from "./common.js";

let asking;

function askForToken() {
  asking ??= new Promise((resolve) => {
    const input = element("input", { type: "password", required: true, pattern: "[!-~]+" });
    const wrong = sessionStorage.token && element("p", { className: "notice", role: "alert" }, "That token was refused.");
    const open = element("button", { className: "primary" }, "Open");
    const form = element("form", { method: "dialog" }, element("label", {}, "The service's token", input), wrong);
    form.append(element("div", { className: "actions" }, open));
    const dialog = document.body.appendChild(element("dialog", { className: "card", ariaLabel: "Token" }, form));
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

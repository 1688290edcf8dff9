// The participant's page in the study's language.

const WAIT_MILLISECONDS = 20_000;

let texts = {
  cannot_open: "This study can't be opened",
  unreachable: "The study can't be reached. Try again in a moment.",
  failed: "Something went wrong. Try again in a moment.",
  continue: "Try again",
};

/** A text by its name, with any {placeholders} filled in. */
export function say(name, numbers = {}) {
  return texts[name]?.replace(/\{(\w+)\}/g, (_, key) => numbers[key].toLocaleString(document.documentElement.lang));
}

/** Fetch the words of the language that this link is in, and fill in each `data-text`. */
export async function loadWords(key) {
  const reply = await fetch("/study/language", { headers: { Authorization: `Bearer ${key}` }, signal: AbortSignal.timeout(WAIT_MILLISECONDS) });
  if (!reply.ok) throw new Error();
  const language = await reply.json();
  texts = language.texts;
  Object.assign(document.documentElement, { lang: language.tag, dir: language.direction });
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = say(node.dataset.text);
}

/** What to tell a participant of a failed request. The service's own words are for developers, and in English. */
export const explain = ({ code, status }) => say(code) ?? say(status && status < 502 ? "failed" : "unreachable");

/** Whether the form is complete. If not, it points at what is missing, and not in the browser's own language. */
export function isComplete(form) {
  const inputs = [...form.querySelectorAll("input, textarea, select")];
  const clear = () => inputs.forEach((input) => input.setCustomValidity(""));
  clear();
  const wrong = inputs.find((input) => !input.checkValidity() || (input.required && input.type === "textarea" && !input.value.trim()));
  if (!wrong) return true;
  const range = wrong.min && { low: Number(wrong.min), high: Number(wrong.max) };
  wrong.setCustomValidity(wrong.type === "number" ? say(range ? "out_of_range" : "not_a_number", range) : say("required"));
  wrong.reportValidity();
  form.addEventListener("input", clear, { once: true });
  return false;
}

// What has been typed into a form, kept for the life of the tab, so that a reload or Back loses none of it.

const isChoice = ({ type }) => type === "radio" || type === "checkbox";
const named = (form) => [...form.elements].filter(({ name }) => name);
const keyOf = (input) => (isChoice(input) ? `${input.name}=${input.value}` : input.name);

/** Keep the form's contents under `id`, in place of the last draft of that form. */
export function saveDraft(form, id) {
  const values = Object.fromEntries(named(form).map((input) => [keyOf(input), isChoice(input) ? input.checked : input.value]));
  try {
    sessionStorage.setItem(`draft-${form.id}`, JSON.stringify({ id, values }));
  } catch {
    // A browser may refuse storage, and the form works without it.
  }
}

export function restoreDraft(form, id) {
  let draft;
  try {
    draft = JSON.parse(sessionStorage.getItem(`draft-${form.id}`));
  } catch {
    return;
  }
  if (draft?.id !== id) return;
  for (const input of named(form).filter((each) => keyOf(each) in draft.values)) {
    input[isChoice(input) ? "checked" : "value"] = draft.values[keyOf(input)];
  }
}

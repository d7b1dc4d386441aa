// What every form gets: its error in view, its draft put back, and the member's own date.

const ERRORS = "main :is([aria-invalid=true], .errorlist, .notice.error[role=alert])";

const error = document.querySelector(ERRORS);
if (error) {
  for (let box = error; (box = box.parentElement.closest("details")); ) box.open = true;
  error.scrollIntoView({ block: "center" });
  error.closest("form")?.querySelector("[aria-invalid=true]")?.focus({ preventScroll: true });
}

// See movierec/core/submissions/drafts.py.
const draft = JSON.parse(document.getElementById("draft")?.textContent ?? "null");
const form = draft && [...document.forms].find(heldDraft);
if (form) {
  for (const field of form.querySelectorAll("input:not([type=hidden], [type=file]), textarea, select")) {
    const values = draft.fields[field.name] ?? [];
    if (["checkbox", "radio"].includes(field.type)) field.checked = values.includes(field.value);
    else if (values.length) field.value = values[0];
  }
  const notice = document.getElementById("draft-notice");
  notice.querySelector("textarea")?.remove();
  form.before(notice);
  notice.scrollIntoView({ block: "center" });
}

/** Several forms can share an address, and then their hidden fields tell them apart. */
function heldDraft(form) {
  const action = new URL(form.getAttribute("action") ?? "", location.href);
  const hidden = [...form.querySelectorAll("[type=hidden]")].filter(({ name }) => draft.fields[name]);
  return (
    form.getAttribute("method") === "post" &&
    decodeURI(action.pathname) === draft.action &&
    form.elements.draft &&
    hidden.every(({ name, value }) => draft.fields[name].includes(value))
  );
}

// A tick that never reached the server is taken back.
document.addEventListener("press-done", ({ target, detail }) => {
  if (!detail.successful && target.matches("form[hx-trigger=change]")) target.reset();
});

// The server's day may not be the member's.
htmx.onLoad((content) => {
  const now = new Date();
  const today = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  for (const field of content.querySelectorAll("input[data-today]")) field.defaultValue = today;
  for (const field of content.querySelectorAll("input[data-until-today]")) field.max = today;
});

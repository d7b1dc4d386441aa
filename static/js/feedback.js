// Toasts, the sheet, and what happens when a request fails.

import { on } from "./events.js";
import { abandon } from "./presses.js";

const TOAST_SECONDS = 8;

const toasts = document.getElementById("toasts");
const sheet = document.getElementById("sheet");
let timer;

function dismissLater() {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (toasts.matches(":hover, :focus-within")) dismissLater();
    else toasts.replaceChildren();
  }, TOAST_SECONDS * 1000);
}

new MutationObserver(() => toasts.children.length && dismissLater()).observe(toasts, {
  childList: true,
});

// Undo must belong to the latest press, so a confirmation goes as soon as another press follows
// it. An error stays until the member has had the chance to read it.
document.addEventListener("press-queued", ({ detail }) => detail.idle && toasts.replaceChildren());
document.addEventListener("press-sending", () => {
  for (const toast of toasts.querySelectorAll(".toast:not(.error)")) toast.remove();
});

on("click", "[data-dismiss]", (button) => button.closest(".toast").remove());

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, input:not([type=radio], [type=checkbox])");
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !typing) {
    toasts.querySelector("[data-undo]")?.click();
  }
});

function showError(text) {
  const toast = document.getElementById("error-toast").content.cloneNode(true);
  toast.querySelector("span").textContent = text;
  if (!toasts.textContent.includes(text)) toasts.append(toast);
}

for (const type of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(type, () => showError(toasts.dataset.offline));
}
document.addEventListener("htmx:responseError", ({ detail }) => {
  showError(toasts.dataset[detail.xhr.status] ?? toasts.dataset.failed);
});

// A session that has ended answers with the sign-in page, which mustn't land in a fragment's place.
document.addEventListener("htmx:beforeSwap", (event) => {
  const signIn = document.body.dataset.signIn;
  if (new URL(event.detail.xhr.responseURL).pathname === signIn && location.pathname !== signIn) {
    event.preventDefault();
    abandon();
    location.assign(`${signIn}?next=${encodeURIComponent(location.pathname + location.search)}`);
  }
});

on("htmx:afterSwap", "#sheet-body", (body, { target }) => target === body && sheet.showModal());

// An open sheet makes the page inert, so it closes to let the toast's Undo be reached.
on("press-done", "#sheet-body form", () => sheet.close());

sheet.addEventListener("click", ({ target }) => target === sheet && sheet.close());

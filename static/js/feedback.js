// Toasts, the sheet, and what happens when a request fails.

import { on } from "./events.js";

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

on("click", "[data-dismiss]", () => toasts.replaceChildren());

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, input:not([type=radio], [type=checkbox])");
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !typing) {
    toasts.querySelector("[data-undo]")?.click();
  }
});

function showError(text) {
  const toast = document.getElementById("error-toast").content.cloneNode(true);
  toast.querySelector("span").textContent = text;
  toasts.replaceChildren(toast);
}

document.addEventListener("htmx:sendError", () => showError(toasts.dataset.offline));
document.addEventListener("htmx:responseError", ({ detail }) => {
  showError(toasts.dataset[detail.xhr.status] ?? toasts.dataset.failed);
});

// A session that has ended answers with the sign-in page, which mustn't land in a fragment's place.
document.addEventListener("htmx:beforeSwap", (event) => {
  const signIn = document.body.dataset.signIn;
  if (new URL(event.detail.xhr.responseURL).pathname === signIn && location.pathname !== signIn) {
    event.preventDefault();
    location.assign(`${signIn}?next=${encodeURIComponent(location.pathname + location.search)}`);
  }
});

on("htmx:afterSwap", "#sheet-body", (body, { target }) => target === body && sheet.showModal());

// An open sheet makes the page inert, so it closes to let the toast's Undo be reached.
on("htmx:afterRequest", "#sheet-body form", () => sheet.close());

sheet.addEventListener("click", ({ target }) => target === sheet && sheet.close());

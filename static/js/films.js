// The stars and marks of a film, and lists that follow a member's taste.

import { on } from "./events.js";
import { busy } from "./presses.js";

const KEYBOARD_PAUSE_MS = 600;

// Arrow keys pass through stars on the way to the one that is meant, so they wait for a pause.
let pending;
let keyboardStars; // the stars that someone is working by keyboard

function savePending() {
  const form = pending?.form;
  forgetPending();
  form?.requestSubmit();
}

function forgetPending() {
  clearTimeout(pending?.timer);
  pending = undefined;
}

on("change", ".rater", (form) => {
  forgetPending();
  if (!form.contains(keyboardStars)) form.requestSubmit();
  // Saving closes the sheet, so there it waits for Enter.
  else if (form.closest("dialog")) pending = { form };
  else pending = { form, timer: setTimeout(savePending, KEYBOARD_PAUSE_MS) };
});

on("keydown", ".rater-stars", (stars, event) => {
  const form = stars.closest("form");
  keyboardStars = stars;
  if (event.key === "Enter") {
    event.preventDefault();
    savePending();
    finishedChoosing();
  } else if (["Delete", "Backspace"].includes(event.key) && form.querySelector(":checked")) {
    forgetPending();
    form.querySelector(".rater-clear").click();
  }
});

on("pointerdown", ".rater-stars", () => (keyboardStars = null));

on("focusout", ".rater-stars", (stars, { relatedTarget }) => {
  if (stars.contains(relatedTarget)) return;
  keyboardStars = null;
  savePending();
  finishedChoosing();
});

// A rater's default is the rating that the server last confirmed.
on("press-done", ".rater", (form) => pending?.form === form || form.reset());

// The server sends a film's stars and marks, and each of its controls on the page shows them.
document.addEventListener("stance", ({ detail }) => {
  const { film, stars, shown, marks } = detail;
  for (const holder of document.querySelectorAll(`[data-film="${film}"]`)) {
    holder.classList.toggle("hidden-film", marks.includes("hidden"));
    for (const button of holder.querySelectorAll("[data-mark]")) {
      const pressed = marks.includes(button.dataset.mark);
      button.setAttribute("aria-pressed", pressed);
      button.value = pressed ? 0 : 1;
    }
    for (const heart of holder.querySelectorAll(".film-heart")) heart.hidden = !marks.includes("liked");
    for (const figure of holder.querySelectorAll("[data-stars]")) {
      figure.textContent = shown;
      figure.parentElement.hidden = !stars;
    }
    for (const form of holder.querySelectorAll(".rater")) showStars(form, stars);
  }
  stale = true;
  changes += 1;
});

function showStars(form, stars) {
  const radios = [...form.elements.rating];
  const unsaved = pending?.form === form || form.matches(".htmx-request");
  const choosing = unsaved && form.querySelector(":checked");
  for (const radio of radios) radio.checked = radio.defaultChecked = Number(radio.value) === stars;
  if (choosing) choosing.checked = true;
  else if (!stars && document.activeElement.matches(".rater-clear")) radios[0].focus();
}

// Lists refresh once every press is saved. A list would take a film from under someone who is still
// choosing its stars by keyboard, so it waits for them too.
let stale = false;
let changes = 0;

document.addEventListener("presses-done", () => keyboardStars?.closest("[data-live]") || refreshLists());

function finishedChoosing() {
  if (busy()) document.addEventListener("presses-done", refreshLists, { once: true });
  else refreshLists();
}

// A list that was asked for before a change and arrives after it is already out of date.
document.addEventListener("htmx:beforeSend", ({ detail }) => (detail.xhr.changes = changes));

on("htmx:afterSettle", "[data-live]", (list, { detail }) => {
  if (detail.requestConfig?.verb !== "get" || detail.xhr.changes === changes) return;
  stale = true;
  if (!busy()) refreshLists();
});

function refreshLists() {
  if (stale) htmx.trigger(document.body, "taste-changed");
  stale = false;
}

// When a list is replaced, the keyboard carries on from the same place in the new one.
let place;

on("htmx:beforeSwap", "[data-live]", (list, { target }) => {
  if (target !== list) return;
  const films = [...list.querySelectorAll("li[data-film]")];
  place = films.findIndex((film) => film.contains(document.activeElement));
});

on("htmx:afterSwap", "[data-live]", (list, { target }) => {
  if (target !== list || place < 0) return;
  const films = list.querySelectorAll("li[data-film]");
  const film = films[Math.min(place, films.length - 1)];
  film?.querySelector("a:not([tabindex])").focus({ preventScroll: true });
});

// Whatever shows a member's named lists is refreshed once every press is saved.
let listSaved = false;

document.addEventListener("list-saved", () => (listSaved = true));

document.addEventListener("presses-done", () => {
  if (listSaved) htmx.trigger(document.body, "lists-changed");
  listSaved = false;
});

on("press-done", "form[data-reset]", (form, { detail }) => detail.successful && form.reset());

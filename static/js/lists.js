// Arranging a list by its buttons, by the arrow keys or by dragging.
//
// A row moves on the page at once. The server is told which film it now stands beside, and not its
// number, so the move still means the same if another tab has changed the list.

import { on } from "./events.js";
import { busy } from "./presses.js";

const EDGE_PIXELS = 110; // Dragging this near the top or the bottom scrolls the page.

const entries = document.getElementById("entries");
let drag;
let moves = 0;
let outOfDate = false;

const rows = () => [...entries.querySelectorAll("li[data-movie]")];
let savedOrder = rows();

function send(row, side, other) {
  moves += 1;
  const values = { movie: row.dataset.movie, [side]: other };
  htmx.ajax("post", row.parentElement.dataset.move, { source: row, values });
  // Even a move that fails is followed by the order that the server has.
  outOfDate = true;
}

// The neighbours change places around the row, which would lose the focus if it were moved itself.
function pass(row, other) {
  if (other === row.previousElementSibling) row.after(other);
  else row.before(other);
  renumber(row.parentElement);
}

function renumber(list) {
  const first = Number(list.dataset.first);
  entries.querySelectorAll("[data-number]").forEach((label, n) => (label.textContent = first + n));
}

function step(row, up) {
  const side = up ? "before" : "after";
  const other = up ? row.previousElementSibling : row.nextElementSibling;
  const otherId = other?.dataset.movie ?? row.parentElement.dataset[side];
  if (!otherId) return;
  const top = row.getBoundingClientRect().top;
  if (other) pass(row, other);
  // The button stays under the finger, so that it can be pressed again.
  scrollBy({ top: row.getBoundingClientRect().top - top, behavior: "instant" });
  send(row, side, otherId);
}

on("click", "[data-step]", (button) => step(button.closest("li"), button.dataset.step < 0));

on("keydown", "[data-step]", (button, event) => {
  if (!["ArrowUp", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  step(button.closest("li"), event.key === "ArrowUp");
});

on("pointerdown", ".list-handle", (handle, event) => {
  if (event.button || drag) return;
  event.preventDefault();
  const row = handle.closest("li");
  handle.setPointerCapture(event.pointerId);
  row.classList.add("dragged");
  drag = { row, from: indexOf(row), y: event.clientY, startY: event.clientY };
  requestAnimationFrame(scrollAtEdges);
});

const indexOf = (row) => [...row.parentElement.children].indexOf(row);

function middleOf(row) {
  const { top, height } = row.getBoundingClientRect();
  return top + height / 2;
}

function follow() {
  const { row, y } = drag;
  for (let above; (above = row.previousElementSibling) && y < middleOf(above); ) pass(row, above);
  for (let below; (below = row.nextElementSibling) && y > middleOf(below); ) pass(row, below);
}

function scrollAtEdges() {
  if (!drag) return;
  const past = Math.min(drag.y - EDGE_PIXELS, 0) + Math.max(drag.y - innerHeight + EDGE_PIXELS, 0);
  if (past && drag.y !== drag.startY) {
    scrollBy({ top: past / 5, behavior: "instant" });
    follow();
  }
  requestAnimationFrame(scrollAtEdges);
}

document.addEventListener("pointermove", ({ clientY }) => {
  if (!drag) return;
  drag.y = clientY;
  follow();
});

for (const type of ["pointerup", "pointercancel"]) {
  document.addEventListener(type, () => {
    if (!drag) return;
    const { row, from } = drag;
    drag = undefined;
    row.classList.remove("dragged");
    if (indexOf(row) < from) send(row, "before", row.nextElementSibling.dataset.movie);
    else if (indexOf(row) > from) send(row, "after", row.previousElementSibling.dataset.movie);
    else refresh();
  });
}

// The rows are drawn afresh after each change, but not over a newer move or a note being written.

const editing = () => drag || busy() || entries.querySelector("details[open]");

function refresh() {
  if (!outOfDate || editing()) return;
  outOfDate = false;
  htmx.trigger(entries, "refresh");
}

entries.addEventListener("htmx:beforeSend", ({ detail }) => (detail.xhr.moves = moves));

entries.addEventListener("htmx:beforeSwap", (event) => {
  if (event.detail.requestConfig.verb !== "get") return;
  if (!editing() && event.detail.xhr.moves === moves) return;
  event.preventDefault();
  outOfDate = true;
  refresh();
});

entries.addEventListener("htmx:afterSwap", () => (savedOrder = rows()));

// With no connection the rows can't be fetched afresh, so they go back by themselves.
entries.addEventListener("press-done", ({ target: row, detail }) => {
  if (!row.matches("li")) return;
  if (detail.successful) savedOrder = rows();
  else {
    row.parentElement.append(...savedOrder);
    renumber(row.parentElement);
  }
});

// Move closes the panel, so a note that was typed there is saved first.
entries.addEventListener("submit", ({ target: form }) => {
  const note = form.elements.number && form.closest("details").querySelector("textarea");
  if (note && note.value !== note.defaultValue) note.form.requestSubmit();
}, { capture: true });

on("press-done", "#entries details", (details, { detail }) => {
  if (!detail.successful) return;
  details.open = false;
  details.querySelector("summary").focus();
});

document.addEventListener("presses-done", refresh);
entries.addEventListener("toggle", refresh, { capture: true });

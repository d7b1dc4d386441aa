// The header's search box, as an ARIA combobox whose options htmx fetches.

const input = document.getElementById("site-search");
const list = document.getElementById("suggestions");

const options = () => [...list.querySelectorAll("[role=option]")];
const selected = () => list.querySelector("[aria-selected=true]");

function select(option) {
  selected()?.removeAttribute("aria-selected");
  input.removeAttribute("aria-activedescendant");
  if (!option) return;
  option.setAttribute("aria-selected", true);
  input.setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

function show(wanted) {
  list.hidden = !wanted || !options().length;
  input.setAttribute("aria-expanded", !list.hidden);
  select(null);
}

list.addEventListener("htmx:afterSwap", () => show(document.activeElement === input));
input.addEventListener("focus", () => show(true));
input.addEventListener("blur", () => show(false));
input.addEventListener("input", () => select(null));
// Keeps the focus in the box, so that the list is still there when the click lands.
list.addEventListener("mousedown", (event) => event.preventDefault());

input.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (step) {
    if (list.hidden) show(true);
    const stops = [null, ...options()];
    select(stops.at((stops.indexOf(selected()) + step) % stops.length));
  } else if (event.key === "Enter" && selected()) selected().click();
  else if (event.key === "Escape" && !list.hidden) show(false);
  else return;
  event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    input.focus();
  }
});

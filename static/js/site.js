// What every page shares. Listeners are on the document, so swapped-in content needs no set-up.

import "./feedback.js";
import "./films.js";
import "./forms.js";
import "./presses.js";
import { on } from "./events.js";

on("click", "[data-theme-switch]", () => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  // Back in step with the system, it follows the system again.
  root.dataset.theme = theme === system ? "" : theme;
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
});

for (const type of ["click", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    for (const menu of document.querySelectorAll(".menu[open]")) {
      menu.open = menu.contains(target);
    }
  });
}

on("keydown", ".menu[open]", (menu, event) => {
  if (event.key === "Escape") close(menu);
});

on("click", "[data-close-details]", (button) => {
  if (button.form.checkValidity()) close(button.closest("details"));
});

function close(details) {
  details.open = false;
  details.querySelector("summary").focus();
}

on("change", ".filters-panel", (panel) => {
  const badge = panel.parentElement.querySelector("[data-filter-count]");
  const used = [...panel.querySelectorAll("input, select")].filter((input) =>
    input.type === "checkbox" ? input.checked : input.value,
  );
  badge.textContent = used.length;
  badge.hidden = !used.length;
});

// htmx sends nothing while a field is out of range, so the member is shown which one it is.
on("htmx:validation:halted", "form:has(.filters)", (form) => {
  const field = form.querySelector("input:invalid");
  if (field.matches(":focus")) return; // They are still typing it.
  field.closest("details").open = true;
  field.reportValidity();
});

// A year such as 90 means 1990. This runs before htmx reads the form.
document.addEventListener("change", ({ target }) => {
  if (!target.matches(".filters [name^=year]") || !/^\d\d$/.test(target.value)) return;
  const year = 2000 + Number(target.value);
  target.value = year > new Date().getFullYear() + 1 ? year - 100 : year;
  target.dispatchEvent(new Event("input", { bubbles: true }));
}, { capture: true });

// Blank fields would only clutter the URL that people share.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb !== "get") return;
  for (const [name, value] of [...detail.formData]) {
    if (value === "") detail.formData.delete(name);
  }
});

on("click", "[data-scroll]", (button) => {
  const row = button.closest(".shelf").querySelector(".shelf-row");
  row.scrollBy({ left: button.dataset.scroll * row.clientWidth });
});

on("click", "[data-copy]", async (button) => {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // There is no clipboard over plain HTTP, where the text is left selected instead.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  button.classList.add("copied");
});

for (const tabs of document.querySelectorAll(".tabs")) {
  const current = tabs.querySelector("[aria-current]");
  if (current) tabs.scrollLeft = current.offsetLeft - (tabs.clientWidth - current.offsetWidth) / 2;
}

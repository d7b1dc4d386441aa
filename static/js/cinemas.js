// "Near me" on the In cinemas page. The position lives in the form alone.

import { on } from "./events.js";

const form = document.getElementById("where");
const button = form.querySelector("[data-locate]");

function setPosition(position) {
  form.near.value = position;
  button.setAttribute("aria-pressed", Boolean(position));
  if (position) form.cinema.value = "";
  else if (!form.cinema.value) form.within_km.value = "";
}

function locate(position) {
  setPosition(position);
  form.requestSubmit();
}

on("click", "[data-locate]", () => {
  if (form.near.value) return locate("");
  navigator.geolocation.getCurrentPosition(
    ({ coords }) => locate(`${coords.latitude.toFixed(2)},${coords.longitude.toFixed(2)}`),
    () => (document.getElementById("position-note").textContent = button.dataset.refused),
    { maximumAge: 600_000, timeout: 15_000 },
  );
});

form.cinema.addEventListener("change", () => setPosition(""));
on("click", "[name=page]", () => form.scrollIntoView());

// Every POST from a page goes through one queue, whether htmx or a plain form sends it. A second
// press of the same control is dropped, and different presses reach the server in order.
//
// The form that was pressed has the class htmx-request while it waits, and then gets `press-done`.
// The document gets `press-queued` and `press-sending` for each, and `presses-done` at the end.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 24;
const NAVIGATION_MS = 10_000; // A page that is still here after this long was not left after all.
const TIMEOUT_MS = 45_000;
const SWAP_ATTRIBUTES = ["hx-swap", "hx-select", "hx-select-oob", "hx-push-url", "hx-replace-url"];

const queue = []; // The first is the one being sent.
let navigation; // The plain form that the browser is submitting.

export const busy = () => queue.length > 0;

// The second click of a double click is dropped before anything sees it. On a fast link it would
// land on whatever has taken the first control's place, such as the next film's stars.

let lastClick = {};
let byTouch = false;

document.addEventListener("pointerdown", (event) => (byTouch = event.pointerType === "touch"));

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, .rater-stars input");
  if (!control || !event.detail) return;
  if (control.form?.getAttribute("method") !== "post" && !control.matches("[hx-post]")) return;
  // Not every browser counts taps as it counts clicks.
  const { x, y, timeStamp: time } = event;
  const near = Math.hypot(x - lastClick.x, y - lastClick.y) < DOUBLE_TAP_PIXELS;
  const quick = event.detail > 1 || (byTouch && near && time - lastClick.time < DOUBLE_TAP_MS);
  if (quick && (control === lastClick.control || !lastClick.control?.isConnected)) swallow(event);
  else lastClick = { control, x, y, time };
}, { capture: true });

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (navigating()?.signature === plainPress(event).signature) return swallow(event);
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) swallow(event);
}, { capture: true });

function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

// Presses that htmx would send

document.addEventListener("htmx:configRequest", (event) => {
  const { verb, path, formData, elt: source, target } = event.detail;
  if (verb === "get" || source.dataset.sendsPress || source.matches("[hx-trigger^=every]")) return;
  event.preventDefault();
  const signature = signatureOf(path, formData);
  if (signature === queue.at(-1)?.signature) return;
  // The form can be replaced before its turn comes, so an element that stays sends the request.
  const sender = Object.assign(document.createElement("div"), { hidden: true });
  sender.dataset.sendsPress = true;
  sender.setAttribute("hx-request", JSON.stringify({ timeout: TIMEOUT_MS }));
  for (const name of SWAP_ATTRIBUTES) {
    const value = source.closest(`[${name}]`)?.getAttribute(name);
    if (value) sender.setAttribute(name, value);
  }
  enqueue({ send: sendWithHtmx, source, signature, verb, path, values: formData, target, sender });
});

async function sendWithHtmx(press) {
  const { verb, path, values, sender } = press;
  let successful = false;
  sender.addEventListener("htmx:afterRequest", ({ detail }) => {
    successful = detail.successful && detail.xhr.status !== 422;
  });
  sender.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.xhr.getResponseHeader("HX-Retarget")) return;
    const target = inPage(press.target);
    // A later press will draw the same place again. Drawing it now would hide that press.
    const redrawn = queue.slice(1).some((later) => inPage(later.target) === target);
    if (target && !redrawn) detail.target = target;
    else detail.swapOverride = "none";
  });
  document.body.append(sender);
  const options = { source: sender, target: sender, values };
  await htmx.ajax(verb, path, options).catch(() => {}); // feedback.js reports the failure.
  sender.remove();
  return successful;
}

/** The element, or the one with its id that has replaced it. */
function inPage(element) {
  return element?.isConnected ? element : document.getElementById(element?.id);
}

// A poll's answer is out of date if its element was replaced while it was on the way.
document.addEventListener("htmx:beforeSend", ({ target }) => {
  if (target.matches("[hx-trigger^=every]")) target.addEventListener("htmx:beforeOnLoad", dropIfGone);
});

function dropIfGone(event) {
  if (!event.target.isConnected) event.preventDefault();
}

// Presses of plain forms

window.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  const press = plainPress(event);
  if (busy() || navigating()) {
    event.preventDefault();
    if (press.signature !== queue.at(-1)?.signature) enqueue(press);
  } else startNavigation(press);
});

function plainPress({ target: source, submitter }) {
  const path = submitter?.getAttribute("formaction") ?? source.getAttribute("action") ?? "";
  const values = new FormData(source, submitter);
  return { send: sendPlain, source, path, values, signature: signatureOf(path, values) };
}

/** No form does anything twice, so it is safe to send one that may have arrived already. */
async function sendPlain(press) {
  if (queue.length > 1) {
    const options = { method: "POST", body: press.values, redirect: "manual" };
    await fetch(press.path, options).catch(() => {});
    // Its response was not shown, so the last plain form is sent again when the rest are done.
    if (!queue.slice(1).some(({ send }) => send === sendPlain)) queue.push(press);
  } else submitCopy(press);
  return true;
}

function submitCopy(press) {
  const form = document.createElement("form");
  Object.assign(form, { hidden: true, method: "post", action: press.path });
  form.enctype = press.source.enctype;
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of press.values) formData.append(name, value);
  });
  document.body.append(form);
  startNavigation(press);
  form.submit();
}

function startNavigation(press) {
  navigation = { ...press, since: Date.now() };
}

function navigating() {
  return Date.now() - navigation?.since < NAVIGATION_MS ? navigation : undefined;
}

// The queue

function enqueue(press) {
  const idle = !busy();
  if (navigating()) {
    // The next page would end this one before the new press was sent.
    window.stop();
    queue.push(navigation);
    navigation = undefined;
  }
  queue.push(press);
  press.source.classList.add("htmx-request");
  document.dispatchEvent(new CustomEvent("press-queued", { detail: { idle } }));
  if (idle) drain();
}

async function drain() {
  while (busy()) {
    const { send, source } = queue[0];
    document.dispatchEvent(new CustomEvent("press-sending"));
    const successful = await send(queue[0]);
    queue.shift();
    if (queue.some((later) => later.source === source)) continue;
    source.classList.remove("htmx-request");
    source.dispatchEvent(new CustomEvent("press-done", { bubbles: true, detail: { successful } }));
  }
  if (!navigating()) document.dispatchEvent(new CustomEvent("presses-done"));
}

/** Forget the presses that are waiting, when they could only fail. */
export function abandon() {
  queue.length = Math.min(queue.length, 1);
}

function signatureOf(path, values) {
  const fields = [...values].filter(([name]) => name !== "csrfmiddlewaretoken");
  return JSON.stringify([path, fields.map(([name, value]) => [name, value.name ?? value])]);
}

// Leaving and coming back

window.addEventListener("click", (event) => {
  const link = event.target.closest?.("a[href]:not([target], [download])");
  const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!link || !busy() || elsewhere || event.defaultPrevented) return;
  event.preventDefault();
  document.addEventListener("presses-done", () => location.assign(link.href), { once: true });
});

window.addEventListener("beforeunload", (event) => queue.length > 1 && event.preventDefault());

// Some browsers keep a whole page for Back even though it was sent with no-store.
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// Browsers also put back old ticks and stars, over the ones that the server has just sent.
htmx.onLoad((content) => {
  for (const form of content.querySelectorAll("form[hx-post]")) form.autocomplete = "off";
});

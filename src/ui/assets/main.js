// What the page does at each event. The listeners are on the document, as its elements come and go.

import { holdsDraft, isControl } from "./drafts.js";
import { ask, putAway, send } from "./forms.js";
import { followChanges, refresh } from "./live.js";

const TYPING_PAUSE_MILLIS = 120;
const SELECTABLE = "input[form=selected]:enabled";

let typingTimer = 0;

/** Shows the length of each text that has a count, in characters as the server counts them. */
function showCounts() {
  for (const count of document.querySelectorAll("form .count")) {
    const length = [...(count.closest("form")?.querySelector("textarea")?.value.trim() ?? "")]
      .length;
    count.querySelector("[data-count]")?.replaceChildren(String(length));
    count.classList.toggle("over", length > Number(count.getAttribute("data-advised")));
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form instanceof HTMLFormElement) {
    event.preventDefault();
    void (form.method === "post" ? send(form, event.submitter) : ask(form));
  }
});

document.addEventListener("reset", ({ target: form }) => {
  if (form instanceof HTMLFormElement) {
    putAway(form);
  }
});

document.addEventListener("input", ({ target }) => {
  showCounts();
  if (target instanceof HTMLInputElement && target.hasAttribute("data-select-all")) {
    for (const box of document.querySelectorAll(SELECTABLE)) {
      if (box instanceof HTMLInputElement) {
        box.checked = target.checked;
      }
    }
  }
  const form = isControl(target) ? target.form : null;
  if (form?.hasAttribute("data-as-you-type")) {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => ask(form), TYPING_PAUSE_MILLIS);
  }
});

document.addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target : null;
  target?.closest("[data-dismiss]")?.closest(".toast")?.remove();
  const fold = target?.closest(".fold > summary")?.parentElement;
  if (fold instanceof HTMLDetailsElement && !fold.open) {
    event.preventDefault();
    fold.open = true;
    const first = fold.querySelector("textarea, input[type=text], button[type=reset]");
    if (first instanceof HTMLElement) {
      first.focus();
    }
  }
});

document.addEventListener("keydown", (event) => {
  const form = event.target instanceof Element ? event.target.closest("form") : null;
  const search = document.querySelector("input[type=search]");
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && form) {
    event.preventDefault();
    const primary = form.querySelector("button.primary");
    form.requestSubmit(primary instanceof HTMLElement ? primary : null);
  } else if (event.key === "Escape" && form?.closest(".fold") && !holdsDraft(form)) {
    form.reset();
  } else if (event.key === "/" && !isControl(event.target) && search instanceof HTMLElement) {
    event.preventDefault();
    search.focus();
  }
});

document.addEventListener("refreshed", () => {
  showCounts();
  const boxes = [...document.querySelectorAll(SELECTABLE)];
  const all = document.querySelector("[data-select-all]");
  if (all instanceof HTMLInputElement) {
    all.checked = boxes.length > 0 && boxes.every((box) => box.matches(":checked"));
  }
});

addEventListener("beforeunload", (event) => {
  if (holdsDraft(document.body)) {
    event.preventDefault();
  }
});

addEventListener("popstate", refresh);

void followChanges();

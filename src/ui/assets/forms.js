// Sends forms, and shows what the server answers: a notice, or a problem beside its field.

import { refresh } from "./live.js";

const NOTICE_MILLIS = 5000;
const MAX_NOTICES = 3;

/** @type {WeakSet<HTMLFormElement>} */
const beingSent = new WeakSet();

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [submitter]
 */
function valuesOf(form, submitter) {
  return [...new FormData(form, submitter)].map(([name, value]) => [name, String(value)]);
}

/**
 * Puts a search or a trial into the address, and shows its answer.
 * @param {HTMLFormElement} form
 */
export function ask(form) {
  const address = new URL(form.action);
  address.search = new URLSearchParams(
    valuesOf(form).filter(([, value]) => value !== ""),
  ).toString();
  history.replaceState(null, "", address);
  return refresh();
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
export async function send(form, submitter) {
  if (beingSent.has(form)) {
    return;
  }
  beingSent.add(form);
  const body = new URLSearchParams(valuesOf(form, submitter));
  // What is typed from here on would not be saved, and then be cleared.
  setReadOnly(form, true);
  try {
    const response = await fetch(submitter?.getAttribute("formaction") ?? form.action, {
      method: "POST",
      body,
    });
    const answer = new DOMParser().parseFromString(await response.text(), "text/html");
    const notice = answer.querySelector(".toast");
    if (notice instanceof HTMLElement) {
      await finish(form, notice);
    } else {
      showProblem(
        form,
        answer.querySelector(".problem") ??
          problem(`The server refused this (${response.status}).`),
      );
    }
  } catch {
    showProblem(form, problem("The server does not answer, so this may not have been saved."));
  } finally {
    setReadOnly(form, false);
    beingSent.delete(form);
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {boolean} isReadOnly
 */
function setReadOnly(form, isReadOnly) {
  for (const control of form.querySelectorAll("textarea, input[type=text]")) {
    control.toggleAttribute("readonly", isReadOnly);
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} notice
 */
async function finish(form, notice) {
  form.reset();
  form.closest(".toast")?.remove();
  if (notice.dataset.next) {
    history.pushState(null, "", notice.dataset.next);
    scrollTo(0, 0);
  }
  await refresh();
  const notices = document.getElementById("toasts");
  for (const older of [...(notices?.children ?? [])].slice(0, 1 - MAX_NOTICES)) {
    older.remove();
  }
  notices?.append(notice);
  if (!notice.hasAttribute("data-lasting")) {
    setTimeout(() => notice.remove(), NOTICE_MILLIS);
  }
  // The button that was pressed may be gone, and a keyboard must not be left with nothing.
  if (document.activeElement === document.body) {
    const next = notice.querySelector("form button") ?? document.getElementById("main");
    if (next instanceof HTMLElement) {
      next.focus({ preventScroll: true });
    }
  }
}

/** @param {string} message */
function problem(message) {
  return Object.assign(document.createElement("div"), {
    className: "problem",
    role: "alert",
    textContent: message,
  });
}

/**
 * Tidies up after a form that is being reset.
 * @param {HTMLFormElement} form
 */
export function putAway(form) {
  clearProblem(form);
  const fold = form.closest("details.fold");
  if (fold) {
    fold.removeAttribute("open");
    fold.querySelector("summary")?.focus();
  }
  if (!beingSent.has(form)) {
    // While it was a draft, the form was kept from all updates.
    setTimeout(refresh);
  }
}

/** @param {HTMLFormElement} form */
function clearProblem(form) {
  form.querySelector(".problem")?.remove();
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  }
}

let problemCount = 0;

/**
 * @param {HTMLFormElement} form
 * @param {Element} shown
 */
function showProblem(form, shown) {
  clearProblem(form);
  shown.id = `problem-${++problemCount}`;
  const seen = shown.getAttribute("data-seen");
  if (seen) {
    // Both versions have been shown now, so the next save may go ahead.
    form.querySelector("[name=seen]")?.setAttribute("value", seen);
  }
  const field = form.elements.namedItem(shown.getAttribute("data-field") ?? (seen ? "text" : ""));
  if (!(field instanceof HTMLElement) || field.matches("[type=hidden], [type=checkbox]")) {
    form.append(shown);
    return;
  }
  const label = field.closest("label") ?? field;
  if (label.parentElement?.matches(".columns")) {
    label.parentElement.after(shown);
  } else {
    label.after(shown);
  }
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-describedby", shown.id);
  field.closest("details")?.setAttribute("open", "");
  field.focus();
  shown.scrollIntoView({ block: "nearest" });
}

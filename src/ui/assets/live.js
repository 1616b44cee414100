// Keeps the screen in step with the files, by asking the server for a stamp that changes with them.

import { morph } from "./morph.js";

const POLL_MILLIS = 250;
/** The project's code is not watched, and can make an entry stale. So all is read again this often. */
const REREAD_MILLIS = 5000;
/** Rereading takes at most this share of the time, however large the store is. */
const REREAD_SHARE = 0.05;

let latestRequest = 0;
let requestsUnderWay = 0;
let rereadAt = performance.now() + REREAD_MILLIS;

/** @param {boolean} isOnline */
function showConnection(isOnline) {
  document.getElementById("offline")?.toggleAttribute("hidden", isOnline);
}

/** Fetches the screen at the present address, and shows it. A later call overtakes an earlier one. */
export async function refresh() {
  const request = ++latestRequest;
  const started = performance.now();
  requestsUnderWay++;
  try {
    const response = await fetch(location.href);
    const html = await response.text();
    if (request === latestRequest && response.status !== 401) {
      show(new DOMParser().parseFromString(html, "text/html"));
    }
  } catch {
    showConnection(false);
  } finally {
    requestsUnderWay--;
    const now = performance.now();
    rereadAt = now + Math.max(REREAD_MILLIS, (now - started) / REREAD_SHARE);
  }
}

/** @param {Document} fresh */
function show(fresh) {
  const focused = document.activeElement;
  for (const id of ["main", "tabs"]) {
    const [part, freshPart] = [document.getElementById(id), fresh.getElementById(id)];
    if (part && freshPart) {
      morph(part, freshPart);
    }
  }
  document.title = fresh.title || document.title;
  // An element loses the focus when it is moved.
  if (focused instanceof HTMLElement && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
  document.dispatchEvent(new Event("refreshed"));
}

async function poll() {
  const response = await fetch("changes");
  const stamp = await response.text();
  // A server that was started anew on this port does not know the cookie.
  showConnection(response.status !== 401);
  const isBehind = stamp !== document.getElementById("main")?.dataset.stamp;
  if (response.ok && requestsUnderWay === 0 && (isBehind || performance.now() > rereadAt)) {
    await refresh();
  }
}

export async function followChanges() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
    if (!document.hidden) {
      await poll().catch(() => showConnection(false));
    }
  }
}

// Putting replies and the page's own templates on the screen. All words come from those two.

import { ask, isLoading } from "./backend.js";
import { typeset } from "./typeset.js";

const NOTICEABLE_MS = 250;
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [1000, 10000];

export const templateHtml = (id) => document.getElementById(id).innerHTML;

// Only for HTML from our templates, which escape whatever was typed.
export function show(element, html) {
  element.innerHTML = html;
  typeset(element);
}

export function fill(element, texts) {
  for (const [slot, text] of Object.entries(texts)) {
    element.querySelector(`[data-slot=${slot}]`).textContent = text;
  }
}

const lostNotices = () => document.querySelectorAll(".lost");
let retry;

// Word that Python cannot be reached goes as soon as it can be, even if the student does nothing.
async function askWatching(request, pause = FIRST_RETRY_MS) {
  const reply = await ask(request);
  clearTimeout(retry);
  const askAgain = () => lostNotices().length && askWatching({ name: "link" }, Math.min(2 * pause, LONGEST_RETRY_MS));
  if (reply.status) lostNotices().forEach((notice) => notice.remove());
  else retry = setTimeout(askAgain, pause);
  return reply;
}

const latest = new WeakMap();

/** Empties `status`, and drops the reply that it was waiting for. */
export function clear(status) {
  latest.delete(status);
  status.replaceChildren();
}

/** The reply, or null. `status` says why there is a wait or no reply, and is in view if `isAsked`. */
export async function askShowing(status, request, { isAsked = true } = {}) {
  clear(status);
  latest.set(status, request);
  const say = (html) => {
    if (latest.get(status) !== request) return;
    show(status, html);
    if (isAsked && html) status.scrollIntoView({ block: "nearest" });
  };
  const slow = setTimeout(() => say(templateHtml(isLoading() ? "loading" : "waiting")), NOTICEABLE_MS);
  const reply = await askWatching(request);
  clearTimeout(slow);
  say(reply.status === 200 ? "" : (reply.html ?? templateHtml("lost")));
  return reply.status === 200 && latest.get(status) === request ? reply : null;
}

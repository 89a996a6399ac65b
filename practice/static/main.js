// The one page. Its address holds a link's parameters: code, family, level, trap and conventions.
// A problem's address keeps the family and level that led to it, so each tab has its own "Next".

import { site } from "./backend.js";
import { readLink, showConventions } from "./course.js";
import { showHome } from "./home.js";
import { keepForOffline } from "./keeping.js";
import { closeProblem, showProblem } from "./problem.js";
import { load, recordRepeat, remember } from "./progress.js";
import { askShowing, clear, show, templateHtml } from "./show.js";
import { chosenLevel, nextRequest } from "./steering.js";
import { typeset } from "./typeset.js";

const [home, working, next, pageStatus] = ["#home", "#working", "#next", "#status"].map((id) => document.querySelector(id));
const siteTitle = document.title;
const linkIn = ({ search }) => Object.fromEntries(new URLSearchParams(search));
const addressOf = (link) => `?${new URLSearchParams(Object.entries(link).filter(([, value]) => value !== undefined))}`;
let current = null; // The problem on the screen.
let lastStatus = pageStatus;

function present(reply) {
  closeProblem();
  [home.hidden, working.hidden] = [Boolean(reply), !reply];
  document.querySelector("nav").hidden = !reply;
  current = reply;
  showConventions(reply?.conventions);
  if (reply) showProblem(reply);
  else showHome();
  next.elements.level.value = chosenLevel(linkIn(location));
  const heading = (reply ? working : home).querySelector("h1");
  document.title = reply ? `${heading.textContent} · ${siteTitle}` : siteTitle;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function draw(wanted, status) {
  const request = nextRequest(wanted, current ?? {});
  let reply = await askShowing(status, request);
  // Every mistake can be made at Standard. One problem there does not move "Adapt to me".
  if (reply && wanted.trap && !reply.has_trap && !wanted.isLevelChosen && reply.level !== "standard") {
    const other = await askShowing(status, nextRequest({ ...wanted, level: "standard" }, current ?? {}));
    if (!other || other.has_trap) reply = other;
  }
  if (!reply) return null;
  const isRepeat = load().problems.some(({ code }) => code === reply.code);
  if (isRepeat) recordRepeat(reply.code);
  const notes = {
    repeat: isRepeat,
    "other-level": wanted.isLevelChosen && reply.level !== wanted.level,
    "no-trap": wanted.trap && !reply.has_trap,
  };
  return { ...reply, note: Object.keys(notes).find((id) => notes[id]) };
}

/** Goes where `link` says, or stays and says why not in `status`. `once` is for this draw only. */
async function go(link, status, { once = {}, record = "pushState" } = {}) {
  clear(lastStatus);
  lastStatus = status;
  const { code, level, trap } = link;
  const family = link.family ?? (trap && "");
  let reply = null;
  if (code || family !== undefined) {
    const chosen = chosenLevel(link);
    const wanted = { family, trap, ...once, level: chosen || once.level, isLevelChosen: Boolean(chosen) };
    reply = await (code ? askShowing(status, { name: "problem", code }) : draw(wanted, status));
    if (!reply) return false;
  }
  history[record](null, "", addressOf(reply ? { code: reply.code, family, level } : link));
  if (record === "pushState") clear(document.querySelector("#link-faults"));
  present(reply);
  if (reply?.note) show(pageStatus, templateHtml(reply.note));
  else clear(pageStatus);
  return true;
}

async function openAddress() {
  const link = linkIn(location);
  const reading = readLink(link);
  if (!site) await reading; // A site need not wait for Python: a link cannot change its conventions.
  const { search } = location;
  if (link.level && !link.code && link.family === undefined) remember({ level: chosenLevel(link) });
  const hasGone = await go(link, pageStatus, { record: "replaceState" });
  if (hasGone || location.search !== search) return;
  present(null);
  home.querySelector("#code").value = link.code ?? "";
}

// Someone who came by a code stays with this kind of problem.
function onwards() {
  const { family = current.family, level } = linkIn(location);
  return { family, level };
}

const statusNear = (element) => element.closest("[data-asks]")?.querySelector(".status") ?? pageStatus;

document.addEventListener("click", (event) => {
  const anchor = event.target.closest("a[href^='?']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!("again" in anchor.dataset)) return go(linkIn(anchor), statusNear(anchor));
  const level = "family" in linkIn(location) ? "" : current.level;
  go(onwards(), statusNear(anchor), { once: { ...linkIn(anchor), level } });
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form === next) go(onwards(), statusNear(form));
  if (form.id === "open") go({ code: form.elements.code.value }, statusNear(form));
  if (form.id === "start") go({ family: event.submitter?.value ?? "" }, statusNear(event.submitter ?? form));
});

// A student's own choice of level replaces a link's.
document.addEventListener("change", ({ target }) => {
  if (target.name !== "level") return;
  remember({ level: target.value });
  history.replaceState(null, "", addressOf({ ...linkIn(location), level: undefined }));
});

document.querySelector("#conventions button").addEventListener("click", () => {
  remember({ conventions: {} });
  go({}, pageStatus, { record: "replaceState" });
});

if (site?.scorm) await import("./scorm.js");
else if (site) keepForOffline();
document.querySelector("#not-started")?.remove();
addEventListener("popstate", openAddress);
typeset(document.body);
openAddress();

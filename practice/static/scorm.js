// In a SCORM 1.2 package, the LMS keeps the progress and is told the score.
// Nothing is kept in the browser, which the next student may use.

import { site } from "./backend.js";
import { attemptAt, changes, isClean, load, useStore } from "./progress.js";
import { fill, templateHtml } from "./show.js";
import { idOf, pack, unpack } from "./suspend_data.js";

const SAVE_EVERY_MS = 5000; // An LMS may hold up the page while it saves, so typing alone waits.
const { count, groups } = site.scorm;
const box = document.querySelector("#credit");
const stock = new Map(site.stock.map((problem) => [idOf(problem.code), problem]));
const outcomeNote = document.querySelector("#credit-outcome");
const started = Date.now();

function apiAbove(frame) {
  try {
    if (frame.API) return frame.API;
  } catch {
    // This frame is another host's, but one above it may be ours.
  }
  return frame && frame.parent !== frame ? apiAbove(frame.parent) : null;
}

const api = apiAbove(window) ?? apiAbove(top.opener);
const isYes = (result) => String(result) === "true";
const isConnected = Boolean(api) && isYes(api.LMSInitialize(""));
const get = (name) => (isConnected ? String(api.LMSGetValue(`cmi.${name}`) ?? "") : "");
const set = (name, value) => isYes(api.LMSSetValue(`cmi.${name}`, String(value)));
const counts = isConnected && get("core.credit") !== "no-credit";

let record = unpack(get("suspend_data"), stock);
let score = Number(get("core.score.raw")) || 0;
let [isUnsaved, savedTries] = [false, ""];

const earnedIn = (families) => Math.min(count, families.flatMap((family) => record.earned[family] ?? []).length);
const triesOf = (problems) => JSON.stringify(problems.map(({ first }) => first).filter((first) => Object.keys(first).length));

// Only the package's own problems count: a code from a sheet may have a printed solution.
function addCredit(problems) {
  for (const { code, family } of problems.filter(isClean)) {
    const [id, ids] = [idOf(code), record.earned[family] ?? []];
    const families = Object.values(groups).find((group) => group.includes(family));
    if (stock.has(id) && !ids.includes(id) && earnedIn(families) < count) record.earned[family] = [...ids, id];
  }
}

const isMissed = ({ first }) => Object.values(first).includes(false);

// Nobody is shut out of the credit: when no problem is left to try, the missed ones start afresh.
function reopenIfSpent(problems) {
  const spent = new Set(problems.filter((one) => isClean(one) || isMissed(one)).map(({ code }) => code));
  const open = document.querySelector("#problem")?.dataset.code;
  for (const families of Object.values(groups)) {
    const isIn = ({ family }) => families.includes(family);
    const isLeft = ({ code }) => !spent.has(code) && !Object.values(record.earned).flat().includes(idOf(code));
    if (earnedIn(families) === count || site.stock.filter(isIn).some(isLeft)) continue;
    record.progress.problems = record.progress.problems.filter((one) => !isIn(one) || !isMissed(one) || one.code === open);
  }
}

// Said beside "Next problem", since the score at the top is out of sight by then.
function showOutcome() {
  const { code, family } = document.querySelector("#problem")?.dataset ?? {};
  if (!code) return;
  const attempt = attemptAt({ code });
  const isEarned = record.earned[family]?.includes(idOf(code));
  const outcome = !stock.has(idOf(code)) ? "foreign" : isEarned ? "earned" : isMissed(attempt) ? "missed" : "spare";
  const isKnown = counts && (outcome !== "spare" || (attempt.parts && isClean(attempt)));
  const html = isKnown ? templateHtml(`credit-${outcome}`).replace("{score}", score) : "";
  if (outcomeNote.innerHTML !== html) outcomeNote.innerHTML = html;
}

function showCredit() {
  const rows = [...box.querySelectorAll("[data-group]")];
  let done = 0;
  for (const row of rows) {
    const earned = earnedIn(groups[row.dataset.group]);
    fill(row, { earned });
    done += earned;
  }
  score = Math.max(score, Math.floor((100 * done) / (count * rows.length)));
  fill(box, { score, done });
  box.querySelector("progress").value = score;
}

function save() {
  if (!counts || !isUnsaved) return;
  const results = [
    set("suspend_data", pack({ ...record, progress: load() }, stock)),
    set("core.score.min", 0),
    set("core.score.max", 100),
    set("core.score.raw", score),
    set("core.lesson_status", score >= 100 ? "completed" : "incomplete"),
    set("core.exit", "suspend"),
    set("core.session_time", new Date(Date.now() - started).toISOString().slice(11, 19)),
    isYes(api.LMSCommit("")),
  ];
  isUnsaved = results.includes(false);
  box.querySelector("#not-saved").hidden = !isUnsaved;
}

function changed() {
  const { problems } = load();
  addCredit(problems);
  if (record.progress) reopenIfSpent(problems);
  showCredit();
  showOutcome();
  isUnsaved = true;
  if (savedTries !== (savedTries = triesOf(problems))) setTimeout(save);
}

// The same student's other tabs keep up, so that an old one cannot save a lower score.
const student = get("core.student_id");
const tabs = counts && student ? new BroadcastChannel(`boostdrill ${location.pathname} ${student}`) : null;
tabs?.addEventListener("message", ({ data }) => {
  [record, score, isUnsaved] = [data.record, Math.max(score, data.score), true];
  showCredit();
  changes.dispatchEvent(new Event("elsewhere"));
});

useStore({ load: () => structuredClone(record.progress), save: (progress) => (record.progress = progress) });
changes.addEventListener("saved", () => {
  changed();
  tabs?.postMessage({ record, score });
});
setInterval(save, SAVE_EVERY_MS);
document.addEventListener("visibilitychange", save);
addEventListener("pagehide", () => {
  isUnsaved = true; // For the time spent.
  save();
  if (isConnected) api.LMSFinish("");
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

document.querySelector("#next").before(outcomeNote);
new MutationObserver(showOutcome).observe(document.querySelector("#problem-holder"), { childList: true });
document.querySelector("#kept").hidden = true;
box.querySelector("#not-connected").hidden = isConnected;
box.querySelector("#not-counted").hidden = counts || !isConnected;
changed();

const last = load().problems.at(-1);
if (last?.parts.some((part) => !(part in last.first)) && !new URLSearchParams(location.search).has("code")) {
  history.replaceState(null, "", `?code=${last.code}`);
}

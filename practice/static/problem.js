// A problem's page. The server reads and marks; this only asks, shows and remembers.

import { startPlayground } from "./playground.js";
import { load, recordMark, recordReveal, recordTyped } from "./progress.js";
import { familiesIn, goToNext } from "./steering.js";
import { typeset } from "./typeset.js";

const PAUSE_IN_TYPING_MS = 200;
const PATIENCE_MS = 15000;

const article = document.querySelector("#problem");
const forms = [...article.querySelectorAll(".part")];
const problem = { ...article.dataset, parts: forms.map((form) => form.dataset.part) };
const templateHtml = (id) => document.getElementById(id).innerHTML;

// Always gives something to show: the reply, a refusal, or word that the server is gone.
async function ask(path, answers) {
  try {
    const response = await fetch(`/p/${problem.code}/${path}`, {
      headers: { accept: "application/json" },
      signal: AbortSignal.timeout(PATIENCE_MS),
      ...(answers && { method: "POST", body: JSON.stringify(answers) }),
    });
    return { ...(await response.json()), ok: response.ok };
  } catch {
    return { html: templateHtml("offline"), ok: false };
  }
}

// Only for HTML from the server's templates, which escape whatever was typed.
function show(element, html) {
  element.innerHTML = html;
  typeset(element);
}

const entries = (form) => new FormData(form).getAll("answer");
const answerOf = (form) => entries(form).join(", ");
const byPart = (some, read) => Object.fromEntries(some.map((form) => [form.dataset.part, read(form)]));

function setVerdict(form, verdict, html) {
  form.dataset.verdict = verdict;
  form.querySelector("[type=text]")?.setAttribute("aria-invalid", ["wrong", "partial", "invalid"].includes(verdict));
  show(form.querySelector(".result"), html);
  const isFinished = forms.every(({ dataset }) => dataset.verdict === "correct");
  show(article.querySelector("#finished"), isFinished ? templateHtml("all-correct") : "");
}

async function showReading(form) {
  const typed = answerOf(form);
  const { html } = await ask(`read/${form.dataset.part}`, byPart([form], answerOf));
  if (typed === answerOf(form)) show(form.querySelector(".reading"), html);
}

async function check(form) {
  const typed = answerOf(form);
  setVerdict(form, "", ""); // So that the same verdict twice is announced twice.
  const mark = await ask(`check/${form.dataset.part}`, byPart(forms, answerOf));
  if (mark.ok) recordMark(problem, form.dataset.part, mark);
  if (typed === answerOf(form)) setVerdict(form, mark.verdict ?? "", mark.html);
}

async function addHint(form, button) {
  const hints = form.querySelector(".hints");
  const number = hints.children.length + 1;
  const reply = await ask(`hint/${form.dataset.part}/${number}`);
  if (!reply.ok) return setVerdict(form, "", reply.html);
  if (hints.children.length >= number) return; // A double click.
  hints.insertAdjacentHTML("beforeend", reply.html);
  typeset(hints.lastElementChild);
  hints.lastElementChild.focus();
  button.disabled = reply.is_last;
}

async function reveal(button) {
  const reply = await ask("solution");
  show(article.querySelector("#reveal-fault"), reply.ok ? "" : reply.html);
  if (!reply.ok) return;
  recordReveal(problem);
  const section = article.querySelector("#solution");
  section.hidden = false;
  button.parentElement.hidden = true;
  show(section, reply.html);
  section.querySelectorAll(".playground").forEach(startPlayground);
  section.querySelector("h2").focus({ preventScroll: true });
  section.scrollIntoView();
}

function keepNoneAlone(form, ticked) {
  for (const box of form.querySelectorAll("[type=checkbox]")) {
    if (box !== ticked && ("alone" in box.dataset || "alone" in ticked.dataset)) box.checked = false;
  }
}

function setUp(form, saved) {
  const field = form.querySelector("[type=text]");
  let pause;
  if (field && saved.length) field.value = saved[0];
  if (field?.value) showReading(form);
  for (const box of form.querySelectorAll(".option input")) box.checked = saved.includes(box.value);

  form.addEventListener("input", ({ target }) => {
    keepNoneAlone(form, target);
    setVerdict(form, "", "");
    // These followed from the answer that has just changed.
    for (const later of forms.slice(forms.indexOf(form) + 1)) {
      if (later.dataset.verdict === "follow-through") setVerdict(later, "", "");
    }
    clearTimeout(pause);
    pause = setTimeout(() => {
      recordTyped(problem, byPart(forms, entries));
      if (field) showReading(form);
    }, PAUSE_IN_TYPING_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check(form);
  });
  const hintButton = form.querySelector("[data-hint]");
  hintButton?.addEventListener("click", () => addHint(form, hintButton));
}

const progress = load();
const saved = progress.problems.find(({ code }) => code === problem.code)?.typed ?? {};
typeset(article);
for (const form of forms) setUp(form, saved[form.dataset.part] ?? []);
article.querySelector("#reveal").addEventListener("click", ({ currentTarget }) => reveal(currentTarget));

// Someone who came by a code or a link stays with this kind of problem, at this level.
const next = article.querySelector("#next");
const inScope = familiesIn(JSON.parse(next.dataset.topics), progress.scope);
const isChosen = progress.scope !== null && inScope.includes(problem.family);
next.elements.level.value = isChosen ? progress.level : problem.level;
next.addEventListener("submit", (event) => {
  event.preventDefault();
  goToNext(next, isChosen ? progress.scope : problem.family);
});

// The data stay in view beside the parts, unless they are taller than the window.
const stem = article.querySelector(".stem");
new ResizeObserver(() => stem.style.setProperty("--height", `${stem.offsetHeight}px`)).observe(stem);

// One part of a problem: its answer, how that is read, its verdict and its hints.

import { ask } from "./backend.js";
import { attemptAt, recordHint, recordMark, recordTyped } from "./progress.js";
import { askShowing, clear, show, templateHtml } from "./show.js";
import { typeset } from "./typeset.js";

const PAUSE_IN_TYPING_MS = 200;
const answersOf = (parts) => Object.fromEntries(parts.map(({ name, answer }) => [name, answer]));

export class Part {
  #pause;
  #basis = null; // The answers so far, when this part was marked. Null if it has no verdict.

  /** `parts` are all the problem's parts. The form sends "verdict" events. */
  constructor(form, problem, parts) {
    Object.assign(this, { form, problem, parts, name: form.dataset.part });
    const find = (selector) => form.querySelector(selector);
    [this.field, this.result, this.hints, this.hintButton] = ["[type=text]", ".result", ".hints", "[data-hint]"].map(find);
    form.addEventListener("input", ({ target }) => this.#edited(target));
    form.addEventListener("submit", () => this.#check());
    this.hintButton?.addEventListener("click", () => this.#addHint(true));
  }

  get entries() {
    return new FormData(this.form).getAll("answer");
  }

  get answer() {
    return this.entries.join(", ");
  }

  get #later() {
    return this.parts.slice(this.parts.indexOf(this) + 1);
  }

  get #answersSoFar() {
    return JSON.stringify(answersOf(this.parts.slice(0, this.parts.indexOf(this) + 1)));
  }

  get #isStale() {
    const standsAlone = ["correct", "invalid", "blank"].includes(this.form.dataset.verdict);
    return !standsAlone && this.#basis !== null && this.#basis !== this.#answersSoFar;
  }

  restoreAnswer({ typed: { [this.name]: entries = [] } }) {
    if (entries.join(", ") === this.answer) return;
    if (this.field) this.field.value = entries[0] ?? "";
    for (const box of this.form.querySelectorAll(".option input")) box.checked = entries.includes(box.value);
    this.#unmark();
    this.#showReading();
  }

  // Verdicts and hints are asked for again, so that progress holds no answer and stays small.
  async restoreFeedback({ checked, hints }) {
    if (checked[this.name] === this.answer && (this.#basis === null || this.#isStale)) this.#mark(false);
    while (this.hints.children.length < hints[this.name] && (await this.#addHint(false)));
  }

  #request(name, more) {
    return { name, code: this.problem.code, part: this.name, ...more };
  }

  #edited(target) {
    for (const box of this.form.querySelectorAll("[type=checkbox]")) {
      if (box !== target && ("alone" in box.dataset || "alone" in target.dataset)) box.checked = false;
    }
    recordTyped(this.problem, this.name, this.entries);
    this.#unmark();
    for (const part of this.#later.filter((part) => part.#isStale)) {
      clear(part.result);
      part.#setVerdict("", templateHtml("stale"));
    }
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.#showReading(), PAUSE_IN_TYPING_MS);
  }

  async #showReading() {
    if (!this.field) return;
    const [typed, reading] = [this.answer, this.form.querySelector(".reading")];
    const reply = await ask(this.#request("read", { answers: answersOf([this]) }));
    if (typed !== this.answer) return;
    const wasInView = this.result.getBoundingClientRect().bottom <= innerHeight;
    show(reading, reply.status === 200 ? reply.html : "");
    // The reading may come after the verdict, and push it down.
    if (wasInView && this.form.contains(document.activeElement)) this.#bringIntoView();
  }

  #bringIntoView() {
    if (this.result.firstChild) this.result.scrollIntoView({ block: "nearest" });
  }

  #unmark() {
    this.#basis = null;
    clear(this.result);
    this.#setVerdict("", "");
  }

  #setVerdict(verdict, html) {
    this.form.dataset.verdict = verdict;
    this.field?.setAttribute("aria-invalid", ["wrong", "partial", "invalid"].includes(verdict));
    show(this.result, html);
    this.form.dispatchEvent(new Event("verdict", { bubbles: true }));
  }

  async #mark(isAsked) {
    this.#setVerdict("", ""); // So that the same verdict twice is announced twice.
    this.#basis = this.#answersSoFar;
    const answers = answersOf(this.parts);
    const mark = await askShowing(this.result, this.#request("check", { answers }), { isAsked });
    if (this.result.querySelector(".lost")) this.#basis = null;
    if (!mark) return false;
    this.#setVerdict(mark.verdict, mark.html);
    // Showing a verdict again is not another try.
    const isTry = isAsked || attemptAt(this.problem).checked[this.name] !== answers[this.name];
    if (isTry) recordMark(this.problem, this.name, answers[this.name], mark);
    return true;
  }

  async #check() {
    if (!(await this.#mark(true))) return;
    this.#bringIntoView();
    for (const part of this.#later) if (part.#isStale || part.result.querySelector(".stale")) part.#mark(false);
  }

  async #addHint(isAsked) {
    const number = this.hints.children.length + 1;
    const reply = await askShowing(this.form.querySelector(".status"), this.#request("hint", { number }), { isAsked });
    if (!reply) return false;
    this.hints.insertAdjacentHTML("beforeend", reply.html);
    typeset(this.hints.lastElementChild);
    if (isAsked) {
      recordHint(this.problem, this.name, number);
      this.hints.lastElementChild.focus();
    }
    this.hintButton.disabled = reply.is_last;
    return true;
  }
}

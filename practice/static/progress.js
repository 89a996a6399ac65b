// What the student has done. It is kept in this browser, unless `useStore` gives it another place.

const MOST_PROBLEMS = 1000;
const RECENT = 5;
export const TIMES_TO_AVOID = 2;

// Sites in different folders of one host belong to different courses.
const KEY = `boostdrill-progress-1${new URL(".", location).pathname.slice(0, -1)}`;
let store = {
  load: () => JSON.parse(localStorage.getItem(KEY)),
  save: (progress) => localStorage.setItem(KEY, JSON.stringify(progress)),
};
let unsaved = null; // Where storage is blocked or full, progress lasts as long as the page.

/** `load()` gives what `save(progress)` was given, or null. */
export const useStore = (other) => (store = other);

/** Announces "saved" after a change in this tab, and "elsewhere" after one in another. */
export const changes = new EventTarget();
addEventListener("storage", ({ key }) => (key ?? KEY) === KEY && changes.dispatchEvent(new Event("elsewhere")));

const blank = () => ({ ticked: [], level: "", conventions: {}, problems: [], mistakes: [] });
// By part: `first` is whether the first try was right, `checked` the answer that has a verdict showing.
const blankAttempt = () => ({ first: {}, typed: {}, checked: {}, hints: {}, met: [], close: [], isRevealed: false });

export function load() {
  try {
    const kept = unsaved ?? store.load();
    const isSound = kept.problems.every((p) => p.first && p.parts) && kept.mistakes.every((m) => m.name);
    const problems = kept.problems.map((attempt) => ({ ...blankAttempt(), ...attempt }));
    return isSound ? { ...blank(), ...kept, problems } : blank();
  } catch {
    return blank();
  }
}

// Reads afresh each time, so that two tabs do not undo each other.
export function update(change) {
  const progress = load();
  change(progress);
  progress.problems = progress.problems.slice(-MOST_PROBLEMS);
  try {
    store.save(progress);
    unsaved = null;
  } catch {
    unsaved = progress;
  }
  changes.dispatchEvent(new Event("saved"));
}

export const remember = (choices) => update((progress) => Object.assign(progress, choices));
export const forget = () => remember({ ...blank(), conventions: load().conventions });
export const attemptAt = (problem) => load().problems.find(({ code }) => code === problem.code) ?? blankAttempt();

function updateAttempt(problem, change) {
  update((progress) => {
    let attempt = progress.problems.find(({ code }) => code === problem.code);
    if (!attempt) progress.problems.push((attempt = { ...problem, ...blankAttempt() }));
    change(attempt, progress);
  });
}

export function recordTyped(problem, part, entries) {
  updateAttempt(problem, (attempt) => {
    attempt.typed[part] = entries;
    delete attempt.checked[part];
  });
}

export function recordHint(problem, part, number) {
  updateAttempt(problem, ({ hints }) => (hints[part] = Math.max(hints[part] ?? 0, number)));
}

// Parts that were not tried before the solution was opened count as missed.
export function recordReveal(problem) {
  updateAttempt(problem, (attempt) => {
    attempt.isRevealed = true;
    for (const part of problem.parts) attempt.first[part] ??= false;
  });
}

// For a problem that must come round again: the page is empty, but the first tries still count.
export function recordRepeat(code) {
  update(({ problems }) => {
    const [attempt] = problems.splice(problems.findIndex((one) => one.code === code), 1);
    problems.push({ ...attempt, typed: {}, checked: {}, hints: {}, isRevealed: false });
  });
}

export function recordMark(problem, part, answer, mark) {
  if (mark.verdict === "blank") return;
  updateAttempt(problem, (attempt, { mistakes }) => {
    attempt.checked[part] = answer;
    if (mark.mistake) recordMistake(attempt, mistakes, mark);
    if (mark.verdict === "invalid" || part in attempt.first) return;
    if (mark.verdict === "imprecise" && !attempt.close.includes(part)) {
      attempt.close.push(part); // The first near miss is free.
      return;
    }
    attempt.first[part] = mark.verdict === "correct" || mark.verdict === "follow-through";
    for (const mistake of mistakes) {
      // No problem is built round a slip such as a lost sign, so any clean one counts against it.
      const isAvoided = mistake.isTrap ? mark.avoided.includes(mistake.name) : isClean(attempt);
      if (isAvoided && mistake.owed && !attempt.met.some(({ name }) => name === mistake.name)) {
        attempt.met.push({ name: mistake.name, made: false });
        mistake.owed -= 1;
      }
    }
  });
}

function recordMistake(attempt, mistakes, { mistake: name, is_trap: isTrap }) {
  if (attempt.met.some((met) => met.name === name && met.made)) return;
  attempt.met.push({ name, made: true });
  if (!mistakes.some((known) => known.name === name)) mistakes.push({ name, count: 0 });
  const mistake = mistakes.find((known) => known.name === name);
  const { family, level } = attempt;
  Object.assign(mistake, { family, level, isTrap, owed: TIMES_TO_AVOID, count: mistake.count + 1 });
}

export const isClean = (attempt) => attempt.parts.every((part) => attempt.first[part]);

export function attemptsAt(progress, families) {
  return progress.problems.filter(
    ({ family, first }) => families.includes(family) && Object.keys(first).length,
  );
}

// The share of all parts that were right at the first try, lately; null with nothing to go on.
export function recentShare(attempts) {
  const results = attempts.slice(-RECENT).flatMap(({ parts, first }) => parts.map((part) => first[part]));
  return results.length ? results.filter(Boolean).length / results.length : null;
}

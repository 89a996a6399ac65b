// What the student has done, kept in this browser alone.

const KEY = "boostdrill-progress-1";
const MOST_PROBLEMS = 1000;
const RECENT = 5;
const TIMES_TO_AVOID = 2;

const blank = () => ({ scope: null, level: "", problems: [], mistakes: [] });
let unsaved = null; // Where storage is blocked or full, progress lasts as long as the page.

export function load() {
  try {
    const kept = unsaved ?? JSON.parse(localStorage.getItem(KEY));
    const isSound =
      kept.problems.every((p) => p.first && p.typed && p.met) && kept.mistakes.every((m) => m.name);
    return isSound ? kept : blank();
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
    localStorage.setItem(KEY, JSON.stringify(progress));
  } catch {
    unsaved = progress;
  }
}

export function forget() {
  update((progress) => Object.assign(progress, blank()));
}

function updateAttempt(problem, change) {
  update((progress) => {
    let attempt = progress.problems.find(({ code }) => code === problem.code);
    if (!attempt) {
      attempt = { ...problem, first: {}, typed: {}, met: [], close: [] };
      progress.problems.push(attempt);
    }
    change(attempt, progress);
  });
}

export function recordTyped(problem, typed) {
  updateAttempt(problem, (attempt) => (attempt.typed = typed));
}

// Parts that were not tried before the solution was opened count as missed.
export function recordReveal(problem) {
  updateAttempt(problem, (attempt) => {
    for (const part of problem.parts) attempt.first[part] ??= false;
  });
}

export function recordMark(problem, part, mark) {
  if (mark.verdict === "invalid" || mark.verdict === "blank") return;
  updateAttempt(problem, (attempt, { mistakes }) => {
    if (mark.mistake) recordMistake(attempt, mistakes, mark);
    if (part in attempt.first) return;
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

// The share of parts that were right at the first try, lately; null with nothing to go on.
export function recentShare(attempts) {
  const results = attempts.slice(-RECENT).flatMap(({ first }) => Object.values(first));
  return results.length ? results.filter(Boolean).length / results.length : null;
}

// Which problem comes next.

import { conventions, familiesIn, levels } from "./course.js";
import { attemptsAt, isClean, load, recentShare } from "./progress.js";

const CHANCE_OF_A_TRAP = 0.6;
const LEAST_WEIGHT = 0.15;
const WEIGHT_IF_UNTRIED = 0.7;
const MOST_SEEN = 150; // So many of the longest codes fit in a request.

function weightedPick(items, weigh) {
  const weights = items.map(weigh);
  let rest = Math.random() * weights.reduce((sum, weight) => sum + weight);
  return items.find((_, at) => (rest -= weights[at]) < 0) ?? items.at(-1);
}

function isPoor({ first }) {
  const tried = Object.values(first);
  return tried.filter(Boolean).length < tried.length / 2;
}

// Up after two clean problems in a row, down after two poor ones. A problem at another level, as
// from a code, counts only where it tells: clean though harder, or poor though easier.
function fittingLevel(attempts) {
  let [fitting, run] = [0, []];
  for (const attempt of attempts) {
    const [at, step] = [levels.indexOf(attempt.level), isClean(attempt) ? 1 : isPoor(attempt) ? -1 : 0];
    if (at !== fitting && step * (at - fitting) <= 0) continue;
    run = step && run[0]?.step === step ? [...run, { at, step }] : [{ at, step }];
    if (run.length < 2) continue;
    const from = step > 0 ? Math.min(run[0].at, at) : fitting;
    [fitting, run] = [levels[from + step] ? from + step : from, []];
  }
  return levels[fitting];
}

function chooseFamily(progress, families, last) {
  const open = progress.mistakes.filter((m) => m.owed && m.isTrap && families.includes(m.family));
  if (open.length && Math.random() < CHANCE_OF_A_TRAP) {
    const { family, name } = weightedPick(open, (m) => m.owed);
    return { family, trap: name };
  }
  const weakness = (family) => {
    const share = recentShare(attemptsAt(progress, [family]));
    return share === null ? WEIGHT_IF_UNTRIED : LEAST_WEIGHT + 1 - share;
  };
  const others = families.filter((family) => family !== last);
  return { family: weightedPick(others.length ? others : families, weakness), trap: "" };
}

/** The level that a link sets, or else the student's own choice. "" is "Adapt to me". */
export const chosenLevel = (link) => [link.level, load().level].find((level) => levels.includes(level)) ?? "";

/** The `new` request for a scope, a level and perhaps a trap, after the problem `last`. */
export function nextRequest({ family: scope, level, trap }, last = {}) {
  const [progress, families] = [load(), familiesIn(scope)];
  const choice = trap ? { family: families.join(), trap } : chooseFamily(progress, families, last.family);
  const drawnFrom = choice.family.split(",");
  level ||= fittingLevel(attemptsAt(progress, drawnFrom));
  const had = [...progress.problems, last].filter((one) => drawnFrom.includes(one.family));
  const seen = had.map(({ code }) => code).slice(-MOST_SEEN);
  return { name: "new", parameters: { ...conventions(), ...choice, level }, seen };
}

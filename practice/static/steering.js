// Which problem comes next.

import { attemptsAt, isClean, load, recentShare, update } from "./progress.js";

const LEVELS = ["easy", "standard", "hard"];
const CHANCE_OF_A_TRAP = 0.6;
const LEAST_WEIGHT = 0.15;
const WEIGHT_IF_UNTRIED = 0.7;

// A scope is a family, a topic, or "" for everything.
export function familiesIn(topics, scope) {
  const all = Object.values(topics).flat();
  return scope ? (topics[scope] ?? all.filter((family) => family === scope)) : all;
}

function weightedPick(items, weigh) {
  const weights = items.map(weigh);
  let rest = Math.random() * weights.reduce((sum, weight) => sum + weight);
  return items.find((_, at) => (rest -= weights[at]) < 0) ?? items.at(-1);
}

// Up after two clean problems at a level, down after two poor ones.
function fittingLevel(attempts) {
  if (!attempts.length) return LEVELS[0];
  const { level } = attempts.at(-1);
  const lastTwo = attempts.slice(-2).filter((attempt) => attempt.level === level);
  if (lastTwo.length < 2) return level;
  const step = lastTwo.every(isClean) ? 1 : recentShare(lastTwo) < 0.5 ? -1 : 0;
  return LEVELS[LEVELS.indexOf(level) + step] ?? level;
}

export function chooseNext(progress, families) {
  const open = progress.mistakes.filter((m) => m.owed && m.isTrap && families.includes(m.family));
  const trap = open.length && Math.random() < CHANCE_OF_A_TRAP && weightedPick(open, (m) => m.owed);
  const weakness = (family) => {
    const share = recentShare(attemptsAt(progress, [family]));
    return share === null ? WEIGHT_IF_UNTRIED : LEAST_WEIGHT + 1 - share;
  };
  const family = trap ? trap.family : weightedPick(families, weakness);
  const level = progress.level || fittingLevel(attemptsAt(progress, [family]));
  return { family, level, trap: trap ? trap.name : "" };
}

// The form's other fields are the course's conventions, which every next problem keeps.
export function addressFor(form, choice) {
  return `/new?${new URLSearchParams({ ...Object.fromEntries(new FormData(form)), ...choice })}`;
}

export function goToNext(form, scope) {
  update((progress) => Object.assign(progress, { scope, level: form.elements.level.value }));
  const families = familiesIn(JSON.parse(form.dataset.topics), scope);
  location.assign(addressFor(form, chooseNext(load(), families)));
}

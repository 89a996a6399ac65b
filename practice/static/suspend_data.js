// A student's record in the 4,096 characters that SCORM 1.2 keeps between visits.
// The credit always fits. Then come the last problem's answers, mistakes, and earlier first tries.

const MOST_BYTES = 3072; // As base 64, which no LMS alters.
const MOST_FOR_ANSWERS = 900;
const MOST_MISTAKES = 16;
const ID_LENGTH = 6;

/** A short name for a code, which stays the same in a rebuilt package. */
export function idOf(code) {
  const hash = [...code].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 16777619), 2166136261);
  return (hash >>> 1).toString(36).padStart(ID_LENGTH, "0");
}

const bytesOf = (value) => new TextEncoder().encode(JSON.stringify(value));
const firstTries = ({ parts, first, close }) =>
  parts.map((part) => (part in first ? Number(first[part]) : close.includes(part) ? "c" : "-")).join("");

/** `earned` has, by family, the ids of the problems that count. Only the `stock` is recorded. */
export function pack({ earned, progress: { level, ticked, problems, mistakes } }, stock) {
  const stocked = problems.filter(({ code }) => stock.has(idOf(code)));
  const { code, family, level: _, parts, first, close, ...answers } = stocked.at(-1) ?? {};
  const record = {
    earned: Object.fromEntries(Object.entries(earned).map(([name, ids]) => [name, ids.join("")])),
    level,
    ticked,
    answers: bytesOf(answers).length <= MOST_FOR_ANSWERS ? answers : {},
    mistakes: mistakes
      .toSorted((a, b) => a.owed - b.owed || a.count - b.count)
      .slice(-MOST_MISTAKES)
      .map(({ name, family, count, owed, isTrap }) => [name, family, count, owed, Number(isTrap)]),
    tries: stocked.map((attempt) => idOf(attempt.code) + firstTries(attempt)),
  };
  for (let over; (over = bytesOf(record).length - MOST_BYTES) > 0; ) {
    if (record.tries.length > 20) record.tries.splice(0, Math.min(Math.ceil(over / 25), record.tries.length - 20));
    else if (record.mistakes.length) record.mistakes.shift();
    else if (record.answers.typed) record.answers = {};
    else if (!record.tries.shift()) break;
  }
  return btoa(String.fromCharCode(...bytesOf(record)));
}

function attemptOf(text, stock) {
  const problem = stock.get(text.slice(0, ID_LENGTH));
  if (!problem) return null; // It was in an earlier package.
  const { code, family, level, parts } = problem;
  const marked = (signs) => parts.filter((_, at) => signs.includes(text[ID_LENGTH + at]));
  const first = Object.fromEntries(marked("01").map((part) => [part, marked("1").includes(part)]));
  return { code, family, level, parts, first, close: marked("c") };
}

export function unpack(text, stock) {
  try {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const { earned, answers, mistakes, tries, ...choices } = JSON.parse(new TextDecoder().decode(bytes));
    const problems = tries.map((one) => attemptOf(one, stock));
    Object.assign(problems.at(-1) ?? {}, answers);
    const idsIn = (joined) => joined.match(RegExp(`.{${ID_LENGTH}}`, "g"));
    return {
      earned: Object.fromEntries(Object.entries(earned).map(([name, ids]) => [name, idsIn(ids)])),
      progress: {
        ...choices,
        problems: problems.filter(Boolean),
        mistakes: mistakes.map(([name, family, count, owed, isTrap]) => ({ name, family, count, owed, isTrap })),
      },
    };
  } catch {
    return { earned: {}, progress: null }; // A first visit.
  }
}

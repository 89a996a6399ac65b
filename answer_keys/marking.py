"""Mark one answer: read it, compare it with the key, and name the mistake that explains it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations, zip_longest
from typing import Any, NamedTuple

from boostdrill.answer_keys.errors import InputError, Unreadable, unknown
from boostdrill.answer_keys.parts import Kind, Mistake, Part, Value, entries
from boostdrill.answer_keys.policy import Number, Verdict, judge
from boostdrill.answer_keys.rationals import ZERO, Mat, Q, Vec
from boostdrill.answer_keys.reading import Reading, read_answer, read_key

SLIPS = ("sign-slip", "factor-of-two", "swapped-entries")
"""Recognised in every family, after its own mistakes."""

_WORST_FIRST = (Verdict.WRONG, Verdict.IMPRECISE, Verdict.CORRECT)


class Mark(NamedTuple):
    verdict: Verdict
    reading: Reading | None = None
    diagnosis: Mistake | None = None
    reason: str | None = None
    """Why the answer is invalid."""
    points: float = 0

    @property
    def value(self) -> Value | None:
        return self.reading.value if self.reading else None

    @property
    def read_as(self) -> str | None:
        return self.reading.text if self.reading else None

    @property
    def mistake(self) -> str | None:
        return self.diagnosis.name if self.diagnosis else None


def compare(reading: Reading, key: Value) -> Verdict:
    """Correct, imprecise or wrong. Of several entries, the worst decides."""
    if reading.value == key:
        return Verdict.CORRECT
    if not reading.numbers:
        return Verdict.WRONG
    pairs = zip_longest(reading.numbers, entries(key))
    verdicts = {
        judge(typed or Number(ZERO), ZERO if wanted is None else wanted) for typed, wanted in pairs
    }
    return next(verdict for verdict in _WORST_FIRST if verdict in verdicts)


def mark(part: Part, typed: str, read: Callable[[Part, str], Reading] = read_answer) -> Mark:
    try:
        reading = read(part, typed)
    except Unreadable as error:
        return Mark(Verdict.INVALID, reason=str(error))
    verdict = Verdict.CORRECT if reading.value in part.tied else compare(reading, part.answer)
    if verdict is Verdict.CORRECT:
        return Mark(verdict, reading, points=part.points)
    # A few right digits are better explained by rounding than by a mistake that shares them.
    diagnosis = diagnose(reading, part.mistakes, roughly=verdict is Verdict.WRONG)
    if diagnosis is None and verdict is Verdict.WRONG:
        diagnosis = diagnose(reading, slips(part.answer))
    return Mark(verdict, reading, diagnosis)


def diagnose(
    reading: Reading, mistakes: Sequence[Mistake], *, roughly: bool = True
) -> Mistake | None:
    """The one mistake that explains the answer best: exactly, rounded, or roughly."""
    exact = [mistake for mistake in mistakes if mistake.value == reading.value]
    # Only a literal or a decimal can stand for a value that it does not equal.
    may_be_rounded = any(n.last_digit is not None or n.has_decimals for n in reading.numbers)
    near = mistakes if may_be_rounded and not exact else ()
    judged = [(mistake, compare(reading, mistake.value)) for mistake in near]
    rounded = [mistake for mistake, verdict in judged if verdict is Verdict.CORRECT]
    rough = [mistake for mistake, verdict in judged if roughly and verdict is Verdict.IMPRECISE]
    best = exact or rounded or rough
    return best[0] if len({mistake.name for mistake in best}) == 1 else None


def slips(key: Value) -> list[Mistake]:
    """What a lost sign, a factor of two or two swapped entries make of a right answer."""
    if isinstance(key, str | frozenset):
        return []
    sign, double, swap = SLIPS
    found: list[tuple[str, Any]] = []
    for name, factor in ((sign, Q(-1)), (double, Q(2)), (double, Q(1, 2))):
        found.append(
            (name, Mat(row * factor for row in key) if isinstance(key, Mat) else key * factor)
        )
    if isinstance(key, Mat) and len(key) == len(key[0]):
        found.append((swap, key.transposed()))
    if isinstance(key, Vec) and len(key) <= 12:
        found += [(sign, Vec([*key[:i], -key[i], *key[i + 1 :]])) for i in range(len(key))]
        found.append((swap, Vec(reversed(key))))
        for i, j in combinations(range(len(key)), 2):
            found.append((swap, Vec([*key[:i], key[j], *key[i + 1 : j], key[i], *key[j + 1 :]])))
    first_names = {value: name for name, value in reversed(found) if value != key}
    return [Mistake(name, value, "") for value, name in first_names.items()]


def mark_against_text(typed: str, key: str, kind: str, options: Sequence[str]) -> Mark:
    if kind not in list(Kind):
        raise unknown("kind", kind, list(Kind))
    if kind in (Kind.CHOICE, Kind.CHOICES) and not options:
        raise InputError(f"A key of the kind {kind} needs its options.")
    try:
        answer = read_key(key, kind, options)
    except Unreadable as error:
        raise InputError(f"The key {key!r} cannot be read. {error}") from None
    return mark(Part("answer", Kind(kind), answer, options=tuple(options)), typed)

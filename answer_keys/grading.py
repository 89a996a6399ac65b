"""Mark a whole question, with credit for parts worked rightly from an earlier slip."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple, Protocol

from boostdrill.answer_keys.errors import InputError, unknown
from boostdrill.answer_keys.marking import Mark, compare, diagnose, mark, slips
from boostdrill.answer_keys.parts import Mistake, Part, Value, entries, mistake_name
from boostdrill.answer_keys.policy import Verdict
from boostdrill.answer_keys.reading import Reading


class Reworked(Protocol):
    @property
    def results(self) -> Mapping[str, Value]: ...
    @property
    def ties(self) -> Mapping[str, Sequence[Value]]: ...
    @property
    def trivial(self) -> Collection[str]: ...


class Rework(Protocol):
    """The question's own solution from these answers, with a mistake made up to the part `until`."""

    def __call__(
        self, answers: Mapping[str, Value], mistake: str | None = None, until: str | None = None
    ) -> Reworked: ...


class Credit(NamedTuple):
    follow_through: float = 1
    imprecise: float = 0


class Grade:
    def __init__(self, parts: Mapping[str, Mark], most: float) -> None:
        self.parts = parts
        self.max = most

    def __repr__(self) -> str:
        return f"<Grade {self.to_json()}>"

    @property
    def score(self) -> float:
        return tidy(sum(marked.points for marked in self.parts.values()))

    @property
    def has_no_fault(self) -> bool:
        """Whether every answer that was given is right."""
        return all(m.verdict in (Verdict.CORRECT, Verdict.BLANK) for m in self.parts.values())

    def to_json(self) -> dict[str, Any]:
        parts = {
            name: {
                "verdict": m.verdict.value,
                "read_as": m.read_as,
                "mistake": m.mistake,
                "points": m.points,
            }
            | ({"reason": m.reason} if m.reason else {})
            for name, m in self.parts.items()
        }
        return {"score": self.score, "max": self.max, "parts": parts}


def tidy(points: float) -> float:
    """Points without float noise, and whole ones as integers."""
    return int(rounded) if (rounded := round(points, 6)) % 1 == 0 else rounded


def name_of_part(names: Sequence[str], given: str) -> str:
    """A part is known by its name in any letter case, or by the letter that the sheet prints."""
    if given in names:
        return given
    spellings = dict(zip(ascii_lowercase, names, strict=False))
    spellings |= {name.replace("_", ""): name for name in names}
    if (wanted := re.sub(r"[\s()_-]", "", given.lower())) not in spellings:
        raise unknown("part", given, names)
    return spellings[wanted]


def grade(
    parts: Sequence[Part],
    answers: Mapping[str, str],
    rework: Rework,
    variants: Sequence[str],
    credit: Credit,
    read: Callable[[Part, str], Reading],
) -> Grade:
    typed: dict[str, str] = {}
    for given, text in answers.items():
        name = name_of_part([part.name for part in parts], given)
        if name in typed:
            raise InputError(f"The part {name} is answered twice.")
        typed[name] = text
    trail, marks = _Trail(rework, variants), {}
    for part in parts:
        text = typed.get(part.name, "")
        marked = mark(part, text, read) if text.strip() else Mark(Verdict.BLANK)
        marked = trail.follow(part, marked)
        share = {
            Verdict.CORRECT: 1,
            Verdict.FOLLOW_THROUGH: credit.follow_through,
            Verdict.IMPRECISE: credit.imprecise,
        }.get(marked.verdict, 0)
        marks[part.name] = marked._replace(points=tidy(share * part.points))
    return Grade(marks, sum(part.points for part in parts))


class _Trail:
    """The student's answers so far, and what may rightly follow from them."""

    def __init__(self, rework: Rework, variants: Sequence[str]) -> None:
        self._rework, self._variants = rework, variants
        self._typed: dict[str, Value] = {}
        self._meant: dict[str, Value] = {}
        """The exact value that each rounded answer stands for."""
        self._astray: set[str] = set()
        """Parts whose answer, as typed, is not the key."""
        self._wrong: dict[str, Value] = {}
        self._invented: set[str] = set()
        """Wrong parts that nothing explains."""
        self._carried: list[tuple[str, str]] = []
        """Diagnosed mistakes and their parts. One made in unasked working lingers there."""

    def follow(self, part: Part, marked: Mark) -> Mark:
        """The mark in the light of earlier answers. The answer then joins the trail."""
        reading = marked.reading
        if reading is None:
            return marked
        meant = part.answer if reading.value not in part.tied else reading.value
        if (
            marked.diagnosis
            and self._wrong
            and self._is_coincidence(part, reading, marked.diagnosis)
        ):
            marked = marked._replace(diagnosis=None)
        if marked.verdict is not Verdict.CORRECT and self._astray:
            marked, meant = self._reconsider(part, marked, reading)
        if marked.verdict is Verdict.WRONG:
            self._wrong[part.name] = reading.value
        if marked.diagnosis:
            meant = marked.diagnosis.value
            if marked.diagnosis.variant:
                self._carried.append((marked.diagnosis.variant, part.name))
        elif marked.verdict is Verdict.WRONG:
            meant = reading.value
            self._invented.add(part.name)
            if _is_zero(meant):
                return marked
        self._typed[part.name], self._meant[part.name] = reading.value, meant
        if reading.value != part.answer:
            self._astray.add(part.name)
        return marked

    def _is_coincidence(self, part: Part, reading: Reading, mistake: Mistake) -> bool:
        """Whether the student's own earlier answers show that they did not make this mistake."""
        if not mistake.variant or any(mistake.variant == made for made, _ in self._carried):
            return False
        own = self._typed | self._wrong
        rightly, wrongly = (
            self._rework(own, v).results.get(part.name) for v in (None, mistake.variant)
        )
        return wrongly != mistake.value or rightly == reading.value

    def _reconsider(self, part: Part, marked: Mark, reading: Reading) -> tuple[Mark, Value]:
        judged = [(value, compare(reading, value)) for value in self._consequences(part)]
        for value, verdict in judged:
            if verdict is Verdict.CORRECT:
                return Mark(Verdict.FOLLOW_THROUGH, reading), value
        if marked.verdict is Verdict.IMPRECISE:
            return marked, part.answer
        for value, verdict in judged:
            if verdict is Verdict.IMPRECISE:
                return Mark(verdict, reading), value
        if marked.diagnosis is None and judged:
            second_slip = diagnose(reading, [*self._further_mistakes(part)]) or diagnose(
                reading, slips(judged[0][0])
            )
            return marked._replace(diagnosis=second_slip), part.answer
        return marked, part.answer

    def _consequences(self, part: Part) -> Iterator[Value]:
        """The answers to this part that follow from the student's own, and are worth credit."""
        if part.combines and all(
            name in self._invented or name not in self._typed for name in part.combines
        ):
            return
        sources = [self._typed] if self._typed == self._meant else [self._typed, self._meant]
        for answers in sources:
            for mistake, until in [(None, None), *self._carried]:
                run = self._rework(answers, mistake, until)
                if part.name in run.results and part.name not in run.trivial:
                    values = run.ties.get(part.name, ())
                    values = values if len(values) > 1 else [run.results[part.name]]
                    yield from (value for value in values if not self._is_free(part, value))

    def _is_free(self, part: Part, value: Value) -> bool:
        """Whether a student could give this value without working: all options, zero, or a copy."""
        if isinstance(value, frozenset):
            return len(value) == len(part.options)
        if isinstance(value, str) or not self._invented:
            return False
        return _is_zero(value) or any(value == self._typed[name] for name in self._astray)

    def _further_mistakes(self, part: Part) -> Iterator[Mistake]:
        right = self._rework(self._typed).results.get(part.name)
        for variant in self._variants:
            value = self._rework(self._typed, variant).results.get(part.name)
            if value is not None and value != right:
                yield Mistake(mistake_name(variant), value, variant)


def _is_zero(value: Value) -> bool:
    numbers = entries(value)
    return bool(numbers) and all(number == 0 for number in numbers)

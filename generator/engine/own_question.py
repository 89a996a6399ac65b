"""A question that the instructor wrote: the same for all, and marked without follow-through."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from boostdrill.answer_keys.errors import at
from boostdrill.answer_keys.files.keys import OWN
from boostdrill.answer_keys.grading import Grade, grade
from boostdrill.answer_keys.marking import Credit
from boostdrill.answer_keys.parts import Kind, Part, Place
from boostdrill.answer_keys.policy import SIGNIFICANT_DIGITS
from boostdrill.answer_keys.rationals import Q, magnitude
from boostdrill.answer_keys.reading import Reading, Vocabulary, read_answer
from boostdrill.generator.conventions import DEFAULT, Conventions, conventions_from
from boostdrill.generator.engine.own_tables import part_of, read_table
from boostdrill.generator.engine.question import AnyQuestion, check_answers, part_entry
from boostdrill.generator.words.own_wording import OwnWording
from boostdrill.generator.words.plain_text import to_plain

if TYPE_CHECKING:
    from boostdrill.answer_keys.policy import Number

_checked: dict[str, dict[str, Any]] = {}
"""The tables that keys have held, by digest: a class's papers ask the same few."""


def read_own_question(
    table: Mapping[str, Any], folder: Path, conventions: Conventions = DEFAULT
) -> OwnQuestion:
    """The question of a plan's table, which has `title`, `text` and `part`, or only `file`.

    Take out the plan's own settings first, such as a total under `points`. Files and images are
    looked for in `folder`. Raises `own_tables.FieldError`, which says the part and the field.
    """
    checked = read_table(table, folder)
    digest = sha256(json.dumps(checked, sort_keys=True).encode()).hexdigest()[:12]
    return OwnQuestion(checked, digest, conventions)


class OwnQuestion(AnyQuestion):
    """Its entry has the family "own", a digest as its problem, and all its words under "own"."""

    is_own = True

    def __init__(
        self, table: dict[str, Any], digest: str, conventions: Conventions, label: str = ""
    ) -> None:
        self.table, self.digest, self.conventions, self.label = table, digest, conventions, label
        self.parts = tuple(map(part_of, table["part"]))

    @classmethod
    def from_entry(cls, entry: Mapping[str, Any]) -> OwnQuestion:
        digest = str(entry["problem"])
        if _checked.get(digest) != entry["own"]:
            with at(f"The own question {entry['label']}"):
                _checked[digest] = read_table(entry["own"], None)
        conventions = conventions_from(entry.get("conventions", {}))
        question = cls(_checked[digest], digest, conventions, entry["label"])
        check_answers(entry, {part["name"]: part["answer"] for part in question.entry()["parts"]})
        return question

    @property
    def tags(self) -> tuple[str, ...]:
        return (OWN,)

    @property
    def code(self) -> None:
        return None

    @property
    def words(self) -> OwnWording:
        return OwnWording(self.table, self.parts, self.conventions)

    def grade(self, answers: Mapping[str, str], credit: Credit | None = None) -> Grade:
        credit = credit or Credit(imprecise=float(self.conventions.imprecise))
        return grade(self.parts, answers, _NoWorking(), credit, self.read)

    def read(self, part: Part, typed: str) -> Reading:
        def vocabulary() -> Vocabulary:
            words = self.words
            return Vocabulary(phrases={o: [to_plain(words.option(part, o))] for o in part.options})

        reading = read_answer(part, typed, vocabulary)
        if not reading.numbers:
            return reading
        # The key 0.333 is likely a rounded 1/3, so an exact answer counts as its decimal does.
        keys = read_answer(part, self.words.written(part)["answer"]).numbers
        numbers = [
            number._replace(has_decimals=True) if _may_be_rounded(key) else number
            for number, key in zip(reading.numbers, keys, strict=True)
        ]
        return reading._replace(numbers=numbers)

    def entry(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "code": None,
            "family": OWN,
            "level": None,
            "student": None,
            "conventions": self.conventions.changed(),
            "checked": False,
            "problem": self.digest,
            "parts": list(map(self._part_entry, self.parts)),
            "own": self.table,
        }

    def _part_entry(self, part: Part) -> dict[str, Any]:
        """Markers know the key 0.632, and not 79/125."""
        is_written = part.kind in (Kind.NUMBER, Kind.EXPRESSION, Kind.VECTOR)
        return part_entry(part) | (
            {"answer": self.words.written(part)["answer"]} if is_written else {}
        )

    def __repr__(self) -> str:
        return f"<OwnQuestion {self.table['title']!r} {self.label}>"


def _may_be_rounded(key: Number) -> bool:
    if not (key.has_decimals and key.value and isinstance(key.value, Q)) or key.last_digit is None:
        return False
    return magnitude(key.value) - key.last_digit + 1 >= SIGNIFICANT_DIGITS


class _NoWorking:
    """Nothing says how one own part follows from another, so reworking gives no answer."""

    variants = ()

    def rework(self, *_: object, **__: object) -> Any:
        return SimpleNamespace(results={}, alternatives={}, trivial=())

    def places(self, *_: object, **__: object) -> Sequence[Place]:
        return ()

"""A drawn question that asks only some of its parts."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from boostdrill.answer_keys.errors import InputError, unknown
from boostdrill.answer_keys.parts import Part
from boostdrill.generator.engine.question import Question


def with_parts(question: Question, names: Collection[str]) -> Question:
    """The question with only these parts, in their usual order and lettered from (a).

    No names, or all of them, give the question itself. To draw such questions, set `Request.parts`,
    which also sees that the chosen answers vary and that a trap shows in one of them.
    """
    parts = chosen(question.parts, names)
    return question if len(parts) == len(question.parts) else _SomeParts(question, parts)


def chosen(parts: Sequence[Part], names: Collection[str]) -> list[Part]:
    known = [part.name for part in parts]
    for name in names:
        if name not in known:
            raise unknown("part", name, known)
        if list(names).count(name) > 1:
            raise InputError(f"The part {name} is chosen twice.")
    return [part for part in parts if not names or part.name in names]


class _SomeParts(Question):
    def __init__(self, whole: Question, parts: Sequence[Part]) -> None:
        vars(self).update(vars(whole), code=None)
        vars(self).pop("words", None)
        self.parts = tuple(parts)

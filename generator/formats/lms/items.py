"""A sheet's questions as the items of a bank, in the groups from which an LMS draws one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from boostdrill.answer_keys.grading import tidy
from boostdrill.answer_keys.parts import Kind
from boostdrill.generator.formats import Sheet
from boostdrill.generator.formats.lms.gaps import Asked
from boostdrill.generator.words.plain_text import to_plain

if TYPE_CHECKING:
    from boostdrill.generator.engine.question import AnyQuestion


class Variant(NamedTuple):
    """One item of a bank: a question, or some parts of an own question."""

    question: AnyQuestion
    asked: list[Asked]
    worth: float
    title: str
    name: str
    """The label, and for some parts the first one's letter: `K7Q2MX-c`."""

    @property
    def is_essay(self) -> bool:
        return self.asked[0].part.kind is Kind.BY_HAND


class Group(NamedTuple):
    """The variants from which an LMS draws one."""

    source: str
    """The family and level, or the plan's question. The groups of an own question share it."""
    name: str
    title: str
    variants: list[Variant]


def grouped(sheet: Sheet, items: Callable[[AnyQuestion], Sequence[list[Asked]]]) -> list[Group]:
    found: dict[str, Group] = {}
    for index, question in enumerate(sheet.questions):
        title = " ".join(to_plain(question.words.title).split())
        if sheet.plan_numbers:
            number = sheet.plan_numbers[index]
            source, title = f"question-{number}", f"{number}. {title}"
        elif question.is_own:
            source = f"own-{question.label}"
        else:
            family, *_, level = question.tags
            source, title = f"{family}-{level}", f"{title} ({level})"
        for asked in items(question):
            letters = [item.letter for item in asked]
            is_whole = len(asked) == len(question.parts)
            ending = "" if is_whole else f"-{letters[0]}"
            named = title if is_whole else f"{title} ({', '.join(letters)})"
            worth = tidy(sum([item.part.points for item in asked]))
            group = found.setdefault(source + ending, Group(source, source + ending, named, []))
            group.variants.append(
                Variant(
                    question, asked, worth, f"{named} {question.label}", question.label + ending
                )
            )
    return list(found.values())

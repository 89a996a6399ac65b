"""Checked exercises and exact grading for boosting and greedy fitting.

Each function imports what it needs when it is called, so importing the package costs nothing.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boostdrill.answer_keys.marking import Mark
    from boostdrill.generator.commands.notebook import WordedGrade
    from boostdrill.generator.engine.question import Question

__all__ = ["generate", "grade", "load_family", "mark", "solve"]


def generate(
    family: str,
    n: int = 1,
    seed: int | str | None = None,
    *,
    level: str = "standard",
    trap: str | None = None,
    **conventions: object,
) -> list[Question]:
    """`n` checked variants of a family, or of each family of a topic."""
    from boostdrill.generator.commands.notebook import NotebookQuestion
    from boostdrill.generator.conventions import conventions_from
    from boostdrill.generator.engine import sets

    used = sets.seed_or_secret(seed)
    drawn = sets.drawn([family], n, used, level, trap, conventions_from(conventions))
    questions = list(sets.labelled(drawn, used))
    for question in questions:
        question.checked_entry()
    return list(map(NotebookQuestion, questions))


def solve(problem: Any, **settings: object) -> dict[str, Any]:
    """What `solve --json` prints, with exact values as strings, for a mapping or a DataFrame.

    `settings` are conventions and fields. A DataFrame also takes `response` and `columns`.
    """
    from boostdrill.generator.commands.solve import result
    from boostdrill.generator.commands.solve.python_problems import problem_and_conventions

    return result(*problem_and_conventions(problem, settings))


def grade(code: str | Question, answers: Mapping[str, object]) -> WordedGrade:
    """Mark answers, given by part name, to a question or to the one behind a code."""
    from boostdrill.answer_keys.parts import as_text
    from boostdrill.answer_keys.rationals import Mat, Vec
    from boostdrill.answer_keys.readable import readable_grade
    from boostdrill.generator.commands.notebook import WordedGrade
    from boostdrill.generator.engine.question import Question

    def text(answer: object) -> str:
        if isinstance(answer, Vec | Mat | frozenset):
            return as_text(answer)
        return "" if answer is None else str(answer)

    question = Question.from_code(code) if isinstance(code, str) else code
    typed = {name: text(answer) for name, answer in answers.items()}
    return WordedGrade(question, readable_grade(question.grade(typed)))


def mark(typed: str, key: str, kind: str = "number", options: Sequence[str] | None = None) -> Mark:
    """Mark one typed answer against a key that is written as key files write it."""
    from boostdrill.answer_keys.marking import mark_against_text
    from boostdrill.answer_keys.readable import readable

    marked: Mark = readable(mark_against_text(typed, key, kind, options or ()))
    return marked


def load_family(source: str) -> None:
    """Add your own family, from a Python file or by the name of an installed entry point."""
    from boostdrill.generator.engine import plugins

    plugins.load_family(source)

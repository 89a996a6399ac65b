"""The question that the Python API returns, whose answers print well."""

from __future__ import annotations

from collections.abc import Mapping

from boostdrill.answer_keys.grading import Grade
from boostdrill.answer_keys.readable import readable, readable_grade
from boostdrill.generator.commands.notebook import NotebookQuestion
from boostdrill.generator.engine.question import Question


class ReadableQuestion(NotebookQuestion):
    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self._plain, self.parts = question, readable(question.parts)

    def grade(self, answers: Mapping[str, str]) -> Grade:
        return readable_grade(self._plain.grade(answers))

"""What the Python API returns: questions and grades that Jupyter shows typeset."""

from __future__ import annotations

from collections.abc import Mapping

from boostdrill.answer_keys.grading import Grade
from boostdrill.answer_keys.marking import Credit
from boostdrill.answer_keys.readable import readable, readable_grade
from boostdrill.generator.engine.question import Question


class NotebookQuestion(Question):
    def __init__(self, question: Question) -> None:
        vars(self).update(vars(question))
        self._plain, self.parts = question, readable(question.parts)

    def grade(self, answers: Mapping[str, str], credit: Credit | None = None) -> Grade:
        return readable_grade(self._plain.grade(answers, credit))

    def _repr_markdown_(self) -> str:
        from boostdrill.generator.formats.markdown import portable, question_markdown

        return portable(question_markdown(self))


class WordedGrade(Grade):
    def __init__(self, question: Question, grade: Grade) -> None:
        super().__init__(grade.parts, grade.max)
        self._question = question

    def feedback(self, part: str) -> str:
        """Markdown on the mistake or slip made in this part; empty if none was found."""
        return " ".join(self._question.words.remarks(self.parts[part]))

    def _repr_markdown_(self) -> str:
        from boostdrill.generator.notation import plain
        from boostdrill.generator.words.templating import render

        lines = []
        for name, mark in self.parts.items():
            verdict = plain(render("terminal.md.j2", {"mark": mark}, "verdict"))
            lines.append(" ".join([f"- `{name}`:", verdict, *self.feedback(name).split()]))
        score = render("terminal.md.j2", {"score": self.score, "most": self.max}, "score")
        return "\n".join([*lines, "", score])

"""What the Python API returns: questions and grades that Jupyter shows typeset."""

from __future__ import annotations

from boostdrill.answer_keys.grading import Grade
from boostdrill.generator.engine.question import Question


class NotebookQuestion(Question):
    def __init__(self, question: Question) -> None:
        vars(self).update(vars(question))

    def _repr_markdown_(self) -> str:
        from boostdrill.generator.formats.markdown import portable, question_markdown

        return portable(question_markdown(self))


class WordedGrade(Grade):
    def __init__(self, question: Question, grade: Grade) -> None:
        super().__init__(grade.parts, grade.max)
        self._question = question

    def feedback(self, part: str) -> str:
        """Markdown on the mistake made in this part; empty if none was named."""
        mistake = self.parts[part].mistake
        return self._question.words.feedback(mistake) if mistake else ""

    def _repr_markdown_(self) -> str:
        from boostdrill.generator.notation import plain
        from boostdrill.generator.words.templating import render

        lines = [
            f"- `{name}`: {plain(render('terminal.md.j2', {'mark': mark}, 'verdict'))}"
            + (
                f" **{mark.mistake}.** {' '.join(self.feedback(name).split())}"
                if mark.mistake
                else ""
            )
            for name, mark in self.parts.items()
        ]
        score = render("terminal.md.j2", {"score": self.score, "most": self.max}, "score")
        return "\n".join([*lines, "", score])

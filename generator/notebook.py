"""What `boostdrill.grade` returns: a grade that Jupyter shows with its feedback."""

from __future__ import annotations

from boostdrill.answer_keys.grading import Grade
from boostdrill.generator.question import Question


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
        from boostdrill.generator.templating import render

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

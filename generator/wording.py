"""A question's words, as Markdown with TeX math, from the blocks of its family's template."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.parts import Part, Value
from boostdrill.generator import notation
from boostdrill.generator.figures import Figure
from boostdrill.generator.templating import render, template

if TYPE_CHECKING:
    from boostdrill.generator.question import Question

_SHARED = "mistakes.md.j2"


def family_title(family_name: str) -> str:
    return render(f"families/{family_name}.md.j2", {}, "title")


class Wording:
    """Only the solution and the figures see the working, so nothing else can print an answer."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._file = f"families/{question.family.name}.md.j2"
        self._blocks = template(self._file).blocks
        self._public: dict[str, Any] = {
            **question.problem._asdict(),
            **question.work.givens,
            "conventions": question.conventions,
            "level": question.level,
        }

    @property
    def title(self) -> str:
        return family_title(self._question.family.name)

    @cached_property
    def stem(self) -> str:
        return self._say("stem")

    @cached_property
    def solution(self) -> str:
        return self._say("solution", **self._question.work.steps)

    @property
    def precision(self) -> str:
        """The rule for typed and written numbers; empty if every part is a choice."""
        is_numeric = any(not part.options for part in self._question.parts)
        return render("answers.md.j2", {}, "precision") if is_numeric else ""

    def prompt(self, part: Part) -> str:
        return self._for_part("ask", part, required=True)

    def hints(self, part: Part) -> list[str]:
        """One paragraph each, the gentlest first."""
        return [hint for hint in self._for_part("hint", part).split("\n\n") if hint.strip()]

    def form(self, part: Part) -> str:
        """What kind of answer is wanted, such as "a vector of 3 numbers"."""
        names = [self._option_name(option) for option in part.options]
        return render("answers.md.j2", {"part": part, "names": names}, "form")

    def option(self, part: Part, option: str) -> str:
        """The statement that an option stands for; empty where its name says all."""
        return self._for_part("option", part, option=option)

    def value(self, value: Value) -> str:
        """An answer, right or wrong, as it is printed."""
        if isinstance(value, str):
            return self._option_name(value)
        if isinstance(value, frozenset):
            return ", ".join(map(self._option_name, sorted(value)))
        token = notation.prefer_decimals.set(self._question.conventions.numbers == "decimals")
        try:
            return notation.math(value)
        finally:
            notation.prefer_decimals.reset(token)

    def feedback(self, mistake: str) -> str:
        block = f"mistake_{mistake.replace('-', '_')}"
        shared = block not in self._blocks and block in template(_SHARED).blocks
        return render(_SHARED, self._public, block) if shared else self._say(block)

    def figures(self, *, in_question: bool) -> list[Figure]:
        question = self._question
        make, steps = question.family.figures, question.work.steps
        seen = {} if in_question else steps
        return [
            Figure(
                plot,
                " ".join(self._say(f"figure_{plot.name}", **seen).split()),
                self._labels(plot.name),
            )
            for plot in (make(question.problem, steps) if make else ())
            if plot.in_question == in_question
        ]

    def _labels(self, plot: str) -> dict[str, str]:
        lines = [line.partition(":") for line in self._say(f"labels_{plot}").splitlines()]
        return {key.strip(): text.strip() for key, _, text in lines}

    @staticmethod
    def _option_name(option: str) -> str:
        return option if type(option) is str else notation.math(option)

    def _for_part(self, prefix: str, part: Part, *, required: bool = False, **values: Any) -> str:
        """The block `ask_beta_2`, or else `ask_beta` with k = 2."""
        block = f"{prefix}_{part.name}"
        stem, _, index = block.rpartition("_")
        if block not in self._blocks and index.isdigit() and stem in self._blocks:
            return self._say(stem, k=int(index), **values)
        return self._say(block, **values) if required or block in self._blocks else ""

    def _say(self, block: str, /, **values: Any) -> str:
        if block not in self._blocks:
            raise InputError(f"{template(self._file).filename}: the block {block} is missing.")
        token = notation.prefer_decimals.set(self._question.conventions.numbers == "decimals")
        try:
            return render(self._file, {**self._public, **values}, block)
        finally:
            notation.prefer_decimals.reset(token)

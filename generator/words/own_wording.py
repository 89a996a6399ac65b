"""An own question's words. The instructor's text is only ever a value, so it is never run."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from boostdrill.answer_keys.parts import LETTERS, Part, Value, entries
from boostdrill.answer_keys.rationals import Q, decimal_places, decimal_text
from boostdrill.generator import notation
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.words.source import in_line
from boostdrill.generator.words.wording import Words

_LONGEST_EXACT = 10


class OwnWording(Words):
    _file = "own.md.j2"

    def __init__(
        self, table: Mapping[str, Any], parts: Sequence[Part], conventions: Conventions
    ) -> None:
        super().__init__(parts, conventions)
        self._table = table
        self._by_name: dict[str, Mapping[str, Any]] = {own["name"]: own for own in table["part"]}

    def written(self, part: Part) -> Mapping[str, Any]:
        """The part's own table."""
        return self._by_name[part.name]

    @property
    def title(self) -> str:
        return str(self._table["title"])

    @property
    def stem(self) -> str:
        return str(self._table["text"])

    @property
    def solution(self) -> str:
        return self._lettered(self._parts, lambda part: self.rubric(part) or self._worked(part))

    def solution_of(self, parts: Sequence[Part]) -> str:
        return self._lettered(parts, self._worked)

    def _worked(self, part: Part) -> str:
        if (own := self.written(part))["solution"] or "answer" not in own:
            return str(own["solution"])
        return self._said(self._file, "answer", {"answer": self.value(part.answer)})

    def _lettered(self, parts: Sequence[Part], text_of: Callable[[Part], str]) -> str:
        letters = dict(zip(self._by_name, LETTERS, strict=False))
        texts = [(letters[part.name], text_of(part)) for part in parts]
        return "\n\n".join(in_line(f"**({letter})**", text) for letter, text in texts if text)

    def prompt(self, part: Part) -> str:
        return str(self.written(part)["ask"])

    def option(self, part: Part, option: str) -> str:
        return str(self.written(part)["options"][part.options.index(option)])

    def form(self, part: Part) -> str:
        form, tolerance = super().form(part), self.written(part).get("tolerance")
        return (
            self._said(self._file, "form", {"form": form, "tolerance": tolerance})
            if tolerance
            else form
        )

    def rubric(self, part: Part) -> str:
        own = self.written(part)
        if "answer" in own:
            return ""
        scale = part.points / own["points"]
        items = [(round(i["points"] * scale, 2), i["text"]) for i in own.get("rubric", ())]
        marks = self._said(self._file, "rubric", {"items": items}) if items else ""
        return "\n\n".join(filter(None, [own["solution"], marks]))

    def value(self, value: Value) -> str:
        """A key that was written in decimals is printed in decimals."""
        keys = [
            self.written(p)["answer"] for p in self._parts if entries(value) and p.answer == value
        ]
        if keys and re.fullmatch(r"[-\d., ()]*\.[-\d., ()]*", keys[0]):
            return notation.math(keys[0])
        if keys and isinstance(value, Q) and re.search(r"[.e%]", keys[0]):
            places = decimal_places(value)
            is_short = places is not None and len(str(value.numerator)) < _LONGEST_EXACT
            return notation.math(
                decimal_text(value, places or 0)
                if is_short
                else f"\\approx {notation.decimal(value)}"
            )
        return super().value(value)

"""An own question's words. The instructor's text is only ever a value, so it is never run."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from boostdrill.answer_keys.parts import LETTERS, Part, Value
from boostdrill.generator import notation
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.words.wording import Words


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
        blocks = [self._table["solution"]]
        for letter, part in zip(LETTERS, self._parts, strict=False):
            if text := self.rubric(part) or self.written(part)["solution"]:
                # A list, table or code block must start its own line.
                gap = " " if re.match(r"(?!.*\|)([^\W\d]|\$[^$])", text) else "\n\n"
                blocks.append(f"**({letter})**{gap}{text}")
        return "\n\n".join(filter(None, blocks))

    def prompt(self, part: Part) -> str:
        return str(self.written(part)["ask"])

    def option(self, part: Part, option: str) -> str:
        return str(self.written(part)["options"][part.options.index(option)])

    def form(self, part: Part) -> str:
        values = {"form": super().form(part), "tolerance": self.written(part).get("tolerance")}
        return (
            self._said(self._file, "form", values)
            if part.tolerance is not None
            else super().form(part)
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
        typed = [self.written(part).get("answer") for part in self._parts if part.answer == value]
        if (
            typed
            and isinstance(typed[0], str)
            and re.fullmatch(r"[-\d., ()]*\.[-\d., ()]*", typed[0])
        ):
            return notation.math(typed[0])
        return super().value(value)

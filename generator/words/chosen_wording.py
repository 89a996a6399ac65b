"""The words of a question that skips some parts.

Templates letter the parts as the whole question does, and the letters are changed here.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from boostdrill.answer_keys.parts import LETTERS, Part, Slip
from boostdrill.generator.words.wording import Wording

if TYPE_CHECKING:
    from boostdrill.generator.family import Family
    from boostdrill.generator.work import Work

_PHRASES = "chosen-parts.md.j2"
# "(a)", "(a), (b)", "(a and b)" or "(a to c)", but not the argument of a function.
_RANGE = r"(?<!\w)\(([a-z])(?:(?: to | and |\), \()([a-z]))?\)"
MATH = re.compile(r"\$\$.*?\$\$|\$.*?\$", re.DOTALL)
_MATH_OR_RANGE = re.compile(f"{MATH.pattern}|{_RANGE}", re.DOTALL)
_HEADING = re.compile(rf"^\*\*{_RANGE}\*\*", re.MULTILINE)


def sections(solution: str, names: list[str]) -> list[tuple[list[str], str]]:
    """A solution cut before each bold letter, with the parts that each piece works."""
    found = list(_HEADING.finditer(solution))
    cuts = [0, *[heading.start() for heading in found[1:]], None]
    worked = [names[_span(heading)] for heading in found] or [names]
    return [(parts, solution[a:b]) for parts, a, b in zip(worked, cuts, cuts[1:], strict=False)]


def _span(letters: re.Match[str]) -> slice:
    return slice(LETTERS.index(letters[1]), LETTERS.index(letters[2] or letters[1]) + 1)


class ChosenWording(Wording):
    def __init__(
        self,
        family: Family[Any],
        problem: Any,
        work: Work,
        skipped: Collection[str],
        needs: Callable[[], Mapping[str, Collection[str]]],
    ) -> None:
        super().__init__(family, problem, work)
        self._all, self._skipped, self._needs = work.parts, skipped, needs
        self._names = [part.name for part in work.parts]
        self._parts = [part for part in work.parts if part.name not in skipped]
        self._letters = dict(zip([part.name for part in self._parts], LETTERS, strict=False))
        self._stands_alone = "parts_stand_alone" in self._source.blocks
        if "skipped" not in (*problem._fields, *work.givens):
            self._public["skipped"] = skipped

    @cached_property
    def stem(self) -> str:
        stops_early = self._names[-1] in self._skipped
        advice = f"\n\n{self._said(_PHRASES, 'stops_early', {})}" if stops_early else ""
        return self._relettered(self._say("stem")) + advice

    @cached_property
    def solution(self) -> str:
        """As far as the last part that is asked."""
        pieces = sections(self._say("solution", **self._work.steps), self._names)
        last = self._names.index(self._parts[-1].name)
        kept = [text for parts, text in pieces if not parts or self._names.index(parts[0]) <= last]
        return self._relettered("".join(kept).strip())

    def prompt(self, part: Part) -> str:
        """Wording that may lean on the skipped parts before it gets them printed, unmarked."""
        own = super().prompt(part)
        if self._stands_alone:
            return own
        before: list[str] = []
        for earlier in self._all[: self._names.index(part.name)]:
            before = [*before, super().prompt(earlier)] if earlier.name in self._skipped else []
        return self._said(_PHRASES, "after", {"before": before, "own": own}) if before else own

    def hints(self, part: Part) -> list[str]:
        """Those of the skipped parts that this one is the first to need, and then its own."""
        needs, hints = self._needs(), []
        earlier = self._parts[: list(self._letters).index(part.name)]
        for step in self._all:
            is_new = not any(step.name in needs[other.name] for other in earlier)
            if step.name in self._skipped and step.name in needs[part.name] and is_new:
                values = {"prompt": super().prompt(step), "hints": super().hints(step)}
                hints.append(self._said(_PHRASES, "hint", values))
        return hints + super().hints(part)

    def slip(self, slip: Slip, *, reveal: bool = True) -> str:
        name, occurrence, path, right, _ = slip.place
        if occurrence >= 0:
            return super().slip(slip, reveal=reveal)
        part = self._all[self._names.index(name)]
        if part.options:
            used, key = (self.option(part, o) or self.value(o) for o in (path[0], part.answer))  # type: ignore[arg-type]
        else:
            used, key = self.value(slip.value), self.value(right)  # type: ignore[arg-type]
        entry = [str(at + 1) for at in path if isinstance(at, int)]
        values = {"prompt": super().prompt(part), "used": used, "key": key, "entry": entry}
        return self._said(_PHRASES, "slip_found" if reveal else "slip_pointer", values)

    def for_part(self, prefix: str, part: Part, *, required: bool = False, **values: Any) -> str:
        return self._relettered(super().for_part(prefix, part, required=required, **values))

    def feedback(self, mistake: str) -> str:
        return self._relettered(super().feedback(mistake))

    def _relettered(self, text: str) -> str:
        def printed(found: re.Match[str]) -> str:
            if not found[1] or not (names := self._names[_span(found)]):
                return found[0]
            letters = [f"({self._letters[name]})" for name in names if name in self._letters]
            return ", ".join(letters) or self._said(_PHRASES, "no_letter", {})

        return _MATH_OR_RANGE.sub(printed, text)

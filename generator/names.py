"""The names of a family's parts and mistakes, found by working many of its problems."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TypeVar

from boostdrill.answer_keys.parts import mistake_name
from boostdrill.generator.conventions import CHOICES, DEFAULT, LEVELS
from boostdrill.generator.dice import Dice
from boostdrill.generator.work import Unsuitable, Work, Wrong

T = TypeVar("T")

_PROBLEMS_A_LEVEL, _MOST_DRAWS = 200, 20_000
_CONVENTIONS = [DEFAULT] + [
    DEFAULT._replace(**{name: choice})
    for name in ("risk", "alpha", "gain", "start")
    for choice in CHOICES[name][1:]
]


class Names(NamedTuple):
    parts: list[str]
    mistakes: list[str]


class _Listing(Work):
    """A run that also notes a mistake which is named at a step, but cannot be made there."""

    named: set[str]

    def step(self, name: str, value: T, /, **mistakes: Wrong) -> T:
        self.named.update(map(mistake_name, mistakes))
        return super().step(name, value, **mistakes)


def find_names(draw: Callable[[Dice], T], work: Callable[[T, Work], None]) -> Names:
    """Parts in the order asked, and mistakes in the order met."""
    parts, mistakes, named = list[str](), dict[str, None](), set[str]()

    def runs(level: str, trap: str | None) -> Iterator[Work]:
        dice = Dice("names", level, trap)
        for _ in range(_MOST_DRAWS):
            run = _Listing(level, dice.pick(_CONVENTIONS), drawing=True)
            run.named = named
            with suppress(Unsuitable):
                work(draw(dice), run)
                yield run

    def survey(trap: str | None) -> None:
        for level in LEVELS:
            for run in islice(runs(level, trap), _PROBLEMS_A_LEVEL):
                asked = [part.name for part in run.parts]
                for k, name in enumerate(asked):
                    if name not in parts:
                        later = [parts.index(other) for other in asked[k:] if other in parts]
                        parts.insert(min(later, default=len(parts)), name)
                mistakes.update(dict.fromkeys(map(mistake_name, run.met)))

    survey(None)
    # A family may draw the data on which such a mistake can be made only when it is the trap.
    for trap in sorted(named - mistakes.keys()):
        survey(trap)
    return Names(parts, list(mistakes))

"""Named columns of predictions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import ZERO, Q, Vec

PRINTABLE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*([ _.-][A-Za-z0-9]+)*")
"""Names that every format can set as math, and that a student can type."""
_LONGEST_NAME = 24


class Name(str):
    """A learner's or feature's name. Templates print it as math, and never parse it as markup."""

    __slots__ = ()


class Learners(dict[Name, Vec]):
    """Columns by name, in the order printed. Never changed once made, so it can be hashed."""

    _hash = 0

    @classmethod
    def numbered(cls, columns: Iterable[Vec], letter: str = "h") -> Learners:
        """`h_1`, `h_2` and so on, or `h` alone. Codes hold such names at almost no cost."""
        listed = list(columns)
        if len(listed) == 1:
            return cls({Name(letter): listed[0]})
        return cls({Name(f"{letter}_{j}"): column for j, column in enumerate(listed, 1)})

    def columns(self, names: Iterable[Name]) -> tuple[Vec, ...]:
        return tuple([self[name] for name in names])

    def dots(self, r: Vec) -> Vec:
        return Vec([r @ column for column in self.values()])

    def squared_lengths(self) -> Vec:
        return Vec([column @ column for column in self.values()])

    def spread(self, weights: Mapping[Name, Q]) -> Vec:
        """A coefficient for every learner in order, with 0 for those that `weights` leaves out."""
        return Vec([weights.get(name, ZERO) for name in self])

    def __hash__(self) -> int:  # type: ignore[override]
        self._hash = self._hash or hash((*self.values(),))
        return self._hash


def is_printable(name: str) -> bool:
    return len(name) <= _LONGEST_NAME and PRINTABLE_NAME.fullmatch(name) is not None


def check_names(problem: Any) -> None:
    """Refuse learners' names that a sheet could not print or the grader could not tell apart."""
    for learners in (field for field in problem if isinstance(field, Learners)):
        seen: dict[str, str] = {}
        for name in learners:
            if not is_printable(name):
                raise InputError(
                    f"The learner {name!r} needs a name that students can type: up to "
                    f"{_LONGEST_NAME} letters and digits, such as h_1 or age."
                )
            other = seen.setdefault(re.sub("[ _]", "", name.lower()), name)
            if other != name:
                raise InputError(f"The learners {other!r} and {name!r} read as one name.")

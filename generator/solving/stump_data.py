"""The features and limits of the methods that fit stumps."""

from __future__ import annotations

from collections.abc import Iterable
from math import lcm

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import Mat, Q
from boostdrill.generator.learners import Learners, Name

MOST_CELLS = 500_000
MOST_DENOMINATOR_DIGITS = 60
MOST_SHOWN = 12
"""A solution lists this many observations or splits."""


def features(x: Mat | None, learners: Learners | None) -> tuple[Mat, list[Name]]:
    """The rows and the features' names, from whichever of the two fields is given."""
    if x and not learners:
        rows, names = x, list(Learners.numbered(x.transposed(), "x"))
    elif learners and not x:
        rows, names = Mat(learners.values()).transposed(), list(learners)
    else:
        raise InputError("Give the features either as x, in rows, or as learners, named columns.")
    if len(rows) * len(names) > MOST_CELLS:
        raise InputError(f"The features hold more than the limit of {MOST_CELLS:,} numbers.")
    return rows, names


def check_denominators(values: Iterable[Q], place: str) -> None:
    """Sums of fractions with unrelated denominators grow without bound."""
    common = 1
    for denominator in {int(value.denominator) for value in values}:
        common = lcm(common, denominator)
        if common > 10**MOST_DENOMINATOR_DIGITS:
            raise InputError(
                f"{place}: the common denominator has over {MOST_DENOMINATOR_DIGITS} digits. "
                "Round the values to decimals."
            )

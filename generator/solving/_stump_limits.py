"""The limits that `stumps` and `newton-stump` share."""

from __future__ import annotations

from collections.abc import Iterable
from math import lcm

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import Mat, Q

MOST_CELLS = 500_000
MOST_DENOMINATOR_DIGITS = 60
MOST_SHOWN = 12
"""A solution lists this many observations or splits."""


def check_cells(x: Mat) -> None:
    if len(x) * len(x[0]) > MOST_CELLS:
        raise InputError(f"The features hold more than the limit of {MOST_CELLS:,} numbers.")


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

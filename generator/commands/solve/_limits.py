"""The limits that several methods share."""

from __future__ import annotations

from collections.abc import Iterable
from math import lcm

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import Mat, Q
from boostdrill.generator.solver.line_search import shrinkage_fault

MOST_STAGES = 1_000
MOST_CELLS = 500_000
MOST_PRODUCTS = 10_000_000
"""Of two numbers, to set up the normal equations."""
MOST_STUMP_DENOMINATOR_DIGITS = 60


def check_shrinkage(shrinkage: Q) -> None:
    if fault := shrinkage_fault(shrinkage):
        raise InputError(fault)


def check_denominators(values: Iterable[Q], place: str, digits: int = 500) -> None:
    """Sums of fractions with unrelated denominators grow without bound."""
    common, most = 1, 10**digits
    for denominator in {int(value.denominator) for value in values}:
        common = lcm(common, denominator)
        if common > most:
            raise InputError(
                f"{place}: the common denominator has over {digits} digits. "
                "Round the values to decimals."
            )


def check_cells(x: Mat) -> None:
    if len(x) * len(x[0]) > MOST_CELLS:
        raise InputError(f"The features hold more than the limit of {MOST_CELLS:,} numbers.")

"""The limits that `stumps` and `newton-stump` share."""

from __future__ import annotations

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import Mat

MOST_CELLS = 500_000
MOST_DENOMINATOR_DIGITS = 60
MOST_SHOWN = 12
"""A solution lists this many observations or splits."""


def check_cells(x: Mat) -> None:
    if len(x) * len(x[0]) > MOST_CELLS:
        raise InputError(f"The features hold more than the limit of {MOST_CELLS:,} numbers.")

"""Exponentials of answers that a student may have typed as decimals."""

from __future__ import annotations

import math

from boostdrill.answer_keys.closed_forms import NoClosedForm, Real, exp
from boostdrill.answer_keys.rationals import Q

_DIGITS = 10


def rounded(value: float) -> Q:
    """A decimal with far more digits than marking looks at."""
    digits, _, power = f"{value:.{_DIGITS - 1}e}".partition("e")
    return Q(int(digits.replace(".", ""))) * Q(10) ** (int(power) - _DIGITS + 1)


def rational_exp(value: Real) -> Q:
    """Exact for the logarithm of a rational, and otherwise rounded."""
    try:
        exact = exp(value)
    except NoClosedForm:
        return rounded(math.exp(float(value)))
    return exact if isinstance(exact, Q) else rounded(float(exact))

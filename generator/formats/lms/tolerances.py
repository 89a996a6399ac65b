"""A number with a tolerance: as a range, as a pattern over digits, or as a list of texts."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil, floor

from boostdrill.answer_keys.closed_forms import Real, approximate
from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.marking import mark
from boostdrill.answer_keys.parts import Part, kind_of
from boostdrill.answer_keys.policy import Verdict
from boostdrill.answer_keys.rationals import (
    Q,
    decimal_places,
    decimal_text,
    magnitude,
    power_of_ten,
)
from boostdrill.generator.formats.lms import spellings

_FINER_PLACES = 4
"""A range is exact to this many digits after the tolerance's first. It errs on the strict side."""
_MOST_LISTED = 100  # Blackboard's limit.


def decimal(value: Q) -> str:
    return decimal_text(value, decimal_places(value) or 0)


def centred(key: Real, tolerance: Q) -> tuple[Q, Q]:
    """A finite decimal and a margin round it that lie within the tolerance."""
    exact, unit = approximate(key), power_of_ten(magnitude(tolerance) - _FINER_PLACES)
    centre = floor(exact / unit + Q(1, 2)) * unit
    return centre, floor((tolerance - abs(centre - exact)) / unit) * unit


def holds_a_whole_number(key: Real, tolerance: Q) -> bool:
    return ceil(approximate(key) - tolerance) <= approximate(key) + tolerance


def rounding(tolerance: Q) -> Q:
    """What students round to where texts are listed, so that the list has 4 to 41 numbers."""
    return power_of_ten(magnitude(tolerance / 2))


def listed(key: Real, tolerance: Q) -> tuple[str, ...]:
    """The rounded numbers within the tolerance, and the key's spellings that the grader takes."""
    texts = list(spellings.stated(key))
    if tolerance:
        unit, exact = rounding(tolerance), approximate(key)
        for k in range(ceil((exact - tolerance) / unit), floor((exact + tolerance) / unit) + 1):
            texts += decimal(k * unit), decimal_text(k * unit, -magnitude(unit))
    part = Part("number", kind_of(key), key, tolerance=tolerance)
    texts = list(dict.fromkeys([*texts, *spellings.few(key)]))
    if not (taken := [text for text in texts if mark(part, text).verdict is Verdict.CORRECT]):
        raise InputError(f"A bank cannot take {key} exactly. Give it a tolerance above 0.")
    return tuple(taken[:_MOST_LISTED])


def pattern(key: Real, tolerance: Q) -> str:
    """Decimals of any length within the tolerance, and the listed texts."""
    choices = [spellings.any_of(listed(key, tolerance))[1:-1]]
    if tolerance:
        centre, margin = centred(key, tolerance)
        low, high = centre - margin, centre + margin
        for sign, least, most in (("[+]?", low, high), ("[−-]", -high, -low)):
            if most >= 0:
                top = magnitude(most) + 1 if most else 0
                digits = [_exactly(most), *_cells(max(least, Q(0)), most, Q(0), top)]
                choices.append(f" *{sign}({'|'.join(digits)}) *")
    return f"^({'|'.join(choices)})$"


def _cells(low: Q, high: Q, start: Q, place: int) -> Iterator[str]:
    """The numbers from `low` to before `high` that share `start`'s digits down to 10**place."""
    end = start + power_of_ten(place)
    if end <= low or high <= start:
        return
    if start < low or high < end:
        for digit in range(10):
            yield from _cells(low, high, start + digit * power_of_ten(place - 1), place - 1)
    elif place < 0:
        yield spellings.decimal_pattern(decimal_text(start, -place)) + "[0-9]*"
        if (decimal_places(start) or 0) < -place:
            yield _exactly(start)
    else:
        first = decimal(start / power_of_ten(place))
        yield (f"{first}[0-9]{{{place}}}" if start else f"[0-9]{{1,{place}}}" if place else "0") + (
            "([.,][0-9]+)?"
        )


def _exactly(value: Q) -> str:
    text = decimal(value)
    return spellings.decimal_pattern(text) + ("0*" if "." in text else "([.,]0+)?")

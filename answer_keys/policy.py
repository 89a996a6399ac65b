"""The marking policy: when a number that has been read counts as the key."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from boostdrill.answer_keys.closed_forms import Real, approximate
from boostdrill.answer_keys.parts import Value, entries
from boostdrill.answer_keys.rationals import Q, magnitude, power_of_ten

SIGNIFICANT_DIGITS = 3
_NOISE = Q(1, 10**6)
_NOISE_AT_ZERO = Q(1, 10**12)
_NEAR_MISS = Q(1, 100)
_FAR = Q(1, 50)  # Numbers this far apart share no three-digit rounding.


class Verdict(StrEnum):
    CORRECT = "correct"
    FOLLOW_THROUGH = "follow-through"
    IMPRECISE = "imprecise"
    WRONG = "wrong"
    INVALID = "invalid"
    BLANK = "blank"


class Number(NamedTuple):
    """A typed number, with what the policy needs to know of how it was written."""

    value: Real
    last_digit: int | None = None
    """For a literal, the power of ten of its last digit; None for a fraction or a sum."""
    has_decimals: bool = False


def judge(typed: Number, key: Real) -> Verdict:
    """The first rule of docs/marking.md that applies."""
    if typed.value == key:
        return Verdict.CORRECT
    value, target = approximate(typed.value), approximate(key)
    error = abs(value - target)
    if typed.last_digit is not None and value != 0:
        digits = magnitude(value) - typed.last_digit + 1
        for kept in range(digits, SIGNIFICANT_DIGITS - 1, -1):
            place = typed.last_digit + digits - kept
            if (value / power_of_ten(place)).denominator != 1:
                break
            if value in shortenings(target, place):
                return Verdict.CORRECT
        if not typed.has_decimals:
            return Verdict.WRONG
        if error <= (_NOISE * abs(target) if target else _NOISE_AT_ZERO):
            return Verdict.CORRECT
        if digits <= 2 and target:
            place = magnitude(target) - digits + 1
            if value in shortenings(target, place, cut=digits == 2):
                return Verdict.IMPRECISE
    near = typed.has_decimals and error <= _NEAR_MISS * abs(target)
    return Verdict.IMPRECISE if near else Verdict.WRONG


def shortenings(value: Q, place: int, *, cut: bool = True) -> list[Q]:
    """`value` rounded (a tie both ways) or cut at the digit worth 10**place, nearest zero first."""
    unit = power_of_ten(place) if value >= 0 else -power_of_ten(place)
    scaled = value / unit
    whole, rest = divmod(scaled.numerator, scaled.denominator)
    found = [whole * unit] if cut or 2 * rest <= scaled.denominator else []
    return [*found, (whole + 1) * unit] if 2 * rest >= scaled.denominator else found


def passes_for(value: Value, key: Value) -> bool:
    """Whether `value`, typed exactly or to three digits, could be marked as `key`."""
    if isinstance(key, Q) and isinstance(value, Q):
        return _passes_for(value, key)
    ours, theirs = entries(value), entries(key)
    if len(ours) != len(theirs) or not ours:
        return value == key
    return all(map(_passes_for, map(approximate, ours), map(approximate, theirs)))


def _passes_for(value: Q, key: Q) -> bool:
    if abs(value - key) > _FAR * abs(key):
        return False
    if value == key:
        return True
    ours, theirs = (shortenings(x, magnitude(x) - SIGNIFICANT_DIGITS + 1) for x in (value, key))
    return any(short in theirs for short in ours)

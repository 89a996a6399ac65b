"""The marking policy: when a number that has been read counts as the key."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from boostdrill.answer_keys.closed_forms import Real, approximate
from boostdrill.answer_keys.parts import Value, entries
from boostdrill.answer_keys.rationals import Q, decimal_places, magnitude, power_of_ten

SIGNIFICANT_DIGITS = 3
_THREE_PLACES, _LEAST_FOR_THREE_PLACES = Q(5, 10_000), Q(1, 100)
_NOISE_AT_ZERO = Q(1, 10**12)
_NEAR_MISS = Q(1, 100)
_FAR = Q(1, 50)  # Numbers this far apart share no three-digit rounding.


class Verdict(StrEnum):
    CORRECT = "correct"
    FOLLOW_THROUGH = "follow-through"
    PARTIAL = "partial"
    IMPRECISE = "imprecise"
    WRONG = "wrong"
    INVALID = "invalid"
    BLANK = "blank"
    UNMARKED = "unmarked"
    """The part is marked by hand, whether or not anything was typed for it."""


class Number(NamedTuple):
    """A typed number, with what the policy needs to know of how it was written."""

    value: Real
    last_digit: int | None = None
    """For a literal, the power of ten of its last digit; None for a fraction or a sum."""
    has_decimals: bool = False


def judge(typed: Number, key: Real, if_rivalled: Verdict | None = None) -> Verdict:
    """The first rule of docs/marking.md that applies.

    `if_rivalled` is the verdict on a near answer that is nearer still to a mistake's value.
    """
    if typed.value == key:
        return Verdict.CORRECT
    if typed.last_digit is None and not typed.has_decimals:
        return Verdict.WRONG
    value, target = approximate(typed.value), approximate(key)
    if _is_shortened(value, target):
        return Verdict.CORRECT
    if not typed.has_decimals:
        return Verdict.WRONG
    if _is_near(value, target):
        return if_rivalled or Verdict.CORRECT
    is_rough = target and (
        abs(value - target) <= _NEAR_MISS * abs(target)
        or value in shortenings(target, magnitude(target) - 1)
        or value in shortenings(target, magnitude(target), cut=False)
    )
    return if_rivalled or Verdict.IMPRECISE if is_rough else Verdict.WRONG


def _is_shortened(value: Q, key: Q) -> bool:
    """Whether this is the key rounded or cut to three significant digits or more."""
    places = decimal_places(value)
    if not key or places is None or abs(value - key) > _FAR * abs(key):
        return False
    coarsest = _third_digit(key)
    return any(value in shortenings(key, at) for at in range(min(-places, coarsest), coarsest + 1))


def _is_near(value: Q, key: Q) -> bool:
    error = abs(value - key)
    if not key:
        return error <= _NOISE_AT_ZERO
    is_three_places = abs(key) >= _LEAST_FOR_THREE_PLACES and error <= _THREE_PLACES
    return is_three_places or error < power_of_ten(_third_digit(key))


def _third_digit(value: Q) -> int:
    return magnitude(value) - SIGNIFICANT_DIGITS + 1


def shortenings(value: Q, place: int, *, cut: bool = True) -> list[Q]:
    """`value` rounded (a tie both ways) or cut at the digit worth 10**place, nearest zero first."""
    unit = power_of_ten(place) if value >= 0 else -power_of_ten(place)
    scaled = value / unit
    whole, rest = divmod(scaled.numerator, scaled.denominator)
    found = [whole * unit] if cut or 2 * rest <= scaled.denominator else []
    return [*found, (whole + 1) * unit] if 2 * rest >= scaled.denominator else found


def passes_for(value: Value, key: Value) -> bool:
    """Whether `value` and `key` can be the same when each is given to three digits."""
    return _by_entry(_share_a_shortening, value, key)


def is_too_close(value: Value, key: Value) -> bool:
    """Whether `value`, given to three digits, could be marked as the key."""
    return _by_entry(_comes_near, value, key)


def _by_entry(holds: Callable[[Q, Q], bool], value: Value, key: Value) -> bool:
    if isinstance(key, Q) and isinstance(value, Q):
        return holds(value, key)
    ours, theirs = entries(value), entries(key)
    if len(ours) != len(theirs) or not ours:
        return value == key
    return all(map(holds, map(approximate, ours), map(approximate, theirs)))


def _share_a_shortening(value: Q, key: Q) -> bool:
    if value == key or abs(value - key) > _FAR * abs(key):
        return value == key
    ours, theirs = (shortenings(x, _third_digit(x)) for x in (value, key))
    return any(short in theirs for short in ours)


def _comes_near(value: Q, key: Q) -> bool:
    if value == key or abs(value - key) > 3 * _FAR * abs(key):
        return value == key
    shortened = shortenings(value, _third_digit(value))
    is_nearer = any(_is_near(x, key) and abs(x - key) <= abs(x - value) for x in shortened)
    return is_nearer or _share_a_shortening(value, key)

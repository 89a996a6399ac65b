"""The texts that count as a value, for systems that compare text and cannot compute.

Every decimal comes from the marking policy's `shortenings`, so the banks and the grader agree.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import permutations

from boostdrill.answer_keys.closed_forms import Real, approximate
from boostdrill.answer_keys.policy import SIGNIFICANT_DIGITS, shortenings
from boostdrill.answer_keys.rationals import Q, decimal_places, decimal_text, magnitude

MOST_STATED_DIGITS = 6
BOX_WIDTH = 12
"""In characters. Unreduced fractions and further digits are listed only if they fit."""

_CALCULATOR_DIGITS = 10
# Any digits after these are within the policy's float noise.
_SETTLED_DIGITS = 7
_LISTED_MULTIPLES, _MATCHED_MULTIPLES = 4, 10
_MOST_NAMES_IN_ANY_ORDER = 3
_INDEXED_NAME = re.compile(r"([A-Za-z])_(\d+)")
_CACHED_VALUES = 16_384


@lru_cache(maxsize=_CACHED_VALUES)
def stated(value: Real) -> tuple[str, ...]:
    """Every spelling in the format that the questions state. The first is shown as the key."""
    return _unique([*_fractions(value, 0), *_decimals(value)])


@lru_cache(maxsize=_CACHED_VALUES)
def few(value: Real, is_sign_expected: bool = False) -> tuple[str, ...]:
    """For a system that shows its list: the stated spellings, and one habit at a time on the usual."""
    to_sign = stated(value) if is_sign_expected else usual(value)
    habits = [*_signed(to_sign), *_other_points(usual(value)), *_other_forms(value)]
    return _unique([*stated(value), *habits, *_as_python_prints(value)])


@lru_cache(maxsize=_CACHED_VALUES)
def listed(value: Real) -> tuple[str, ...]:
    """The stated spellings, and the commonest of those that ignore the stated format."""
    to_sign = [*stated(value), *_other_forms(value), *_other_points(usual(value))]
    others = [
        *_fractions(value, _LISTED_MULTIPLES),
        *_other_points(_decimals(value)),
        *_shortened(value, range(MOST_STATED_DIGITS + 1, _CALCULATOR_DIGITS + 1), cut=False),
    ]
    fitting = [text for text in others if len(text) <= BOX_WIDTH]
    return _unique([*to_sign, *_signed(to_sign), *fitting, *_as_python_prints(value)])


@lru_cache(maxsize=_CACHED_VALUES)
def usual(value: Real) -> tuple[str, ...]:
    """The few spellings that are worth a copy of a mistake's feedback."""
    texts = _exact_decimal(value)
    if not texts or len(texts[0].lstrip("-0.").replace(".", "")) > SIGNIFICANT_DIGITS:
        texts += _shortened(value, (SIGNIFICANT_DIGITS, SIGNIFICANT_DIGITS + 1), cut=False)
    if isinstance(value, Q):
        texts.insert(0, str(value))
    return _unique([text for text in texts if len(text) <= BOX_WIDTH])


@lru_cache(maxsize=_CACHED_VALUES)
def pattern(value: Real) -> str:
    """An anchored pattern, in the syntax that XML Schema, JavaScript, Java and .NET share."""
    size = -value if value < 0 else value
    decimals = [*_decimals(size), *_shortened(size, [_SETTLED_DIGITS])]
    padded = set(decimals)
    choices = [text.replace("/", " */ *") for text in _fractions(size, _MATCHED_MULTIPLES)]
    choices += [text.replace(" ", " +").replace("/", " */ *") for text in _mixed(size)]
    choices += [
        decimal_pattern(text) + ("0*" if "." in text else "([.]|[.,]0+)?")
        for text in decimals
        if not (text.endswith("0") and "." in text and text[:-1].rstrip(".") in padded)
    ]
    if size != 0:
        exact = approximate(size)
        place = min(magnitude(exact) - _SETTLED_DIGITS + 1, -1)
        settled = decimal_text(min(shortenings(exact, place)), -place)
        choices.append(decimal_pattern(settled) + "[0-9]*")
    sign = "[−–-] *" if value < 0 else "([+] *)?" if value > 0 else "[+−–-]?"
    return f"^( *{sign}({'|'.join(_unique(choices))}) *)$"


def joined(values: Sequence[Real]) -> tuple[str, ...]:
    """Several rational numbers in one box."""
    bare = [separator.join(map(str, values)) for separator in (",", ", ")]
    return _unique([*bare, *[f"({text})" for text in bare]])


def typed_name(option: str) -> str:
    """An option as a student is told to type it: `h1` for `h_1`."""
    return option.replace("_", "") if _INDEXED_NAME.fullmatch(option) else str(option)


def selections(options: Sequence[str]) -> tuple[str, ...]:
    """One option, or several in the order listed. A few may come in any order."""
    orders = permutations(options) if len(options) <= _MOST_NAMES_IN_ANY_ORDER else [options]
    return _unique(
        separator.join(map(spell, order)) or "none"
        for order in orders
        for spell in (typed_name, str)
        for separator in (", ", ",")
    )


def any_of(texts: Iterable[str]) -> str:
    """An anchored pattern for these texts, with any spaces round their commas."""
    escaped = (re.sub(r"([\\.?*+^$|(){}\[\]])", r"\\\1", text) for text in texts)
    return f"^( *({'|'.join(_unique(re.sub(', ?', ' *, *', text) for text in escaped))}) *)$"


def _fractions(value: Real, multiples: int) -> list[str]:
    if not isinstance(value, Q):
        return []
    top, bottom = int(value.numerator), int(value.denominator)
    return [str(value), *[f"{top * k}/{bottom * k}" for k in range(1, multiples + 1)]]


def _mixed(value: Real) -> list[str]:
    if not isinstance(value, Q):
        return []
    whole, rest = divmod(abs(value.numerator), value.denominator)
    return [f"{'-' * (value < 0)}{whole} {rest}/{value.denominator}"] if whole and rest else []


def _other_forms(value: Real) -> list[str]:
    """`3.`, `3 / 2` and `1 1/2`."""
    if not isinstance(value, Q):
        return []
    if value.denominator == 1:
        return [f"{value}."]
    return [f"{value.numerator} / {value.denominator}", *_mixed(value)]


def _other_points(texts: Sequence[str]) -> list[str]:
    """`.5` and `0,5`."""
    bare = [text.replace("0.", ".", 1) for text in texts if text.startswith(("0.", "-0."))]
    return bare + [text.replace(".", ",") for text in texts if "." in text]


def _signed(texts: Sequence[str]) -> list[str]:
    """With a plus, or with the minus of typeset text."""
    return [f"−{text[1:]}" if text[0] == "-" else f"+{text}" for text in texts]


def _as_python_prints(value: Real) -> list[str]:
    if value == 0:
        return ["-0.0"]
    exact = approximate(value)
    return [repr(int(exact.numerator) / int(exact.denominator))] if abs(exact) < 1e16 else []


@lru_cache(maxsize=_CACHED_VALUES)
def _decimals(value: Real) -> tuple[str, ...]:
    if value == 0:
        return tuple(decimal_text(Q(0), places) for places in range(MOST_STATED_DIGITS + 1))
    texts = _exact_decimal(value)
    if texts and isinstance(value, Q):
        short = range(len(texts[0].partition(".")[2]), SIGNIFICANT_DIGITS - magnitude(value))
        texts += [decimal_text(value, places) for places in short]
    return _unique(texts + _shortened(value, range(SIGNIFICANT_DIGITS, MOST_STATED_DIGITS + 1)))


def _exact_decimal(value: Real) -> list[str]:
    if not isinstance(value, Q) or (places := decimal_places(value)) is None:
        return []
    return [decimal_text(value, places)]


def _shortened(value: Real, digit_counts: Iterable[int], *, cut: bool = True) -> list[str]:
    if value == 0:
        return []
    exact, texts = approximate(value), []
    first = magnitude(exact)
    for digits in digit_counts:
        places = digits - 1 - first
        for short in reversed(shortenings(exact, -places, cut=cut)):
            text = decimal_text(short, places)
            if places > 0 and len(text.replace(".", "").lstrip("-0")) > digits:
                texts.append(text[:-1].rstrip("."))  # 0.9996 to three digits is 1.00.
            texts.append(text)
    return texts


def decimal_pattern(text: str) -> str:
    return f"(0?[.]|0,){text[2:]}" if text.startswith("0.") else text.replace(".", "[.,]")


def _unique(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))

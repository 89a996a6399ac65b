"""The key to an own part, as its author wrote it. What could be read in two ways is refused."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from string import ascii_uppercase
from typing import Any, cast

from boostdrill.answer_keys.errors import InputError, Unreadable
from boostdrill.answer_keys.parts import Kind, Value
from boostdrill.answer_keys.policy import shortenings
from boostdrill.answer_keys.rationals import Mat, Q, Vec, magnitude
from boostdrill.answer_keys.reading import read_key
from boostdrill.answer_keys.reading.spelling import split_outside_brackets

_LONGEST_DENOMINATOR, _KEPT_DIGITS = 10**20, 12


def as_typed(value: Any) -> Any:
    """A TOML number, or a list of them, as a student would type it."""
    if isinstance(value, list):
        return f"({', '.join([str(as_typed(entry)) for entry in value])})"
    return f"{Decimal(repr(value)):f}" if type(value) in (int, float) else value


def checked_answer(answer: object, options: Sequence[str]) -> str | list[str]:
    if options and isinstance(answer, list):
        if not answer:
            raise InputError('no option is right. Add one such as "None of these".')
        return sorted({_chosen(one, options) for one in answer})
    if options:
        return _chosen(answer, options)
    if not isinstance(text := as_typed(answer), str) or not text.strip():
        raise InputError("give a number or a vector. Leave answer out to mark the part by hand.")
    value_of(text.strip())
    return text.strip()


def _chosen(answer: object, options: Sequence[str]) -> str:
    """A letter wins over an option's words, as it does when a student types it."""
    letters = list(ascii_uppercase[: len(options)])
    if isinstance(answer, str) and answer.strip().upper() in letters:
        return answer.strip().upper()
    if isinstance(answer, str) and answer in options:
        return letters[options.index(answer)]
    raise InputError(
        f'give the right option\'s letter, "A" to "{letters[-1]}", or a list such as ["A", "B"].'
    )


def value_of(text: str) -> Value:
    is_one = len(split_outside_brackets(text, ",")) == 1
    items = split_outside_brackets(text[1:-1], ",") if is_one and text[0] in "([" else []
    if ";" in text or (len(items) < 2 and "," in text):
        raise InputError(
            f"{text!r} could be one number or several. Write a decimal with a point, "
            "and a vector in brackets, as in (1, 2.5)."
        )
    if any(item.strip() in ("", "?") for item in items[:-1]) or "?" in text:
        raise InputError("give every entry.")
    kind = Kind.VECTOR if len(items) > 1 else Kind.NUMBER
    if len(items) > 1 and all("," in item for item in items):
        kind = Kind.MATRIX
    try:
        return cast(Value, _short(read_key(text, kind)))
    except Unreadable as error:
        raise InputError(
            f"{text[:60]!r} is not a number or a vector. {error} "
            "For a word, give options, or leave answer out to mark the part by hand."
        ) from error


def _short(value: Any) -> Any:
    """The reader holds e as a fraction of forty digits, which no bank should list."""
    if isinstance(value, Vec | Mat):
        return type(value)(map(_short, value))
    if isinstance(value, Q) and value.denominator > _LONGEST_DENOMINATOR:
        return shortenings(value, magnitude(value) - _KEPT_DIGITS + 1, cut=False)[0]
    return value

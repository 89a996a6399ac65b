"""Read what a student typed into an exact value. A reading never depends on the key's value."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from boostdrill.answer_keys.closed_forms import approximate, coefficients
from boostdrill.answer_keys.errors import Unreadable
from boostdrill.answer_keys.parts import Kind, Part, Value, as_text
from boostdrill.answer_keys.policy import Number, shortenings
from boostdrill.answer_keys.rationals import Mat, Q, Vec, decimal_text
from boostdrill.answer_keys.reading import spelling
from boostdrill.answer_keys.reading.grammar import KNOWN_WORDS, parse
from boostdrill.answer_keys.reading.lists import BLANK, read_matrix, read_vector
from boostdrill.answer_keys.reading.names import read_name, read_names

_LABEL = re.compile(r"[(\[|]*\s*\\?[^\W\d_][^<>!≤≥≠]*")
_COLON_LABEL = re.compile(r"^[^\W\d][\w ]*:")
_WORD = re.compile(r"[^\W\d_]+")
_THOUSANDS = re.compile(r"(?<![\d.,])([1-9]\d{0,2}),(\d{3})(?![\d.]|,\d)")
_HEDGES = {"not", "or", "no"}


class Reading(NamedTuple):
    value: Value
    numbers: Sequence[Number] = ()
    """The value's entries as they were written; none for a name."""
    blanks: frozenset[int] = frozenset()
    """The entries that were left empty. The value holds 0 for them."""
    others: Sequence[Reading] = ()
    """Readings that are just as possible, as of `2,167`. The best one counts."""

    @property
    def text(self) -> str:
        """How the answer was read: exact, with decimals left as decimals."""
        if isinstance(self.value, Q):
            return _number_text(self.numbers[0])
        if isinstance(self.value, Vec):
            return f"({', '.join(map(_number_text, self.numbers))})"
        return as_text(self.value)


def read_answer(part: Part, typed: str) -> Reading:
    """Raises Unreadable. Of the part, only its kind, shape and options are used."""
    return _read(typed, part.kind, part.shape, part.options)


def read_key(text: str, kind: str, options: Sequence[str] = ()) -> Value:
    """A value as key files write it, which shows its own shape."""
    shape: tuple[int, ...] = ()
    inner = text.strip()[1:-1]
    if kind == Kind.VECTOR:
        shape = (len(spelling.split_outside_brackets(inner, ",")),)
    elif kind == Kind.MATRIX:
        rows = spelling.split_outside_brackets(inner, ";" if ";" in inner else ",")
        shape = (len(rows), rows[0].count(",") + 1)
    elif kind == Kind.EXPRESSION and "beta" in text:
        shape = (1,)
    return _read(text, Kind(kind), shape, options).value


def _read(typed: str, kind: Kind, shape: tuple[int, ...], options: Sequence[str]) -> Reading:
    if kind is Kind.CHOICE:
        return Reading(read_name(spelling.respell(typed), options))
    if kind is Kind.CHOICES:
        return Reading(read_names(spelling.respell(typed), options))
    return _read_numbers(typed, kind, shape)


@lru_cache(maxsize=4096)
def _read_numbers(typed: str, kind: Kind, shape: tuple[int, ...]) -> Reading:
    text = spelling.respell(typed)
    reading = _read_chain(text, kind, shape)
    with suppress(Unreadable):
        if (grouped := _THOUSANDS.sub(r"\1\2", text)) != text:
            return reading._replace(others=(_read_chain(grouped, kind, shape),))
    return reading


def _read_chain(text: str, kind: Kind, shape: tuple[int, ...]) -> Reading:
    spelling.refuse_date(text)
    spelling.refuse_bad_brackets(text)
    links = spelling.split_outside_brackets(_COLON_LABEL.sub("", text), "=~")
    takes_beta = kind is Kind.EXPRESSION and bool(shape)
    while len(links) > 1 and (not links[0] or _is_label(links[0], takes_beta)):
        del links[0]
    # A sentence may end in a full stop.
    links[-1] = re.sub(r"(?<=[\d)\]}a-z])\.$", "", links[-1])
    return _most_exact([_read_link(link, kind, shape) for link in links if link or len(links) == 1])


def _is_label(text: str, takes_beta: bool) -> bool:
    words = set(_WORD.findall(text.lower())) - KNOWN_WORDS
    words -= {"beta"} if takes_beta else set()
    return (
        _LABEL.fullmatch(text) is not None and (bool(words) or text == "e") and not words & _HEDGES
    )


def _read_link(text: str, kind: Kind, shape: tuple[int, ...]) -> Reading:
    entries: Any
    if kind is Kind.VECTOR:
        numbers = read_vector(text, shape[0])
        entries = [number.value for number in numbers]
        return Reading(Vec(entries), numbers, _blanks(numbers))
    if kind is Kind.MATRIX:
        numbers = read_matrix(text, *shape)
        entries = [number.value for number in numbers]
        rows = range(0, len(entries), shape[1])
        return Reading(
            Mat(Vec(entries[at : at + shape[1]]) for at in rows), numbers, _blanks(numbers)
        )
    number, literals = parse(text, allow_beta=bool(shape))
    if not shape:
        return Reading(number.value, [number])
    written = {literal.value: literal for literal in literals}
    weights = [
        written.get(abs(weight), Number(weight, None, number.has_decimals))._replace(value=weight)
        for weight in coefficients(number.value)
    ]
    return Reading(number.value, weights)


def _blanks(numbers: Sequence[Number]) -> frozenset[int]:
    blanks = frozenset(at for at, number in enumerate(numbers) if number is BLANK)
    if len(blanks) == len(numbers):
        raise Unreadable("There is no answer here.")
    return blanks


def _most_exact(links: list[Reading]) -> Reading:
    """The link of a chain such as `1/6 = 0.17` of which every other is a shortening."""

    if len(links) == 1:
        return links[0]

    def roughness(link: Reading) -> tuple[int, int]:
        return (
            sum(n.has_decimals for n in link.numbers),
            sum(n.last_digit is None for n in link.numbers),
        )

    for exact in sorted(links, key=roughness):
        if all(link.value == exact.value or _shortens(link, exact) for link in links):
            return exact
    raise Unreadable("The two sides of an = differ, so it is not clear which is your answer.")


def _shortens(short: Reading, exact: Reading) -> bool:
    return len(short.numbers) == len(exact.numbers) and all(
        a.value == b.value
        or (
            a.has_decimals
            and a.last_digit is not None
            and a.value in shortenings(approximate(b.value), a.last_digit)
        )
        for a, b in zip(short.numbers, exact.numbers, strict=True)
    )


def _number_text(number: Number) -> str:
    if number.has_decimals and number.last_digit is not None and isinstance(number.value, Q):
        return decimal_text(number.value, -number.last_digit)
    return as_text(number.value)

"""What must be the same in two problems for them to take equal effort."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

from boostdrill.answer_keys.parts import Kind, Part
from boostdrill.answer_keys.rationals import Q


def outline(problem: Any, parts: Sequence[Part]) -> str:
    """The sizes and the parts, and which of the data and the answers hold fractions."""
    answers = [
        (part.name, len(part.options), None if part.kind is Kind.EXPRESSION else _look(part.answer))
        for part in parts
    ]
    # A lone setting stays free: whether a bandwidth is whole would tell whether boosting converges.
    data = [_look(field) for field in problem if not isinstance(field, Q)]
    return repr((*data, *answers))


def _look(value: object) -> tuple[Hashable, bool]:
    """A value's size, and whether it holds a fraction."""
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list | tuple):
        return value is None, isinstance(value, Q) and value.denominator > 1
    looks = list(map(_look, value))
    return tuple([size for size, _ in looks]), any(has_fraction for _, has_fraction in looks)

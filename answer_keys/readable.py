"""Answers as the Python API hands them out: equal to the engine's, but readable at a prompt."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from boostdrill.answer_keys.grading import Grade
from boostdrill.answer_keys.marking import Mark
from boostdrill.answer_keys.parts import Mistake, Part
from boostdrill.answer_keys.rationals import Mat, Q, Vec
from boostdrill.answer_keys.reading import Reading


class Rational(Fraction):
    """A rational that prints as `3/2`. gmpy2's prints as `mpq(3,2)`, and cannot be subclassed."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)

    def __mpq__(self) -> Q:
        """Lets gmpy2 compare and calculate with it."""
        return Q(self.numerator, self.denominator)

    @property  # type: ignore[misc]
    def __class__(self) -> type[Q]:  # type: ignore[override]
        """Keeps `isinstance(answer, Q)` true, so an answer goes wherever a `Q` does."""
        return Q


def _calculated_by_gmpy2(name: str) -> Callable[..., Any]:
    operation = getattr(Q, name)
    return lambda self, *others: readable(operation(self.__mpq__(), *others))


# Fraction's own operators would give a plain Fraction, which neither prints well nor counts as a Q.
for _name in ("add", "radd", "sub", "rsub", "mul", "rmul", "truediv", "rtruediv", "pow", "neg", "abs"):  # fmt: skip
    setattr(Rational, f"__{_name}__", _calculated_by_gmpy2(f"__{_name}__"))


def readable(value: Any) -> Any:
    """An equal value, part or mark whose rationals print well."""
    if type(value) is Q:
        return Rational(int(value.numerator), int(value.denominator))
    if type(value) in (Vec, Mat, tuple):
        return type(value)(map(readable, value))
    if type(value) in (Part, Mistake, Mark, Reading):
        return type(value)(*map(readable, value))
    return value


def readable_grade(grade: Grade) -> Grade:
    return Grade({name: readable(mark) for name, mark in grade.parts.items()}, grade.max)

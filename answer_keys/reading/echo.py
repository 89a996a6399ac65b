"""An expression written back as it was typed, with the brackets that show how it was understood."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from boostdrill.answer_keys.rationals import Q

_SUM, _QUOTIENT, _PRODUCT, _POWER, _ATOM = range(5)
_FUNCTIONS = {"ln": "\\ln", "log": "\\ln", "exp": "\\exp", "logit": "\\operatorname{logit}"}


class Echo(NamedTuple):
    text: str
    """Reads back to the same value."""
    tex: str
    binding: int = _ATOM
    """How tightly the outermost operation holds together."""


def atom(text: str) -> Echo:
    return Echo(text, text)


def rational(value: Q) -> Echo:
    top = atom(str(abs(value.numerator)))
    size = top if value.denominator == 1 else quotient(top, atom(str(value.denominator)))
    return negative(size) if value < 0 else size


def negative(operand: Echo) -> Echo:
    # Spreadsheets take -2^2 for 4.
    is_unclear = operand.binding == _POWER and operand.text[0].isdigit()
    text, tex, binding = _operand(operand, _ATOM if is_unclear else _QUOTIENT)
    return Echo(f"-{text}", f"-{tex}", min(binding, _PRODUCT))


def total(left: Echo, sign: str, right: Echo) -> Echo:
    right = _operand(right, _QUOTIENT)
    return Echo(f"{left.text} {sign} {right.text}", f"{left.tex} {sign} {right.tex}", _SUM)


def product(left: Echo, right: Echo) -> Echo:
    left_tex = _bracketed(left).tex if left.binding == _SUM else left.tex
    left = left if left.binding >= _PRODUCT else _bracketed(left)
    right = _operand(right, _POWER)
    times, tex_times = (" ", " \\, ") if right.text[0].isalpha() else ("*", " \\cdot ")
    return Echo(left.text + times + right.text, left_tex + tex_times + right.tex, _PRODUCT)


def quotient(top: Echo, bottom: Echo) -> Echo:
    above = top if top.binding >= _PRODUCT else _bracketed(top)
    text = f"{above.text}/{_operand(bottom, _POWER).text}"
    # In a stack of fractions, the main bar is hard to tell.
    over, under = (_bracketed(e).tex if e.binding == _QUOTIENT else e.tex for e in (top, bottom))
    return Echo(text, f"\\frac{{{over}}}{{{under}}}", _QUOTIENT)


def power(base: Echo, exponent: Echo) -> Echo:
    base = _operand(base, _ATOM)
    text = f"{base.text}^{_operand(exponent, _ATOM).text}"
    return Echo(text, f"{{{base.tex}}}^{{{exponent.tex}}}", _POWER)


def call(function: str, argument: Echo) -> Echo:
    if function not in _FUNCTIONS:
        return Echo(f"sqrt({argument.text})", f"\\sqrt{{{argument.tex}}}")
    text, tex, _ = _bracketed(argument)
    return Echo(function + text, _FUNCTIONS[function] + tex)


def vector(entries: Sequence[Echo]) -> Echo:
    texts, texs, _ = zip(*entries, strict=True)
    return _bracketed(Echo(", ".join(texts), ", ".join(texs)))


def matrix(rows: Sequence[Sequence[Echo]]) -> Echo:
    text = ", ".join(f"[{', '.join(entry.text for entry in row)}]" for row in rows)
    tex = " \\\\ ".join(" & ".join(entry.tex for entry in row) for row in rows)
    return Echo(f"[{text}]", f"\\begin{{pmatrix}} {tex} \\end{{pmatrix}}")


def _operand(echo: Echo, least_binding: int) -> Echo:
    return _bracketed(echo) if echo.binding < least_binding or echo.text[0] == "-" else echo


def _bracketed(echo: Echo) -> Echo:
    tex = f"\\left({echo.tex}\\right)" if "\\frac" in echo.tex else f"({echo.tex})"
    return Echo(f"({echo.text})", tex)

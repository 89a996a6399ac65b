# mypy: ignore-errors
"""gmpy2's rationals: Python's own Fraction, with short cuts for its commonest operations.

The search for a slip works a problem hundreds of times. Without these it would be felt.
"""

import operator
import sys
from fractions import Fraction
from math import gcd

sys.set_int_max_str_digits(0)  # gmpy2 prints a number of any length.

mpq = Fraction
_blank = object.__new__
_SMALL = {whole: Fraction(whole) for whole in range(-200, 201)}


def _arithmetic(name, top_and_bottom):
    general = getattr(Fraction, name)

    def quick(x, y):
        if type(y) is Fraction:
            top, bottom = top_and_bottom(x._numerator, x._denominator, y._numerator, y._denominator)
        elif type(y) is int:
            top, bottom = top_and_bottom(x._numerator, x._denominator, y, 1)
        else:
            return general(x, y)
        if bottom != 1:
            if not bottom:
                return general(x, y)
            shared = gcd(top, bottom) if bottom > 0 else -gcd(top, bottom)
            top, bottom = top // shared, bottom // shared
        if bottom == 1 and top in _SMALL:
            return _SMALL[top]
        made = _blank(Fraction)
        made._numerator, made._denominator = top, bottom
        return made

    setattr(Fraction, name, quick)


def _comparison(name):
    general, holds = getattr(Fraction, name), getattr(operator, name)

    def quick(x, y):
        if type(y) is Fraction:
            return holds(x._numerator * y._denominator, y._numerator * x._denominator)
        if type(y) is int:
            return holds(x._numerator, y * x._denominator)
        return general(x, y)

    setattr(Fraction, name, quick)


for _name in ("__add__", "__radd__"):
    _arithmetic(_name, lambda a, b, c, d: (a + c, b) if b == d else (a * d + c * b, b * d))
for _name in ("__mul__", "__rmul__"):
    _arithmetic(_name, lambda a, b, c, d: (a * c, b * d))
_arithmetic("__sub__", lambda a, b, c, d: (a - c, b) if b == d else (a * d - c * b, b * d))
_arithmetic("__rsub__", lambda a, b, c, d: (c * b - a * d, b * d))
_arithmetic("__truediv__", lambda a, b, c, d: (a * d, b * c))
for _name in ("__eq__", "__lt__", "__le__", "__gt__", "__ge__"):
    _comparison(_name)

"""gmpy2's rationals."""

import sys
from fractions import Fraction as mpq

__all__ = ["mpq"]

sys.set_int_max_str_digits(0)  # gmpy2 prints a number of any length.

"""Exact linear algebra, whichever rationals SymPy uses."""

import os
import random
import subprocess
import sys

import sympy

from boostdrill.answer_keys.rationals import Mat, Q, Vec
from boostdrill.generator.solver import linear
from boostdrill.generator.solver.linear import least_squares


def test_least_squares_agrees_with_sympy_on_few_columns():
    dice, dependent = random.Random(1), 0
    for _ in range(300):
        columns = Mat.of([dice.choices((-1, 0, 1, 2), k=3) for _ in range(dice.randint(1, 3))])
        target = Vec.of(dice.choices(range(-5, 6), k=3)) / 2
        fit, design = least_squares(tuple(columns), target), sympy.Matrix(columns).T
        assert fit.is_unique == (design.rank() == len(columns))
        assert not any(columns @ fit.residual)
        assert design * sympy.Matrix(fit.coefficients) == sympy.Matrix(target - fit.residual)
        assert all(type(weight) is Q for weight in fit.coefficients)
        dependent += not fit.is_unique
    assert dependent


def test_the_key_does_not_depend_on_sympys_ground_types():
    def key(ground_types):
        arguments = [
            "generate",
            "smoothers",
            "lasso",
            "omp",
            "--level",
            "hard",
            "--seed",
            "1",
            "--format",
            "json",
        ]
        return subprocess.run(
            [sys.executable, "-P", "-m", "boostdrill.cli", *arguments],
            env=os.environ | {"SYMPY_GROUND_TYPES": ground_types},
            capture_output=True,
            check=True,
        ).stdout

    assert key("python") == key("gmpy")


def test_small_matrices_agree_with_sympy():
    dice = random.Random(1)
    signs = set()
    for _ in range(150):
        size = dice.randint(1, 4)
        rows = Mat.of([[dice.randint(-2, 2) for _ in range(size)] for _ in range(size)])
        theirs = sympy.Matrix(rows)
        assert linear.determinant(rows) == theirs.det()
        assert linear.are_independent(rows) == (theirs.rank() == size)
        assert sympy.Matrix(linear.power(rows, exponent := dice.randint(0, 12))) == theirs**exponent
        for both in (theirs + theirs.T, theirs * theirs.T):
            sign = 1 if both.is_positive_definite else 0 if both.is_positive_semidefinite else -1
            assert (
                linear.least_eigenvalue_sign(Mat.of(map(int, row) for row in both.tolist())) == sign
            )
            signs.add(sign)
    assert signs == {-1, 0, 1}

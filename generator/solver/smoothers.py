"""Nadaraya-Watson smoothers, and L2 boosting of a linear smoother from the zero fit."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from boostdrill.answer_keys.rationals import ONE, ZERO, Mat, Q, Vec
from boostdrill.generator.solver.linear import determinant, least_eigenvalue_sign, power

Kernel: TypeAlias = Literal["uniform", "triangular", "epanechnikov"]
Limit: TypeAlias = Literal["identity", "projection", "none"]
"""Where B_m goes: to I, to a matrix that never fits some responses, or off without bound."""


class Stage(NamedTuple):
    residual: Vec
    """Before the stage."""
    smoothed: Vec
    fit: Vec


def kernel_shape(kernel: Kernel, u: Q) -> Q:
    """The formula that holds for |u| <= 1, without the constant factor, which cancels."""
    return ONE if kernel == "uniform" else 1 - abs(u) if kernel == "triangular" else 1 - u * u


def kernel_values(x: Vec, at: Q, kernel: Kernel, bandwidth: Q) -> Vec:
    distances = [(at - point) / bandwidth for point in x]
    return Vec([kernel_shape(kernel, u) if abs(u) <= 1 else ZERO for u in distances])


@lru_cache(maxsize=256)
def kernel_matrix(x: Vec, kernel: Kernel, bandwidth: Q) -> Mat:
    return Mat([kernel_values(x, at, kernel, bandwidth) for at in x])


def normalised(weights: Vec) -> Vec:
    return weights / weights.total()


@lru_cache(maxsize=256)
def hat_matrix(x: Vec, kernel: Kernel, bandwidth: Q) -> Mat:
    return Mat(map(normalised, kernel_matrix(x, kernel, bandwidth)))


def trace(matrix: Mat) -> Q:
    return sum([row[i] for i, row in enumerate(matrix)], ZERO)


def boost(hat: Mat, y: Vec, stages: int, shrinkage: Q = ONE) -> Iterator[Stage]:
    fit = Vec.filled(len(y))
    for _ in range(stages):
        stage = next_stage(hat, y, fit, shrinkage)
        fit = stage.fit
        yield stage


def next_stage(hat: Mat, y: Vec, fit: Vec, shrinkage: Q = ONE) -> Stage:
    residual = y - fit
    smoothed = hat @ residual
    return Stage(residual, smoothed, fit + smoothed * shrinkage)


@lru_cache(maxsize=256)
def matrix_power(matrix: Mat, exponent: int) -> Mat:
    return power(matrix, exponent)


def identity_minus(matrix: Mat, factor: Q = ONE) -> Mat:
    """I - factor * matrix."""
    return Mat(
        Vec([int(i == j) - factor * entry for j, entry in enumerate(row)])
        for i, row in enumerate(matrix)
    )


@lru_cache(maxsize=256)
def boosting_matrix(hat: Mat, stages: int, shrinkage: Q = ONE) -> Mat:
    """B_m = I - (I - shrinkage * H)^m, which turns y into the fit after m stages."""
    return identity_minus(matrix_power(identity_minus(hat, shrinkage), stages))


@lru_cache(maxsize=256)
def leading_minors(matrix: Mat) -> Vec:
    sizes = range(1, len(matrix) + 1)
    return Vec([determinant([row[:size] for row in matrix[:size]]) for size in sizes])


@lru_cache(maxsize=256)
def boosting_limit(kernel_weights: Mat) -> Limit:
    """For a shrinkage in (0, 1], from the symmetric matrix whose normalised rows are H.

    Its eigenvalues have the signs of H's.
    """
    sign = least_eigenvalue_sign(kernel_weights)
    return "identity" if sign > 0 else "none" if sign else "projection"


def convolve(left: Vec, right: Vec) -> Vec:
    sums = [ZERO] * (len(left) + len(right) - 1)
    for i, a in enumerate(left):
        for j, b in enumerate(right):
            sums[i + j] += a * b
    return Vec(sums)


def widened(weights: Vec) -> Vec:
    """Centred weights, padded with zeros to the length of their convolution with themselves."""
    zeros = (ZERO,) * (len(weights) // 2)
    return Vec((*zeros, *weights, *zeros))


def twiced(weights: Vec) -> Vec:
    """2k - k*k: the weights of two boosting steps on an even grid, away from its ends."""
    return widened(weights) * 2 - convolve(weights, weights)


def moment(weights: Vec, power: int) -> Q:
    """The sum of j**power * k_j, with j = 0 at the middle weight."""
    reach = len(weights) // 2
    return sum([j**power * k for j, k in enumerate(weights, -reach)], ZERO)

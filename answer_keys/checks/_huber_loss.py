"""Huber loss and its slope, piece by piece as they are defined."""

import numpy as np

from boostdrill.answer_keys.checks._squares import Array


def huber_losses(residual: Array, delta: float) -> Array:
    size = np.abs(residual)
    return np.where(size <= delta, size**2 / 2, delta * (size - delta / 2))


def huber_slopes(residual: Array, delta: float) -> Array:
    return np.where(np.abs(residual) <= delta, residual, delta * np.sign(residual))

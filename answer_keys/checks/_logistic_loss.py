"""The derivatives of logistic loss, taken numerically from its definition."""

import numpy as np

from boostdrill.answer_keys.checks._squares import Array

_CIRCLE = 0.25 * np.exp(2j * np.pi * np.arange(16) / 16)


def derivatives(y: Array, log_odds: Array) -> tuple[Array, Array]:
    """The first and second, by Cauchy's integral formula, which loses no digits to a small step."""
    around = log_odds[:, None] + _CIRCLE
    loss = np.log(1 + np.exp(around)) - y[:, None] * around
    return (loss / _CIRCLE).mean(axis=1).real, 2 * (loss / _CIRCLE**2).mean(axis=1).real

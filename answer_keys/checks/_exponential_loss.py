"""AdaBoost from its definition as stagewise fitting of the loss exp(-y F)."""

import numpy as np

from boostdrill.answer_keys.checks._squares import Array


def loss_shares(margins: Array) -> Array:
    """AdaBoost's weights, from each point's y F."""
    losses = np.exp(-margins)
    shares: Array = losses / losses.sum()
    return shares


def best_step(y: Array, fit: Array, votes: Array) -> float:
    """Where the derivative of the loss along these votes, a sum of two exponentials, is zero."""
    losses = np.exp(-y * fit)
    return float(np.log(losses[votes == y].sum()) - np.log(losses[votes != y].sum())) / 2

"""What a Newton step needs: the derivatives of a loss in the fit, and the logistic link."""

from __future__ import annotations

from typing import NamedTuple

from boostdrill.answer_keys.closed_forms import Real, log
from boostdrill.answer_keys.rationals import ONE, Q, Vec
from boostdrill.generator.solver.exponentials import rational_exp


class Derivatives(NamedTuple):
    g: Vec
    k: Vec


def of_squared_loss(y: Vec, fit: Vec) -> Derivatives:
    """Of (y - F)^2 / 2."""
    return Derivatives(fit - y, Vec.filled(len(y), ONE))


def of_logistic_loss(y: Vec, probabilities: Vec) -> Derivatives:
    """Of the negative log-likelihood of labels 0 and 1, in the log-odds."""
    return Derivatives(probabilities - y, Vec([p * (1 - p) for p in probabilities]))


def log_odds(probability: Q) -> Real:
    return log(probability / (1 - probability))


def probability_of(log_odds: Real) -> Q:
    """Exact for the logarithm of a rational, and otherwise rounded."""
    odds = rational_exp(log_odds)
    return odds / (1 + odds)


def logistic_fault(y: Vec, probabilities: Vec | None) -> str:
    """Why logistic loss makes no sense on these data; empty if it does."""
    if not set(y) <= {0, 1}:
        return "Under logistic loss every y must be 0 or 1."
    if probabilities and (
        len(probabilities) != len(y) or not all(0 < p < 1 for p in probabilities)
    ):
        return "probabilities must hold one value for each y, above 0 and below 1."
    return ""


def current_probabilities(n: int, probabilities: Vec | None) -> Vec:
    return probabilities or Vec.filled(n, Q(1, 2))


def newton_derivatives(loss: str, y: Vec, start: Vec, probabilities: Vec | None) -> Derivatives:
    if loss == "squared":
        return of_squared_loss(y, start)
    return of_logistic_loss(y, current_probabilities(len(y), probabilities))


def newton_fault(
    loss: str, y: Vec, start: Vec, probabilities: Vec | None, lambda_: Q, gamma: Q
) -> str:
    """Why a Newton stump makes no sense with these settings; empty if it does."""
    if lambda_ < 0 or gamma < 0:
        return "lambda and gamma must not be negative."
    if loss == "squared":
        return 'probabilities go with the loss "logistic".' if probabilities else ""
    if any(start):
        return "Under logistic loss, give the current model as probabilities, not as start."
    return logistic_fault(y, probabilities)

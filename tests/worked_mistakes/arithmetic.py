"""Exact arithmetic that shares nothing with the product."""

from fractions import Fraction

import numpy as np


def v(*entries):
    return np.array([Fraction(entry) for entry in entries])


def risk(residual):
    return residual @ residual / (2 * len(residual))


def coefficient(residual, h):
    return residual @ h / (h @ h)


def gain(residual, h):
    return (residual @ h) ** 2 / (h @ h)


def after(residual, *learners):
    """The residual after a full step along each learner in turn."""
    for h in learners:
        residual = residual - coefficient(residual, h) * h
    return residual


def joint(residual, *learners):
    """The least-squares coefficients, by elimination in the normal equations."""
    rows = [v(*(h @ other for other in (*learners, residual))) for h in learners]
    for i in range(len(rows)):
        pivot = rows[i] / rows[i][i]
        rows = [pivot if k == i else row - row[i] * pivot for k, row in enumerate(rows)]
    return v(*(row[-1] for row in rows))


def after_joint(residual, *learners):
    return residual - joint(residual, *learners) @ np.array(learners)


def stages(residual, learners, count, shrinkage):
    """Each learner's total coefficient after so many greedy stages."""
    totals = v(*[0] * len(learners))
    for _ in range(count):
        j = np.argmax([gain(residual, h) for h in learners])
        step = shrinkage * coefficient(residual, learners[j])
        totals[j], residual = totals[j] + step, residual - step * learners[j]
    return totals


def largest(scores, name="h"):
    """The learner with the largest score, where no other ties with it."""
    scores = list(scores)
    assert scores.count(max(scores)) == 1
    return f"{name}_{scores.index(max(scores)) + 1}"

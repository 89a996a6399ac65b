from collections.abc import Mapping
from typing import Any

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._exponential_loss import best_step, loss_shares
from boostdrill.answer_keys.checks._squares import TIE
from boostdrill.answer_keys.checks._stumps import splits


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    x, y = problem["x"], problem["y"]
    stumps = [
        (threshold, np.where(x[:, feature] <= threshold, left, -left))
        for feature, threshold in splits(x).values()
        for left in (1.0, -1.0)
    ][:: 1 if conventions["ties"] == "first" else -1]
    missed = np.array([votes != y for _, votes in stumps])
    fit = np.zeros_like(y)
    answers: dict[str, Any] = {}
    for m in range(1, problem["stages"] + 1):
        errors = missed @ loss_shares(y * fit)
        best = int(np.argmax(errors <= errors.min() + TIE))
        threshold, votes = stumps[best]
        step = best_step(y, fit, votes)
        old, fit = loss_shares(y * fit), fit + step * votes
        pair = [missed[best].argmax(), missed[best].argmin()]
        new = loss_shares(y * fit)[pair]
        answers |= {
            f"threshold_{m}": threshold,
            f"error_{m}": errors[best],
            f"alpha_{m}": step if conventions["alpha"] == "half" else 2 * step,
            f"weights_{m}": new,
            f"factors_{m}": new / old[pair],
        }
    return answers | {"loss": np.exp(-y * fit).mean()}

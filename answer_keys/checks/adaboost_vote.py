from collections.abc import Mapping

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._exponential_loss import best_step, loss_shares
from boostdrill.answer_keys.checks._squares import TIE


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    y, points = problem["y"], np.vstack([problem["x"], problem["at"]])
    scores, error = np.zeros(len(points)), None
    rules = zip(problem["features"], problem["thresholds"], problem["lefts"], strict=True)
    for feature, threshold, left in rules:
        votes = np.where(points[:, feature] <= threshold, left, -left)
        error = loss_shares(y * scores[:-1]) @ (votes[:-1] != y)
        scores = scores + best_step(y, scores[:-1], votes[:-1]) * votes
    labels = np.where(scores >= -TIE, 1, -1)
    return {
        "last_error": error,
        "score": scores[-1] * (1 if conventions["alpha"] == "half" else 2),
        "prediction": "+1" if labels[-1] > 0 else "-1",
        "training_error": (labels[:-1] != y).mean(),
        "bound": np.exp(-y * scores[:-1]).mean(),
    }

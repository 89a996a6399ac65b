"""A Newton step is a weighted ridge regression of the working response on the leaves."""

from collections.abc import Mapping

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._logistic_loss import derivatives
from boostdrill.answer_keys.checks._squares import TIE, Array
from boostdrill.answer_keys.checks._stumps import least, sides, splits


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    x, y, p, penalty = problem["x"], problem["y"], problem["probabilities"], problem["lambda"]
    if problem["loss"] == "squared":
        response, weights = y - problem["start"], np.ones(len(y))
    else:
        g, weights = derivatives(y, np.zeros(len(y)) if p is None else np.log(p / (1 - p)))
        response = -g / weights

    def ridge(members: Array) -> tuple[Array, float]:
        """The leaf weights, and the penalised sum of squares that they leave."""
        weighted = members * weights
        gram = weighted @ members.T + penalty * np.eye(len(members))
        leaves = np.linalg.solve(gram, weighted @ response)
        left = response - leaves @ members
        return leaves, float(weights @ left**2 + penalty * leaves @ leaves)

    root, unsplit = ridge(np.ones((1, len(y))))
    fits = {letter: ridge(sides(x, *split).astype(float)) for letter, split in splits(x).items()}
    letter = least({letter: loss for letter, (_, loss) in fits.items()}, conventions)
    gain = (unsplit - fits[letter][1]) * (0.5 if conventions["gain"] == "half" else 1)
    return {
        "split": letter,
        "gain": gain,
        "leaves": fits[letter][0],
        "root": root,
        "keep": "yes" if gain > problem["gamma"] + TIE * (1 + unsplit) else "no",
    }

from collections.abc import Mapping

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import TIE, fit, greedy_step


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    y, learners = problem["y"], problem["learners"]
    design, names = np.array(list(learners.values())), list(learners)
    boosted, full, chosen = np.zeros(len(names)), np.zeros(len(names)), []
    for _ in range(int(problem["stages"])):
        name, beta, _ = greedy_step(y - boosted @ design, learners)
        boosted[names.index(name)] += problem["shrinkage"] * beta
        chosen.append(name)
    used = np.abs(boosted) > TIE * np.abs(boosted).max()
    full[used] = fit(list(design[used]), y)[0]
    return {
        "learner": chosen[0],
        "coefficients": boosted,
        "least_squares": full,
        "norm_gap": float(np.linalg.norm(full, 1) - np.linalg.norm(boosted, 1)),
    }

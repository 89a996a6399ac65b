from collections.abc import Mapping
from typing import Any

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import greedy_step, risk


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    learners, left = problem["learners"], problem["y"] - problem["start"]
    totals = dict.fromkeys(learners, 0.0)
    answers: dict[str, Any] = {}
    for stage in range(1, problem["stages"] + 1):
        name, beta, _ = greedy_step(left, learners)
        step = problem["shrinkage"] * beta
        answers |= {f"learner_{stage}": name, f"step_{stage}": step}
        totals[name] += step
        left = left - step * learners[name]
    return {**answers, "coefficients": list(totals.values()), "risk": risk(left, conventions)}

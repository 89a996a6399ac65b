from collections.abc import Mapping

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import greedy_step, risk


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    target = problem["y"] - problem["start"]
    name, beta, left = greedy_step(target, problem["learners"])
    below, now, above, shrunk = (
        risk(target - step * problem["learners"][name], conventions)
        for step in (-1, 0, 1, problem["shrinkage"] * beta)
    )
    return {
        "curve": [now, (above - below) / 2, (above + below) / 2 - now],
        "beta": beta,
        "risk": risk(left, conventions),
        "reduction": now - risk(left, conventions),
        "shrunk_reduction": now - shrunk,
    }

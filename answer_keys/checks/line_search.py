from collections.abc import Mapping

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import greedy_step, risk


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    learner, beta, left = greedy_step(problem["y"] - problem["start"], problem["learners"])
    return {"learner": learner, "beta": beta, "risk": risk(left, conventions)}

from collections.abc import Mapping

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import Array, first_least, fit, risk


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    learners, target = problem["learners"], problem["y"] - problem["start"]
    low, high = problem["bounds"]

    def least(column: Array) -> tuple[float, float]:
        """A minimum lies on a bound or is stationary, so try them all."""
        free = float(fit([column], target)[0][0])
        is_permitted = (low is None or low <= free) and (high is None or free <= high)
        betas = [beta for beta in (low, high, free if is_permitted else None) if beta is not None]
        return min((risk(target - beta * column, conventions), float(beta)) for beta in betas)

    results = {name: least(column) for name, column in learners.items()}
    learner = first_least({name: left for name, (left, _) in results.items()})
    return {
        "learner": learner,
        "beta": results[learner][1],
        "risk": results[learner][0],
        "not_unique": next((name for name, h in learners.items() if not h.any()), "none"),
    }

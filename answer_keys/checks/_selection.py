"""Selection by fitting every candidate model and looking at what it leaves."""

from collections.abc import Mapping

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import first_least, fit, risk


def selection(problem: Data, conventions: Mapping[str, str], *, refit_to_rank: bool) -> Data:
    y, learners = problem["y"], problem["learners"]
    left, weights = y, dict[str, float]()
    for _ in range(int(problem["stages"])):
        used = [learners[name] for name in weights]
        trials = {
            name: (fit([*used, h], y) if refit_to_rank else fit([h], left))[1]
            for name, h in learners.items()
            if name not in weights
        }
        best = first_least({name: float(rest @ rest) for name, rest in trials.items()})
        found, left = fit([*used, learners[best]], y)
        weights = dict(zip([*weights, best], found.tolist(), strict=True))
    return {
        **{f"learner_{k}": name for k, name in enumerate(weights, 1)},
        "coefficients": [weights.get(name, 0.0) for name in learners],
        "risk": risk(left, conventions),
    }

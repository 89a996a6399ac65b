"""Selection by fitting every candidate model and looking at what it leaves."""

from collections.abc import Mapping

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import Array, first_least, fit, risk


def select(
    y: Array, learners: Mapping[str, Array], stages: int, *, refit_to_rank: bool
) -> tuple[dict[str, float], Array]:
    """The selected learners in order with their coefficients, and the residual."""
    left, weights = y, dict[str, float]()
    for _ in range(stages):
        used = [learners[name] for name in weights]
        trials = {
            name: (fit([*used, h], y) if refit_to_rank else fit([h], left))[1]
            for name, h in learners.items()
            if name not in weights
        }
        best = first_least({name: float(rest @ rest) for name, rest in trials.items()})
        found, left = fit([*used, learners[best]], y)
        weights = dict(zip([*weights, best], found.tolist(), strict=True))
    return weights, left


def selection(problem: Data, conventions: Mapping[str, str], *, refit_to_rank: bool) -> Data:
    learners, stages = problem["learners"], int(problem["stages"])
    weights, left = select(problem["y"], learners, stages, refit_to_rank=refit_to_rank)
    return {
        **{f"learner_{k}": name for k, name in enumerate(weights, 1)},
        "coefficients": [weights.get(name, 0.0) for name in learners],
        "risk": risk(left, conventions),
    }

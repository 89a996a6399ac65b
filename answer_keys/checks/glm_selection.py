from collections.abc import Mapping

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import Array, first_least

_NEWTON_STEPS = 200


def _fit(problem: Data, columns: list[int]) -> tuple[Array, Array, float]:
    """Maximum likelihood by Newton's method: the coefficients, the groups' means and the risk."""
    sizes, totals, is_logistic = problem["sizes"], problem["totals"], problem["model"] == "logistic"
    ones = np.ones((len(sizes), int(problem["has_intercept"])))
    design = np.hstack([ones, np.eye(len(sizes))[:, columns]])
    beta = np.zeros(design.shape[1])
    for _ in range(_NEWTON_STEPS):
        eta = design @ beta
        means = 1 / (1 + np.exp(-eta)) if is_logistic else np.exp(eta)
        gradient = design.T @ (totals - sizes * means)
        if gradient @ gradient < 1e-20:
            break
        variances = sizes * means * (1 - means if is_logistic else 1)
        step = np.linalg.solve((design.T * variances) @ design, gradient)
        beta = beta + step / max(1, np.abs(step).max())
    cumulants = np.logaddexp(0, eta) if is_logistic else means
    return beta, means, float(sizes @ cumulants - totals @ eta) / sizes.sum()


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    sizes, used = problem["sizes"], list(range(problem["selected"]))
    others = {f"x_{j + 1}": j for j in range(len(used), len(sizes) - problem["has_intercept"])}
    sums = problem["totals"] - sizes * _fit(problem, used)[1]
    refits = {name: _fit(problem, [*used, j]) for name, j in others.items()}
    chosen = first_least({name: risk for name, (_, _, risk) in refits.items()})
    beta, _, risk = refits[chosen]
    return {
        "residual_sums": sums[list(others.values())],
        "omp_choice": first_least({name: -(sums[j] ** 2) / sizes[j] for name, j in others.items()}),
        "forward_choice": chosen,
        "intercept": beta[0],
        "coefficient": beta[-1],
        "risk": risk,
    }

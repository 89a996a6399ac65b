from collections.abc import Mapping

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._selection import selection


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    omp = selection(problem, conventions, refit_to_rank=False)
    forward = selection(problem, conventions, refit_to_rank=True)
    count, stages = problem["large_learners"], problem["large_stages"]
    return {
        "omp_learner": omp["learner_2"],
        "forward_learner": forward["learner_2"],
        "omp_risk": omp["risk"],
        "forward_risk": forward["risk"],
        "fits": [stages - 1, (stages - 1) * (2 * count - stages) / 2],
    }

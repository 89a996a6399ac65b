from collections.abc import Mapping
from itertools import combinations

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import first_least, fit, greedy_step, risk


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    learners, target = problem["learners"], problem["y"] - problem["start"]
    pairs = {chr(ord("A") + i): pair for i, pair in enumerate(combinations(learners, 2))}
    first, _, left = greedy_step(target, learners)
    second, _, left = greedy_step(left, learners)
    risks = {
        letter: risk(fit([learners[name] for name in pair], target)[1], conventions)
        for letter, pair in pairs.items()
    }
    best = first_least(risks)
    return {
        "greedy_pair": next((k for k, pair in pairs.items() if {*pair} == {first, second}), None),
        "stagewise_risk": risk(left, conventions),
        "best_pair": best,
        "best_risk": risks[best],
        "gap": risk(left, conventions) - risks[best],
    }

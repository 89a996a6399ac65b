from collections.abc import Mapping

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._squares import fit, greedy_step, risk


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    learners, target = problem["learners"], problem["y"] - problem["start"]
    first, beta_1, left = greedy_step(target, learners)
    second, beta_2, left = greedy_step(left, {k: h for k, h in learners.items() if k != first})
    frozen = {first: beta_1, second: beta_2}
    weights, joint_left = fit([learners[first], learners[second]], target)
    joint = dict(zip(frozen, weights.tolist(), strict=True))
    stagewise_risk, joint_risk = risk(left, conventions), risk(joint_left, conventions)
    return {
        "stagewise_coefficients": [frozen.get(name, 0.0) for name in learners],
        "stagewise_risk": stagewise_risk,
        "joint_coefficients": [joint.get(name, 0.0) for name in learners],
        "joint_risk": joint_risk,
        "gap": stagewise_risk - joint_risk,
    }

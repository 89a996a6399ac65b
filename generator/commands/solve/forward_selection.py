"""Forward selection: exact under squared loss, numeric under logistic loss."""

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import Vec
from boostdrill.generator.commands.solve import Method, Outcome
from boostdrill.generator.commands.solve._fields import two_classes
from boostdrill.generator.commands.solve._refitting import (
    Problem,
    is_by_hand,
    run_selection,
    stages_of,
)
from boostdrill.generator.conventions import Conventions

MOST_LOGISTIC_FITS = 5_000


def run(p: Problem, conventions: Conventions) -> Outcome:
    return run_selection(p, "forward", conventions) if p.loss == "squared" else _logistic(p)


def _logistic(p: Problem) -> Outcome:
    from boostdrill.generator.solver.logistic_selection import select_logistic

    if any(p.start):
        raise InputError("start: logistic selection starts at 0. For an intercept, add ones.")
    sides, stages = two_classes(p.y), stages_of(p)
    if min(stages, len(p.y), len(p.learners)) * len(p.learners) > MOST_LOGISTIC_FITS:
        raise InputError(
            f"stages times learners may be at most {MOST_LOGISTIC_FITS:,} under logistic loss."
        )
    found = select_logistic(sides, p.learners, stages)
    split = found.separation
    result = {
        "selected": [stage.learner for stage in found.stages],
        "coefficients": found.coefficients,
        "fitted": found.fitted,
        "risk": found.risk,
        "tied": [stage.best[1:] for stage in found.stages],
        "exact": False,
        "separation": split
        and {
            "learner": split.stage.learner,
            "direction": split.direction,
            "complete": split.rising == len(p.y),
            "risk": 0.0 if split.rising == len(p.y) else split.stage.risks[split.stage.learner],
        },
    }
    return Outcome(result, {"run": found, "by_hand": is_by_hand(Vec(), p.learners)})


METHOD = Method(Problem, run)

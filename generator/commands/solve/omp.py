"""Orthogonal matching pursuit."""

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.commands.solve import Method, Outcome
from boostdrill.generator.commands.solve._refitting import Problem, run_selection
from boostdrill.generator.conventions import Conventions


def run(p: Problem, conventions: Conventions) -> Outcome:
    if p.loss != "squared":
        raise InputError(f"loss: omp takes only squared loss; forward-selection takes {p.loss}.")
    return run_selection(p, "omp", conventions)


METHOD = Method(Problem, run)

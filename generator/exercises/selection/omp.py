"""The stages of orthogonal matching pursuit."""

from functools import partial

from boostdrill.generator.exercises.selection import _refitting as shared
from boostdrill.generator.family import Dice

CORE = ("frozen-for-refit",)
METHOD = "omp"
Problem = shared.Problem
figures = shared.coefficient_figures
work = partial(shared.work_selection, rule="omp")


def draw(dice: Dice) -> Problem:
    return shared.draw_problem(dice, contrast=dice.trap == "omp-for-forward")

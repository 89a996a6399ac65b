"""The stages of forward selection."""

from functools import partial

from boostdrill.generator.exercises.selection import _refitting as shared
from boostdrill.generator.family import Dice

CORE = ("frozen-for-refit",)
METHOD = "forward-selection"
Problem = shared.Problem
figures = shared.coefficient_figures
work = partial(shared.work_selection, rule="forward")


def draw(dice: Dice) -> Problem:
    # Without contrasts, OMP's shorter rule would nearly always earn full marks.
    contrast = dice.by_level(False, dice.pick((True, True, False)), True)
    return shared.draw_problem(dice, contrast=contrast or dice.trap == "omp-for-forward")

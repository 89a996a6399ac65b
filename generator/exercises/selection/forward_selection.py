"""The stages of forward selection."""

from functools import partial

from boostdrill.generator.dice import Dice
from boostdrill.generator.exercises.selection import _refitting as shared
from boostdrill.generator.family import Family


def draw(dice: Dice) -> shared.Problem:
    # Without contrasts, OMP's shorter rule would nearly always earn full marks.
    contrast = dice.by_level(False, dice.pick((True, True, False)), True)
    return shared.draw_problem(dice, contrast=contrast or dice.trap == "omp-for-forward")


FAMILY = Family(
    "forward-selection",
    shared.Problem,
    draw,
    partial(shared.work_selection, rule="forward"),
    parts=shared.PARTS,
    mistakes=shared.MISTAKES,
    core=("frozen-for-refit",),
    method="forward-selection",
    figures=shared.coefficient_figures,
)

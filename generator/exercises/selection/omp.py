"""The stages of orthogonal matching pursuit."""

from functools import partial

from boostdrill.generator.dice import Dice
from boostdrill.generator.exercises.selection import _refitting as shared
from boostdrill.generator.family import Family


def draw(dice: Dice) -> shared.Problem:
    return shared.draw_problem(dice, contrast=dice.trap == "omp-for-forward")


FAMILY = Family(
    "omp",
    shared.Problem,
    draw,
    partial(shared.work_selection, rule="omp"),
    parts=shared.PARTS,
    mistakes=shared.MISTAKES,
    core=("frozen-for-refit",),
    method="omp",
    figures=shared.coefficient_figures,
)

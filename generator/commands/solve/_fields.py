"""Fields that several methods read in the same way."""

from __future__ import annotations

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import ONE, Mat, Vec
from boostdrill.generator.learners import Learners, Name


def features(x: Mat | None, learners: Learners | None) -> tuple[Mat, list[Name]]:
    """The rows and the features' names, from whichever of the two fields is given."""
    if x and not learners:
        return x, list(Learners.numbered(x.transposed(), "x"))
    if learners and not x:
        return Mat(learners.values()).transposed(), list(learners)
    raise InputError("Give the features once: as the rows x, or as named columns in learners.")


def two_classes(y: Vec) -> Vec:
    """The labels as -1 and 1, however the other class is written."""
    other = -1 if -1 in y else 0
    for i, label in enumerate(y, 1):
        if label not in (other, 1):
            raise InputError(f"y, value {i}: labels are -1 and 1, or 0 and 1, not {label}.")
    return Vec([ONE if label == 1 else -ONE for label in y])

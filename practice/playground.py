"""The numbers behind the picture in which a student drags coefficients and watches the risk."""

from __future__ import annotations

from typing import Any, NamedTuple

from boostdrill.generator.engine.question import Question
from boostdrill.generator.learners import Name
from boostdrill.generator.solver.linear import gram, least_squares


class Playground(NamedTuple):
    learners: list[Name]
    surface: dict[str, Any]
    """The risk at `x` is `least + (x - best)' curvature (x - best)`; `stages` is the greedy path."""


def playground(question: Question) -> Playground | None:
    steps, problem = question.work.steps, question.problem
    if question.family.name == "line-search":
        names, stages = list(problem.learners), []
    elif question.family.name == "stagewise-vs-joint":
        names = [steps["first"], steps["second"]]
        frozen = dict(zip(problem.learners, steps["stagewise_coefficients"], strict=True))
        first, second = (float(frozen[name]) for name in names)
        stages = [[0, 0], [first, 0], [first, second]]
    else:
        return None
    columns = tuple(problem.learners[name] for name in names)
    fit, divisor = least_squares(columns, steps["r"]), question.conventions.divisor(len(problem.y))
    surface = {
        "best": [float(value) for value in fit.coefficients],
        "least": float(fit.residual @ fit.residual / divisor),
        "curvature": [[float(value / divisor) for value in row] for row in gram(columns)],
        "stages": stages,
    }
    return Playground(names, surface)

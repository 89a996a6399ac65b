"""What the families on OMP and forward selection share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from boostdrill.generator.exercises.steps import squared_loss as squared
from boostdrill.generator.exercises.steps.settings import need_stages
from boostdrill.generator.family import Dice, Learners, Name, Unsuitable, Vec, Work
from boostdrill.generator.figures import Plot, Steps, coefficient_lines
from boostdrill.generator.solver.selection import Model, Rule
from boostdrill.generator.solver.subset_fits import frozen_fit, left_by, separate_fits

_MOST_ROWS, _MOST_LEARNERS, _MOST_STAGES = 12, 8, 3
_TRIES, _TRIES_FOR_A_SET = 30, 5
_OTHER: Mapping[Rule, Rule] = {"omp": "forward", "forward": "omp"}


class Problem(NamedTuple):
    y: Vec
    learners: Learners
    stages: int = 2


@cache
def _columns(n: int, low: int) -> list[Vec]:
    return [Vec.of(h) for h in product(range(low, 2), repeat=n) if any(h) and sum(h) >= 0]


def draw_problem(dice: Dice, *, contrast: bool) -> Problem:
    """With `contrast`, OMP and forward selection take different learners at stage 2."""
    n, count, stages = dice.by_level((3, 3, 2), (4, 4, 2), (5, 4, 3))
    pool = _columns(n, 0 if dice.level == "easy" and not contrast else -1)
    for _ in range(_TRIES):
        columns = [dice.pick(pool) for _ in range(count)]
        if len(set(columns)) == count and (
            y := _contrasting(dice, columns) if contrast else dice.vector(n, -6, 9)
        ):
            return Problem(y, Learners.numbered(dice.shuffled(columns)), stages)
    raise Unsuitable


def _contrasting(dice: Dice, columns: list[Vec]) -> Vec | None:
    """Stage 2 sees only what the first learner leaves, so draw that, then make that learner win.

    The methods can differ only if the other learners overlap the first by unequal shares.
    """
    first, s = columns[0], columns[0] @ columns[0]
    kept = [1 - (h @ first) ** 2 / (h @ h) / s for h in columns[1:]]
    if not 0 < 3 * min(kept) <= 2 * max(kept):
        return None
    learners = Learners.numbered(columns)
    name = next(iter(learners))
    for _ in range(_TRIES_FOR_A_SET):
        rest = dice.vector(len(first), -5, 5)
        model = Model.empty(rest, learners).adding(name)
        by_omp, by_forward = model.best("omp"), model.best("forward")
        if len(by_omp) == len(by_forward) == 1 and by_omp != by_forward:
            for weight in dice.shuffled((-5, -4, -3, 3, 4, 5, 6, 7)):
                y = rest + first * weight
                if max(map(abs, y)) <= 12 and Model.empty(y, learners).best("omp") == [name]:
                    return y
    return None


def empty_model(w: Work, y: Vec, learners: Learners, stages: int) -> Model:
    w.need(
        len(y) <= _MOST_ROWS and len(learners) <= _MOST_LEARNERS,
        f"Selection by hand takes at most {_MOST_ROWS} rows and {_MOST_LEARNERS} learners.",
    )
    need_stages(w, stages, 2, _MOST_STAGES)
    w.need(stages <= len(learners), "There are fewer learners than stages.")
    return w.once(Model.empty, y, learners)


def next_model(w: Work, name: str, models: Sequence[Model], rule: Rule, *, asked: bool) -> Model:
    """Choose a learner by this rule, and refit."""
    model, is_later = models[-1], len(models) > 1
    steps, has_negative = model.steps(rule), min(model.c.values()) < 0

    def scores(source: Model, by: Rule) -> dict[Name, Any]:
        return {h: step.drop for h, step in source.steps(by).items() if h in steps}

    other_rule: dict[str, Any] = {f"omp_for_forward__{rule}": lambda: scores(model, _OTHER[rule])}
    best = squared.best_learner(
        w,
        name,
        steps,
        stage=len(models),
        asked=asked,
        options=model.learners,
        raw_correlation=lambda: squared.correlations(steps),
        signed_correlation=(lambda: squared.positive_drops(steps)) if has_negative else None,
        stale_residual=(lambda: scores(models[0], rule)) if is_later else None,
        **(other_rule if is_later else {}),
    )
    return model.adding(best)


def require_plain_residual(w: Work, model: Model) -> None:
    """Not an exact fit, and in fractions that can be squared by hand."""
    w.require(lambda: model.rss and all(entry.denominator <= 8 for entry in model.residual))


def work_selection(p: Problem, w: Work, rule: Rule) -> None:
    models = [empty_model(w, p.y, p.learners, p.stages)]
    for k in range(1, p.stages + 1):
        models.append(next_model(w, f"learner_{k}", models, rule, asked=True))
    last = w.step("models", models)[-1]
    coefficients = w.ask(
        "coefficients",
        last.coefficients,
        frozen_for_refit=lambda: frozen_fit(p.y, p.learners, last.selected),
        separate_fits=lambda: separate_fits(p.y, p.learners, last.selected),
    )
    w.trivial_if(sum(map(bool, coefficients)) < 2)
    w.require(sum(map(bool, coefficients)) == p.stages)
    require_plain_residual(w, last)
    left = left_by(p.y, p.learners, coefficients)
    # The reduction formula of a refit, y.y less each coefficient times y.h, is y.left.
    squared.ask_risk(w, "risk", left, lambda: [p.y @ left])
    w.require(lambda: coefficients != frozen_fit(p.y, p.learners, last.selected))
    squared.require_independent(w, p.learners.values())


def coefficient_figures(p: Problem, steps: Steps) -> list[Plot]:
    """Each selected learner's coefficient over the stages: a refit moves the earlier ones."""
    models: Sequence[Model] = steps["models"]
    path = [model.coefficients for model in models]
    lines = coefficient_lines(list(p.learners), path, models[-1].selected)
    return [Plot("coefficients", lines, whole_x=True)]

"""Orthogonal matching pursuit and forward selection, which refit every learner selected."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from boostdrill.answer_keys.rationals import ZERO, Q, Vec
from boostdrill.generator.learners import Name
from boostdrill.generator.solver.line_search import Step, best_step
from boostdrill.generator.solver.linear import least_squares

Rule: TypeAlias = Literal["omp", "forward"]


class Direction(NamedTuple):
    """The part of a selected learner that is orthogonal to those selected before it."""

    overlaps: Mapping[Name, Q]
    """Its dot product with each learner that was still unused."""
    s: Q


class Model(NamedTuple):
    """The least-squares fit of the selected learners, held as dot products (Gram-Schmidt)."""

    y: Vec
    learners: Mapping[Name, Vec]
    s: Mapping[Name, Q]
    selected: Mapping[Name, Direction]
    rss: Q
    c: Mapping[Name, Q]
    """The residual times each unused learner."""
    s_new: Mapping[Name, Q]
    """The squared length of each unused learner's part outside the span of the selected."""

    @classmethod
    def empty(cls, y: Vec, learners: Mapping[Name, Vec]) -> Model:
        s = {name: h @ h for name, h in learners.items()}
        return cls(y, learners, s, {}, y @ y, {name: y @ h for name, h in learners.items()}, s)

    def steps(self, rule: Rule) -> dict[Name, Step]:
        """Each unused learner's score as `drop`: fitted to the residual alone, or with a refit."""
        lengths = self.s if rule == "omp" else self.s_new
        return {name: best_step(c, lengths[name]) for name, c in self.c.items()}

    def best(self, rule: Rule) -> list[Name]:
        """The learners that tie for the top score, in order; none if no learner lowers the risk."""
        steps = self.steps(rule)
        top = max([step.drop for step in steps.values()], default=ZERO)
        return [name for name, step in steps.items() if top and step.drop == top]

    def adding(self, added: Name) -> Model:
        """Raises KeyError for a selected learner, and ZeroDivisionError for one in their span."""
        h, s = self.learners[added], self.s_new[added]
        beta = self.c[added] / s
        overlaps = {name: self.learners[name] @ h for name in self.c if name != added}
        for earlier, length in self.selected.values():
            share = earlier[added] / length
            overlaps = {name: total - share * earlier[name] for name, total in overlaps.items()}
        return Model(
            self.y,
            self.learners,
            self.s,
            {**self.selected, added: Direction(overlaps, s)},
            self.rss - beta * self.c[added],
            {name: self.c[name] - beta * overlap for name, overlap in overlaps.items()},
            {name: self.s_new[name] - overlap**2 / s for name, overlap in overlaps.items()},
        )

    @property
    def coefficients(self) -> Vec:
        """Of all the learners in their order, with 0 for the unused."""
        weights = dict(zip(self.selected, self._fit()[0], strict=True))
        return Vec([weights.get(name, ZERO) for name in self.learners])

    @property
    def residual(self) -> Vec:
        return self._fit()[1]

    @property
    def newest_part(self) -> Vec:
        """What the last learner selected adds to the span of the earlier ones."""
        *earlier, last = [self.learners[name] for name in self.selected]
        return least_squares(tuple(earlier), last).residual if earlier else last

    def _fit(self) -> tuple[Vec, Vec]:
        columns = tuple([self.learners[name] for name in self.selected])
        return least_squares(columns, self.y)[:2] if columns else (Vec(), self.y)


def select(y: Vec, learners: Mapping[Name, Vec], rule: Rule, stages: int) -> list[Model]:
    """The empty model and the model after each stage. It stops once no learner lowers the risk."""
    models = [Model.empty(y, learners)]
    while len(models) <= stages and (best := models[-1].best(rule)):
        models.append(models[-1].adding(best[0]))
    return models

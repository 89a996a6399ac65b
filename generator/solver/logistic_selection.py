"""Forward selection under logistic loss. Fits are numeric; rank and separation are exact."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from boostdrill.answer_keys.rationals import ONE, Mat, Q, Vec
from boostdrill.generator.learners import Name
from boostdrill.generator.solver.paths import overlaps_of
from boostdrill.generator.solver.selection import Model
from boostdrill.generator.solver.signed import signed_fit

Array: TypeAlias = NDArray[np.float64]

_MOST_NEWTON_STEPS = 200
_CONVERGED = 1e-15
_TIE = 1e-11
# On separated classes Newton's method settles only where the risk is far flatter than this.
_SEPARATION_CURVATURE = 1e-7


class Stage(NamedTuple):
    risks: Mapping[Name, float]
    """With each candidate added; the infimum where it separates the classes."""
    best: Sequence[Name]

    @property
    def learner(self) -> Name:
        return self.best[0]


class Separation(NamedTuple):
    stage: Stage
    direction: Mapping[Name, Q]
    """Coefficients along which no margin falls and some rise."""
    rising: int


class Run(NamedTuple):
    stages: Sequence[Stage]
    coefficients: Mapping[Name, float]
    fitted: Sequence[float]
    risk: float
    separation: Separation | None


def select_logistic(sides: Vec, learners: Mapping[Name, Vec], stages: int) -> Run:
    """`sides` is 1 or -1 for each class. It stops before a stage whose best model has no fit."""
    signed = {
        name: Vec([side * x for side, x in zip(sides, h, strict=True)])
        for name, h in learners.items()
    }
    columns = {name: np.array(h, dtype=float) for name, h in signed.items()}
    span, margins = Model.empty(sides, signed), np.zeros(len(sides))
    taken, separation = list[Stage](), None
    while len(taken) < stages:
        used = [columns[name] for name in span.selected]
        fits = {
            name: _best_margins([*used, columns[name]], margins)
            for name, new in span.s_new.items()
            if new
        }
        risks = {name: _risk(fit) for name, fit in fits.items()}
        least = min(risks.values(), default=np.inf)
        if least > _risk(margins) - _TIE:
            break
        stage = Stage(risks, [name for name, risk in risks.items() if risk <= least + _TIE])
        if _is_flat([*used, columns[stage.learner]], fits[stage.learner]):
            names = [*span.selected, stage.learner]
            if separation := _separation(stage, {name: signed[name] for name in names}):
                break
        taken.append(stage)
        span, margins = span.adding(stage.learner), fits[stage.learner]
    weights = _weights({name: columns[name] for name in span.selected}, margins)
    fitted = margins * np.array(sides, dtype=float) + 0.0  # Adding 0.0 clears a negative zero.
    coefficients = {name: weights.get(name, 0.0) for name in learners}
    return Run(taken, coefficients, fitted.tolist(), _risk(margins), separation)


def _risk(margins: Array) -> float:
    return float(np.logaddexp(0, -margins).mean())


def _basis(columns: Sequence[Array]) -> Array:
    """Orthonormal, so that the columns' units do not matter."""
    return np.asarray(np.linalg.qr(np.array(columns).T)[0], dtype=np.float64)


def _derivatives(basis: Array, margins: Array) -> tuple[Array, Array]:
    """The negative gradient and the Hessian of the total loss."""
    miss = np.exp(-np.logaddexp(0, margins))
    return basis.T @ miss, (basis.T * (miss * (1 - miss))) @ basis


def _is_flat(columns: Sequence[Array], margins: Array) -> bool:
    curvatures = np.linalg.eigvalsh(_derivatives(_basis(columns), margins)[1])
    return bool(curvatures.min() < _SEPARATION_CURVATURE)


def _best_margins(columns: Sequence[Array], margins: Array) -> Array:
    """By damped Newton steps."""
    basis = _basis(columns)
    for _ in range(_MOST_NEWTON_STEPS):
        descent, hessian = _derivatives(basis, margins)
        step = np.linalg.lstsq(hessian, descent, rcond=None)[0]
        move, risk = basis @ step, _risk(margins)
        while _risk(margins + move) > risk + _CONVERGED:
            move /= 2
        margins = margins + move
        if step @ descent < _CONVERGED * len(margins):
            break
    return margins


def _weights(columns: Mapping[Name, Array], margins: Array) -> dict[Name, float]:
    if not columns:
        return {}
    design = np.array(list(columns.values())).T
    lengths = np.linalg.norm(design, axis=0)
    weights = np.linalg.lstsq(design / lengths, margins, rcond=None)[0] / lengths
    return dict(zip(columns, weights.tolist(), strict=True))


def _separation(stage: Stage, signed: Mapping[Name, Vec]) -> Separation | None:
    """A direction that raises as many margins as any can, and lowers none."""
    rows, direction = Mat(signed.values()).transposed(), Vec.filled(len(signed))
    flat = rows
    while flat and any(extra := _rising_direction(flat)):
        pairs = zip(rows @ direction, rows @ extra, strict=True)
        direction += extra * min([old / -new / 2 for old, new in pairs if new < 0], default=ONE)
        flat = Mat([row for row in flat if not row @ direction])
    if not any(direction):
        return None
    direction /= max(map(abs, direction))
    return Separation(stage, dict(zip(signed, direction, strict=True)), len(rows) - len(flat))


def _rising_direction(rows: Mat) -> Vec:
    """The shortest sum of the signed rows with weights of at least 1. Unless zero, it separates."""
    total = Vec([column.total() for column in rows.transposed()])
    products = dict(enumerate(rows @ -total))
    for i, weight in signed_fit(overlaps_of(rows), products, dict.fromkeys(products, 1)).items():
        total += rows[i] * weight
    return total

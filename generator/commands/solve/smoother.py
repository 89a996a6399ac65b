"""`smoother`: L2 boosting of a Nadaraya-Watson smoother, exactly while the fractions allow."""

from __future__ import annotations

from math import lcm, log10
from typing import Any, Literal, NamedTuple

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import ONE, Q, Vec
from boostdrill.generator.commands.solve import Method, Outcome
from boostdrill.generator.commands.solve._limits import check_shrinkage
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.solver import smoothers
from boostdrill.generator.solver.smoother_spectrum import Spectrum

MOST_POINTS = 2_000
MOST_EXACT_POINTS = 40
MOST_EXACT_STAGES = 100
MOST_EXACT_BITS = 1_000
"""In the common denominator of B_m."""
LARGEST_GROWTH_DIGITS = 100

_POINTS_BY_HAND, _STAGES_BY_HAND, _DENOMINATOR_BY_HAND = 8, 5, 10**5
_STAGES_LISTED = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000)


class Problem(NamedTuple):
    y: Vec
    x: Vec
    kernel: Literal["uniform", "triangular", "epanechnikov", "gaussian"]
    bandwidth: Q
    stages: int = 1
    shrinkage: Q = ONE


def run(p: Problem, conventions: Conventions) -> Outcome:
    _check(p)
    spectrum = Spectrum(p.x, p.y, p.kernel, p.bandwidth, p.shrinkage)
    if spectrum.growth > 1 and p.stages * log10(spectrum.growth) > LARGEST_GROWTH_DIGITS:
        raise InputError(
            f"Boosting this smoother diverges: each stage multiplies part of the residual by "
            f"{spectrum.growth:.4g}. The limit is "
            f"{int(LARGEST_GROWTH_DIGITS / log10(spectrum.growth)):,} stages, not {p.stages:,}."
        )
    divisor = conventions.divisor(len(p.y))
    found = _exact_outcome(p, divisor) or Outcome(
        {
            "fitted": spectrum.fit(p.stages),
            "trace": spectrum.trace(p.stages),
            "risk": spectrum.rss(p.stages) / divisor,
            "exact": False,
            "limit": spectrum.limit,
        },
        {"steps": None},
    )
    shown = [*(m for m in _STAGES_LISTED if m < p.stages), p.stages]
    result = {
        **found.result,
        "converges": found.result["limit"] == "identity",
        "least_eigenvalue": float(spectrum.eigenvalues[0]),
    }
    working = {
        **found.working,
        "course": [(m, spectrum.trace(m), spectrum.rss(m) / divisor) for m in shown],
        "has_repeats": len(set(p.x)) < len(p.x),
        "is_identity": bool(spectrum.eigenvalues[0] == 1),
    }
    return Outcome(result, working)


def _check(p: Problem) -> None:
    if len(p.y) > MOST_POINTS:
        raise InputError(f"A smoother takes at most {MOST_POINTS:,} points, not {len(p.y):,}.")
    if p.bandwidth <= 0:
        raise InputError(f"bandwidth must be above 0, not {p.bandwidth}.")
    check_shrinkage(p.shrinkage)
    if not p.stages:
        raise InputError("stages must be at least 1.")


def _exact_outcome(p: Problem, divisor: int) -> Outcome | None:
    if p.kernel == "gaussian" or len(p.y) > MOST_EXACT_POINTS or p.stages > MOST_EXACT_STAGES:
        return None
    hat = smoothers.hat_matrix(p.x, p.kernel, p.bandwidth)
    denominator = lcm(*[int((p.shrinkage * weight).denominator) for row in hat for weight in row])
    if p.stages * denominator.bit_length() > MOST_EXACT_BITS:
        return None
    steps = list(smoothers.boost(hat, p.y, p.stages, p.shrinkage))
    left = p.y - steps[-1].fit
    result: dict[str, Any] = {
        "fitted": steps[-1].fit,
        "trace": smoothers.trace(smoothers.boosting_matrix(hat, p.stages, p.shrinkage)),
        "risk": left @ left / divisor,
        "exact": True,
        "limit": smoothers.boosting_limit(smoothers.kernel_matrix(p.x, p.kernel, p.bandwidth)),
    }
    is_by_hand = (
        len(p.y) <= _POINTS_BY_HAND
        and p.stages <= _STAGES_BY_HAND
        and max(value.denominator for row in (left, *hat) for value in row) < _DENOMINATOR_BY_HAND
    )
    return Outcome(result, {"hat": hat, "steps": steps if is_by_hand else None})


METHOD = Method(Problem, run)

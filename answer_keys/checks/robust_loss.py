from collections.abc import Mapping

import numpy as np

from boostdrill.answer_keys.checks import Data
from boostdrill.answer_keys.checks._huber_loss import huber_losses, huber_slopes
from boostdrill.answer_keys.checks._squares import Array, fit

_GRID = np.linspace(0, 1, 257)
_ZOOMS = 7


def expected(problem: Data, conventions: Mapping[str, str], level: str) -> Data:
    (h,) = problem["learners"].values()
    r, delta = problem["y"] - problem["start"], problem["delta"]
    exact_fits = r[h != 0] / h[h != 0]
    absolute_risks = np.abs(r - np.outer(exact_fits, h)).mean(axis=1)
    answers = {
        "squared_beta": fit([h], r)[0],
        "absolute_beta": exact_fits[absolute_risks.argmin()],
        "pseudo_residuals": np.sign(r),
        "risk": absolute_risks.min(),
    }
    if problem["loss"] == "huber":
        beta = _huber_minimum(r, h, delta, exact_fits.min() - 1, exact_fits.max() + 1)
        answers |= {
            "huber_beta": beta,
            "pseudo_residuals": huber_slopes(r, delta),
            "risk": huber_losses(r - beta * h, delta).mean(),
        }
    return {**answers, "gradient_beta": fit([h], answers["pseudo_residuals"])[0]}


def _huber_minimum(r: Array, h: Array, delta: float, low: float, high: float) -> float:
    """Zoom in on the place where the risk stops falling."""
    for _ in range(_ZOOMS):
        betas = low + (high - low) * _GRID
        falling = int(np.count_nonzero((r - np.outer(betas, h)).clip(-delta, delta) @ h > 0))
        low, high = betas[max(falling - 1, 0)], betas[min(falling, len(betas) - 1)]
    return float(low)

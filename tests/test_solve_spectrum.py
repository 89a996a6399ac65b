"""The numeric smoother, against boosting its hat matrix stage by stage."""

from random import Random

import numpy as np
import pytest

from boostdrill.answer_keys.rationals import Q, Vec
from boostdrill.generator.solver.smoother_spectrum import Spectrum

KERNELS = {
    "uniform": lambda u: 1.0 * (u <= 1),
    "triangular": lambda u: np.maximum(1 - u, 0),
    "epanechnikov": lambda u: np.maximum(1 - u**2, 0),
    "gaussian": lambda u: np.exp(-(u**2) / 2),
}


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_spectrum_gives_the_fit_trace_and_sum_of_squares(kernel):
    for random in map(Random, range(5)):
        x, y = [*random.choices(range(8), k=6), 500], random.choices(range(-9, 10), k=7)
        weights = KERNELS[kernel](abs(np.subtract.outer(x, x)) / 2)
        hat, boosting = weights / weights.sum(axis=1, keepdims=True), np.zeros((7, 7))
        for _ in range(4):
            boosting += hat @ (np.eye(7) - boosting) / 2
        spectrum = Spectrum(Vec.of(x), Vec.of(y), kernel, Q(2), Q(1, 2))
        assert spectrum.fit(4) == pytest.approx(boosting @ y, abs=1e-9)
        assert spectrum.trace(4) == pytest.approx(np.trace(boosting))
        assert spectrum.rss(4) == pytest.approx(((y - boosting @ y) ** 2).sum())

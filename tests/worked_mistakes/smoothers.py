from fractions import Fraction as F

import numpy as np

from .arithmetic import v

# fmt: off


def kernel_smoother():
    x = v(1, 2, 4, 6)

    def kernel(at, bandwidth=3):
        return np.maximum(1 - abs(x - at) / bandwidth, F(0))

    unbounded = 1 - abs(x - 2) / 3
    yield "KS-1E6T-G6VZ-E82R-8A2P-80JY", {
        "unnormalised-kernel": ("hat_row", kernel(2)),
        "column-normalised": ("hat_row", kernel(2) / v(*(sum(kernel(at)) for at in x))),
        "divide-by-n": ("hat_row", kernel(2) / 4),
        "equal-weights": ("hat_row", v(1, 1, 1, 0) / 3),
        "half-bandwidth": ("hat_row", kernel(2, F(3, 2)) / sum(kernel(2, F(3, 2)))),
        "ignored-window": ("hat_row", unbounded / sum(unbounded)),
    }


def smoother_boosting():
    y, hat = v(-4, 8, 26), np.array([v(1, 1, 0) / 2, v(1, 1, 1) / 3, v(0, 1, 1) / 2])
    step = hat / 2

    def left(step, stages):
        return np.linalg.matrix_power(np.eye(3, dtype=int) - step, stages) @ y

    yield "SB-2ENQ-R28J-YEED-2R86-N5E", {
        "smoothed-the-fit": ("fit", step @ step @ step @ y),
        "smoothed-y-again": ("fit", 3 * step @ y),
        "residual-operator": ("fit", left(step, 3)),
        "off-by-one": ("fit", y - left(step, 4)),
        "column-normalised": ("fit", y - left(step.T, 3)),
        "forgot-shrinkage": ("fit", y - left(hat, 3)),
        "trace-of-parts": ("trace", 1 - (1 - step.trace()) ** 3),
        "always-converges": ("converges", "yes"),  # The top left block has the determinant 0.
    }


def twicing():
    y, whole = v(5, 1, 7, 7, 5, 8, 2, 3, 3), v(0, 0, 3, 5, 5, 5, 3, 0, 0)
    k, identity = whole / 21, v(0, 0, 0, 0, 1, 0, 0, 0, 0)
    twice = np.convolve(k, k)[4:-4]
    g = 2 * k - twice
    yield "TW-XXGQ-03CH-8CFJ-288Y-FXF", {
        "smoothed-the-fit": ("twiced_weights", 441 * twice[4:]),
        "smoothed-y-again": ("twiced_weights", 441 * 2 * k[4:]),
        "residual-operator": ("twiced_weights", 441 * (identity - g)[4:]),
        "squared-weights": ("twiced_weights", 441 * (2 * k - k**2)[4:]),
        "unscaled-weights": ("twiced_weights", g[4:]),
        "unnormalised-kernel": ("estimate", (2 * whole - np.convolve(whole, whole)[4:-4]) @ y),
        "one-sided-moment": ("fourth_moment", v(0, 1, 2, 3, 4) ** 4 @ g[4:]),
        "order-doubles": ("order", 2 * 2**7),  # Order 2, and seven further steps.
    }

from fractions import Fraction as F

from .arithmetic import coefficient, v

# fmt: off


def robust_loss():
    y, h = v(23, 8, -4, 3), v(1, -2, 1, -1)
    r = y - v(1, -1, 2, 2)
    outlier, *others = r + F(7, 2) * h  # After Huber's best step only the first is beyond δ = 4.
    squares = sum(other**2 / 2 for other in others)
    yield "RL-AERB-2SRA-AY87-CG6N-MAJP-4V8P", {
        "wrong-baseline": ("pseudo_residuals", y.clip(-4, 4)),
        "unclipped-residuals": ("pseudo_residuals", r),
        "sign-for-clip": ("pseudo_residuals", r / abs(r)),
        "flipped-residual": ("pseudo_residuals", -r.clip(-4, 4)),
        "mean-for-median": ("absolute_beta", coefficient(r, h)),
        "unweighted-median": ("absolute_beta", sum(sorted(r / h)[1:3]) / 2),
        "dropped-outlier": ("huber_beta", coefficient(r[1:], h[1:])),
        "gradient-for-line-search": ("huber_beta", coefficient(r.clip(-4, 4), h)),
        "huber-tail": ("risk", (4 * outlier + squares) / 4),
        "sum-for-mean": ("risk", 4 * (outlier - 2) + squares),
    }


def logistic_boosting():
    p, sizes, ones = F(4, 6), v(1, 5), v(1, 3)  # The split is x ≤ 1.5.
    sums = ones - sizes * p
    _, right = sums / (sizes * p * (1 - p))
    yield "LB-W1HB-ZCBY-JGZP-64W0-3", {
        "wrong-start": ("residuals", v(1, 0) - F(1, 2)),
        "probability-for-log-odds": ("start", p),
        "half-log-odds": ("start", "ln(4/2)/2"),
        "flipped-residual": ("residuals", p - v(1, 0)),
        "mean-for-newton": ("leaves", sums / sizes),
        "leaf-sum": ("leaves", sums),
        "wrong-curvature": ("leaves", sums / (sizes * p)),
        "forgot-shrinkage": ("log_odds", f"ln(4/2) + ({right})"),
        "forgot-current-fit": ("log_odds", right / 2),
    }


def newton_stump():
    sizes, sums = v(3, 2), v(0 + 0 + 1, 6 + 9)  # The fit is 5, λ = 1 and γ = 75.
    g = 5 * sizes - sums
    sides = sum(g**2 / (sizes + 1))
    gain = sides - sum(g) ** 2 / (5 + 1)
    yield "NS-1NS1-SDBT-NKN4-EGX5-K4HH-MB", {
        "wrong-baseline": ("leaves", sums / (sizes + 1)),
        "forgot-lambda": ("gain", sum(g**2 / sizes) - sum(g) ** 2 / 5),
        "gain-scale": ("gain", gain / 2),
        "forgot-root": ("gain", sides),
        "lambda-twice": ("gain", sides - sum(g) ** 2 / (5 + 2)),
        "subtracted-gamma": ("gain", gain - 75),
        "paper-gain": ("gain", gain / 2 - 75),
        "gradient-sign": ("leaves", g / (sizes + 1)),
        "ignored-gamma": ("keep", "yes" if gain > 0 else "no"),
    }
    y, p = v(1, 1, 0, 1, 0, 1), v(2, 2, 3, 2, 2, 3) / 4
    yield "NS-CAG2-RD0A-BVJC-74PW-Y9W3-XE8R-GMK", {
        "count-for-curvature": ("root", -sum(p - y) / (6 + 1)),
    }

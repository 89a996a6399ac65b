from fractions import Fraction as F

from .arithmetic import risk, v

# fmt: off


def leaves(values, left):
    """The mean of the first `left` values, and that of the others."""
    return v(values[:left].mean(), values[left:].mean())


def residual_stumps():
    y = v(9, 25, 26, 2, 8)
    r = y - 14
    # Round 1 has three points on the left and the leaves 6 and -9. Round 2 has one, and -8 and 2.
    h1, h2 = v(6, 6, 6, -9, -9), v(-8, 2, 2, 2, 2)
    shrunk = (14 + h1) / 2
    yield "RS-XQ95-BCTK-P179-745C-JQ2Z-K68E-JX", {
        "wrong-start": ("leaves_1", leaves(y, 3)),
        "leaf-sum": ("leaves_1", v(sum(r[:3]), sum(r[3:]))),
        "shrunk-leaves": ("leaves_1", leaves(r, 3) / 2),
        "undivided-sums": ("leaves_2", leaves(r - h1 / 2, 3)),  # Left sums: -8, 0, 9 and 3/2.
        "leaf-of-y": ("leaves_2", leaves(y, 1)),
        "stale-residual": ("leaves_2", leaves(r, 3)),
        "forgot-shrinkage": ("leaves_2", leaves(r - h1, 1)),
        "shrunk-everything": ("prediction", (shrunk[1] + leaves(y - shrunk, 1)[1]) / 2),
        "forgot-current-fit": ("prediction", F(2, 2)),
        "risk-scale": ("risk", sum((r - h1 / 2 - h2 / 2) ** 2) / 5),
    }
    # Round 1 leaves (5, 1, -9, 3). The means of A, B and C are 20/3, 6 and 4 apart.
    yield "RS-9AZF-V9NA-SNXV-X42X-WZG6-98MD", {"largest-gap": ("split_2", "A")}


def ensembles():
    y = v(5, 8)
    # What each stump predicts for the two validation points. All three split on x_3.
    stump = v(F(12 + 6, 2), F(7 + 4 + 1, 3))
    first, second = v(12, F(4 + 4 + 1, 3)), v(F(12 + 6 + 6, 3), 1)
    # Without repeats, the second resample splits on x_1. So does round 2 of boosting.
    first_once, second_once = v(12, F(4 + 1, 2)), v(F(1 + 6, 2), 12)
    boosted = stump + v(F(-3 - 3, 2), F(3 + 3 + 0, 3))
    yield "EN-CWKR4-GV6BK-6A2NC-16J6B-G6GJP-EHWZ", {
        "training-risk": ("stump", risk(v(12, 7, 4, 1, 6) - v(9, 4, 4, 4, 9))),
        "ignored-repeats": ("bagging", risk(y - (first_once + second_once) / 2)),
        "summed-trees": ("bagging", risk(y - (first + second))),
        "averaged-risks": ("bagging", (risk(y - first) + risk(y - second)) / 2),
        "ignored-subsets": ("forest", risk(y - (first + second) / 2)),
        "averaged-rounds": ("boosting", risk(y - (stump + boosted) / 2)),
        "risk-scale": ("stump", sum((y - stump) ** 2) / 2),
    }


def early_stopping():
    y, h1, h2, h3 = v(14, 12, 19), v(-4, 4, 4), v(-2, 2, 2), v(1, 1, -3)  # On validation data.
    rss = v(*(sum((y - 12 - steps / 2) ** 2) for steps in (h1, h1 + h2, h1 + h2 + h3)))
    yield "ES-A5EH-HBRV-0GKX-28BD-5KJP-2KM2", {
        "latest-stump-only": ("predictions", 12 + h3 / 2),
        "forgot-shrinkage": ("predictions", 12 + h1 + h2 + h3),
        "shrunk-everything": ("predictions", (((12 + h1) / 2 + h2) / 2 + h3) / 2),
        "off-by-one": ("predictions", 12 + (h1 + h2) / 2),
        "risk-scale": ("validation", rss / 3),
        "training-size": ("validation", rss / (2 * 4)),
        "stopped-on-training": ("stop", 3),  # Every round lowers the training risk.
    }

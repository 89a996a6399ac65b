from fractions import Fraction as F

from .arithmetic import after, after_joint, coefficient, gain, joint, largest, risk, stages, v

# fmt: off


def one_step(y, fit, h):
    """The mistakes in a step along the learner h."""
    r, n = y - fit, len(y)
    beta = r @ h / (h @ h)
    return {
        "wrong-baseline": ("beta", y @ h / (h @ h)),
        "no-denominator": ("beta", r @ h),
        "norm-not-squared": ("beta", f"{r @ h}/sqrt({h @ h})"),
        "divide-by-n": ("beta", r @ h / n),
        "divide-by-sum": ("beta", r @ h / sum(h)),
        "forgot-current-fit": ("risk", risk(y - beta * h)),
        "unscaled-step": ("risk", risk(r - h)),
        "risk-scale": ("risk", sum((r - beta * h) ** 2) / n),
        "gain-for-risk": ("risk", risk(r) - risk(r - beta * h)),
    }


def line_search():
    yield "LS-J1PA-MHC0-61R8-A", one_step(y=v(7, 1, 8), fit=v(1, 0, 0), h=v(-2, -2, -2))


def risk_curve():
    y, h = v(7, 5, 2, 1, 8), v(2, 0, -1, 0, 2)
    r = y - v(-1, -1, 0, 0, -2)
    c, s = r @ h, h @ h
    yield "RC-10NW-5TCQ-BS6M-9J5F-RRRM-ZW", {
        "wrong-baseline": ("curve", f"({y @ y} - 2*{y @ h} beta + {s} beta^2)/10"),
        "risk-scale": ("curve", f"({r @ r} - 2*{c} beta + {s} beta^2)/5"),
        "flipped-residual": ("curve", f"({r @ r} + 2*{c} beta + {s} beta^2)/10"),
        "half-cross-term": ("curve", f"({r @ r} - {c} beta + {s} beta^2)/10"),
        "vertex-no-half": ("beta", 2 * c / s),
        "gain-for-risk": ("reduction", risk(r - c / s * h)),
        "linear-shrunk-gain": ("shrunk_reduction", (risk(r) - risk(r - c / s * h)) / 3),
    }


def greedy_choice():
    y, fit = v(2, 7, 4, -3, -3), v(3, 3, 1, -2, 1)
    hs = v(0, 1, -1, -1, -1), v(-1, -2, 2, -1, 2), v(-2, 1, -2, 1, 2), v(-1, -2, 2, 0, 0)
    yield "GC-2DS57RVW-RVZYZBFA-A57B62D5-WRRY6XB", {
        **one_step(y, fit, hs[0]),  # h_1 is best for y and for the residual.
        "raw-correlation": ("learner", largest(abs((y - fit) @ h) for h in hs)),
    }
    r, hs = v(7, 3, 5), (v(-1, -1, 0), v(-1, 1, 0))
    yield "GC-9FNY-PF0R-J84W-2CE", {
        "unit-coefficient": ("learner", largest(-risk(r - h) for h in hs)),
    }
    r, hs = v(4, -3, -2) - v(-2, -2, 2), (v(0, -1, 2), v(0, -1, 1), v(2, 0, 2))
    yield "GC-A5BD-NBT8-04J6-N5F8-637N-H", {
        "largest-coefficient": ("learner", largest(abs(coefficient(r, h)) for h in hs)),
    }
    r, hs = v(7, 8, 0) - v(2, 3, 2), (v(2, 1, 0), v(2, 2, 1), v(-1, -1, 0))
    yield "GC-4F0J-5TMY-1SX3-2M62-5MV", {
        "signed-correlation": ("learner", largest(gain(r, h) * (r @ h > 0) for h in hs)),
    }


def stagewise_run():
    y, start = v(23, 7, 16, -5), v(3, -1, 0, 3)
    h1, h2, h3 = hs = v(0, 1, 1, 0), v(1, 0, -1, 0), v(1, 1, -1, -1)
    r, shrunk = y - start, start
    for _ in range(4):
        h = max(hs, key=lambda h, fit=shrunk: gain(y - fit, h))
        shrunk = (shrunk + coefficient(y - shrunk, h) * h) / 2
    # The right steps are 6 h_1, 5/2 h_3, 3 h_1 and 2 h_2.
    third = r - 6 * h1 - F(5, 2) * h3 - 3 * h1
    yield "SR-H3S1-5TDC-D5AF-7MGP-V1NT-JRXB-RY", {
        "wrong-baseline": ("coefficients", stages(y, hs, 4, F(1, 2))),
        "raw-correlation": ("learner_4", largest(abs(third @ h) for h in hs)),
        "forgot-shrinkage": ("coefficients", stages(r, hs, 4, 1)),
        "shrunk-everything": ("risk", risk(y - shrunk)),
        "stale-residual": ("learner_2", largest(gain(r, h) for h in hs)),
        "no-repeats": ("learner_3", "h_2"),  # The only one that is left.
        "step-for-total": ("coefficients", v(3, 2, F(5, 2))),
        "refit-for-frozen": ("coefficients", joint(r, *hs)),
        "risk-scale": ("risk", sum((third - 2 * h2) ** 2) / 4),
    }


def stagewise_vs_joint():
    y = v(-1, 1, -5, 6, -5)
    r, h2, h3 = y - v(0, 1, -2, 0, 3), v(0, 0, 1, 0, 1), v(1, 1, 0, 1, -1)
    # Stage 1 takes h_2, and stage 2 takes h_3. By |r·h|, 13 against 11, h_3 comes first.
    yield "SJ-NW52-FNHT-7JGQ-NHYJ-TNTR-R3TF-V", {
        "wrong-baseline": ("stagewise_coefficients", v(0, y @ h2 / 2, after(y, h2) @ h3 / 4)),
        "raw-correlation": ("stagewise_coefficients", v(0, after(r, h3) @ h2 / 2, r @ h3 / 4)),
        "stale-residual": ("stagewise_coefficients", v(0, r @ h2 / 2, r @ h3 / 4)),
        "refit-for-frozen": ("stagewise_coefficients", v(0, *joint(r, h2, h3))),
        "separate-fits": ("joint_coefficients", v(0, r @ h2 / 2, r @ h3 / 4)),
        "frozen-for-refit": ("joint_coefficients", v(0, r @ h2 / 2, after(r, h2) @ h3 / 4)),
        "risk-scale": ("joint_risk", sum(after_joint(r, h2, h3) ** 2) / 5),
    }


def best_subset():
    y = v(14, -6, -1, 9, -2)
    r = y - v(0, -1, -2, 0, 0)
    h1, h3, h4 = v(1, -1, 0, 1, -1), v(-1, 1, -1, 0, 1), v(1, 0, -1, 1, 1)
    # The stages take h_1 and h_4, which is option C. The best pair is h_3 and h_4.
    yield "BS-10W0-QJ4R-C32J-P2E6-HZT1-QARR-10XZ", {
        "wrong-baseline": ("stagewise_risk", risk(after(y, h1, h4))),
        "stale-residual": ("greedy_pair", "B"),  # The gains on r are 225, 60.5, 121 and 100.
        "refit-for-frozen": ("stagewise_risk", risk(after_joint(r, h1, h4))),
        "greedy-is-best": ("best_pair", "C"),
        "separate-fits": ("best_risk", risk(r - r @ h3 / 4 * h3 - r @ h4 / 4 * h4)),
        "risk-scale": ("best_risk", sum(after_joint(r, h3, h4) ** 2) / 5),
    }


def constrained_step():
    y, h3, h4 = v(9, 7, 6, 8), v(0, -1, 1, 0), v(0, 0, -1, 0)
    r = y - v(-1, -2, 2, -2)
    # The free coefficients of h_1, h_3 and h_4 are 1/2, -5/2 and -4, and their gains 1/2, 25/2
    # and 16. Clipped to [-1, 1] they gain 1/2, 8 and 7. On y, h_4 wins with -1.
    yield "CS-6GPK-PCXC-B5MA-895J-N82J-PCFB-W", {
        "wrong-baseline": ("risk", risk(y + h4)),
        "ignored-bounds": ("beta", coefficient(r, h4)),
        "clipped-after-ranking": ("risk", risk(r + h4)),
        "dropped-out-of-bounds": ("learner", "h_1"),
        "zero-learner": ("not_unique", "none"),
        "risk-scale": ("risk", sum((r + h3) ** 2) / 4),
        "gain-for-risk": ("risk", risk(r) - risk(r + h3)),
    }

from fractions import Fraction as F

from .arithmetic import after, after_joint, gain, largest, risk, v

# fmt: off


def forward_selection():
    y = v(-4, 1, -3, 8, 4)
    hs = v(-1, 0, 1, 1, 1), v(0, 1, 1, 0, 0), v(1, 0, 1, -1, -1), v(1, 0, 0, -1, 0)
    _, h2, h3, h4 = hs
    r = after(y, h3)  # The stages take h_3, h_4 and h_2.
    yield "FS-CQYC-NG4Z-6J5E-68GM-ARRW-P0A", {
        "raw-correlation": ("learner_2", largest(abs(r @ h) for h in hs)),
        "signed-correlation": ("learner_1", largest(gain(y, h) * (y @ h > 0) for h in hs)),
        "stale-residual": ("learner_3", largest(gain(y, h) for h in hs[:2])),
        "omp-for-forward": ("learner_2", largest(gain(r, h) for h in hs)),
        "frozen-for-refit": ("coefficients", v(0, after(r, h4) @ h2 / 2, y @ h3 / 4, r @ h4 / 2)),
        "separate-fits": ("coefficients", v(0, y @ h2 / 2, y @ h3 / 4, y @ h4 / 2)),
        "risk-scale": ("risk", sum(after_joint(y, h2, h3, h4) ** 2) / 5),
    }


def omp():
    y, hs = v(1, 7, -1, 3), (v(0, 1, 0, -1), v(1, 0, 1, 0), v(0, 0, 1, 1), v(1, -1, 1, -1))
    _, h2, _, h4 = hs  # The stages take h_4 and h_2.
    yield "MP-6C1Q-Q2FF-Q5KH-9JP2-6NS", {
        "signed-correlation": ("learner_1", largest(gain(y, h) * (y @ h > 0) for h in hs)),
        "stale-residual": ("learner_2", largest(gain(y, h) for h in hs[:3])),
        "frozen-for-refit": ("coefficients", v(0, after(y, h4) @ h2 / 2, 0, y @ h4 / 4)),
        "separate-fits": ("coefficients", v(0, y @ h2 / 2, 0, y @ h4 / 4)),
        "risk-scale": ("risk", sum(after_joint(y, h2, h4) ** 2) / 4),
    }
    y, hs, h3 = v(2, -4, 2), (v(1, 1, 1), v(1, 1, 0)), v(1, 0, 1)  # Stage 1 takes h_3.
    yield "MP-P1NX-4ZH2-R4GD-JN", {
        "omp-for-forward": ("learner_2", largest(-risk(after_joint(y, h3, h)) for h in hs)),
    }
    y, hs = v(9, -2, 3, -2), (v(1, -1, 0, 0), v(1, 0, -1, 0), v(0, 1, -1, 1), v(1, -1, 1, 1))
    yield "MP-8ZQ0-S5GS-F1JA-N4JP-VS4G", {
        "raw-correlation": ("learner_1", largest(abs(y @ h) for h in hs)),
    }


def omp_vs_forward():
    y, hs = v(-6, 9, -4, 3), (v(1, -1, 0, 0), v(0, 0, -1, 1), v(-1, 1, 1, 1), v(0, 1, -1, 1))
    h1, h2, _, h4 = hs
    # After h_1, OMP takes h_2 and forward selection h_4. By |y·h|, or of y·h > 0, h_4 is first.
    r, r4 = after(y, h1), after(y, h4)
    trials = sum(37 - selected for selected in range(1, 10))
    yield "MF-RZXS-05XK-K1AW-D05Q-AJPH-0SR", {
        "raw-correlation": ("omp_learner", largest(abs(r4 @ h) for h in hs)),
        "signed-correlation": ("omp_learner", largest(gain(r4, h) * (r4 @ h > 0) for h in hs)),
        "omp-for-forward": ("forward_learner", largest(gain(r, h) for h in hs)),
        "frozen-for-refit": ("forward_risk", risk(after(r, h4))),
        "risk-scale": ("omp_risk", sum(after_joint(y, h1, h2) ** 2) / 4),
        "used-learners-counted": ("fits", v(9, 9 * 37)),
        "first-stage-counted": ("fits", v(1 + 9, 37 + trials)),
        "same-cost": ("fits", v(trials, trials)),
    }
    # The gains on y are 49/3, 48, 75 and 1.
    yield "MF-47E9-E6B1-Y3GJ-GQ7T-JGPJ-PAN1-P", {"stale-residual": ("omp_learner", "h_2")}


def glm_selection():
    # Logistic. The step adds group 2, with 2 ones of 5. The other groups have 14 ones of 19.
    yield "GS-WQ71-MZX5-5AYV-RZ", {
        "wrong-baseline": ("residual_sums", v(4, 2, 5)),
        "no-link": ("coefficient", F(2, 5) - F(14, 19)),
        "wrong-link": ("intercept", "ln(14/19)"),
        "frozen-for-refit": ("coefficient", "ln(2/3) - ln(16/8)"),
        "forgot-intercept": ("coefficient", "ln(2/3)"),
        "risk-scale": ("risk", "-(2 ln(2/5) + 3 ln(3/5) + 14 ln(14/19) + 5 ln(5/19))"),
    }
    sums, sizes = v(2, 4, 3), v(1, 2, 6)  # Poisson, from the mean 1.
    yield "GS-TZK6-7X01-C8AP-V", {
        "omp-for-forward": ("forward_choice", largest((sums - sizes) ** 2 / sizes, "x")),
    }
    sums, sizes = v(9, 4, 7), v(6, 1, 3)  # Poisson, from the mean 28/14.
    yield "GS-77ZK-YYW1-KWNE-HS3G", {
        "raw-correlation": ("omp_choice", largest(abs(sums - 2 * sizes), "x")),
    }

from fractions import Fraction as F

from .arithmetic import coefficient, gain, joint, largest, risk, stages, v

# fmt: off


def componentwise():
    y, hs = v(-18, -10, 24), (v(-1, 0, -1), v(1, 1, 0), v(1, -1, -1), v(0, -1, -1))
    # The right steps are -7 h_2, -16/3 h_3, -7/2 h_2 and -33/8 h_1.
    boosted, least_squares = stages(y, hs, 4, F(1, 2)), v(*joint(y, *hs[:3]), 0)
    yield "CW-69VX-W2A9-NJ1J-22EK-BR89-7C2", {
        "unit-coefficient": ("learner", largest(-risk(y - h) for h in hs)),
        "raw-correlation": ("learner", largest(abs(y @ h) for h in hs)),
        "forgot-shrinkage": ("coefficients", stages(y, hs, 4, 1)),
        "step-for-total": ("coefficients", v(F(-33, 8), F(-7, 2), F(-16, 3), 0)),
        "refit-for-frozen": ("coefficients", least_squares),
        "separate-fits": ("least_squares", v(*(coefficient(y, h) for h in hs[:3]), 0)),
        "undone-shrinkage": ("least_squares", boosted / F(1, 2)),
        "signed-sums": ("norm_gap", sum(least_squares) - sum(boosted)),
    }
    y, hs = v(12, 24), (v(0, 1), v(1, 1), v(1, 0))
    yield "CW-DQ4F-ATYG-QHN4-YCNT", {
        "largest-coefficient": ("learner", largest(abs(coefficient(y, h)) for h in hs)),
    }
    y, hs = v(-20, 12, 4), (v(1, 0, 0), v(1, -1, 0), v(0, 1, 1), v(0, 1, 0))
    yield "CW-2V2Y-0TM4-PG8H-4EPB-R6G5-5H", {
        "signed-correlation": ("learner", largest(gain(y, h) * (y @ h > 0) for h in hs)),
    }


def forward_stagewise():
    # At first c = (-8, -16). The columns have the squared lengths 1 and 5, and the product 2.
    fall = (16 - 8) / (1 - F(2, 5))  # Until 16 - t = 8 - 2t/5, which is at λ = 8/3.
    yield "FE-HXVM-0F21-XRM5-R60F-9E", {
        "stale-residual": ("coefficients", v(0, -4)),
        "unsigned-step": ("coefficients", v(0, 4)),  # Each step only makes |c_2| larger.
        "ranked-by-gain": ("coefficients", v(-4, 0)),  # c_2 stays 2 c_1, and 1/1 > 2²/5.
        "shrunken-step": ("coefficients", v(F(-8, 5) - F(32, 25), F(-16, 5) + F(16, 25))),
        "step-for-knot": ("knot", fall),
        "assumed-orthogonal": ("knot", 8),
        "frozen-lasso": ("lasso", v(-(F(8, 3) - 2) / 1, -fall / 5)),
        "stagewise-is-lasso": ("limit", v(-2, -2)),  # a + 2b = -8 + 2 and 2a + 5b = -16 + 2.
    }


def lasso_path():
    # At first c = (-6, -2, 8), and the squared lengths are 2, 2 and 7. As λ falls by t,
    # c_1 = -6 + 3t/7 meets -λ at λ = 9/2. From there c_2 = -2 + 4t/5, and β_3 turns back.
    yield "LP-2HGX-G5EC-N2WZ-49JR-HD45", {
        "lambda-scale": ("lambda_1", F(8, 4)),
        "one-sided": ("coefficients", v(0, 0, F(8 - 1, 7))),  # c_1 and c_2 stay negative.
        "assumed-orthogonal": ("lambda_2", 6),
        "step-for-knot": ("lambda_2", (8 - 6) / (1 - F(3, 7))),
        "no-drop": ("lambda_3", F(9, 2) - (F(9, 2) + 2) / (1 + F(4, 5))),
        "hard-threshold": ("coefficients", v(F(-6, 2), F(-2, 2), F(8, 7))),
    }

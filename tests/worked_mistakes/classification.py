from fractions import Fraction as F

from .arithmetic import v

# fmt: off


def adaboost():
    # Of 8 points h_1 gets one wrong, so its odds are 7. Then h_2 gets two others wrong: e_2 = 1/7.
    yield "AB-1Z5W-1J76-5P2N-A1", {
        "one-direction": ("threshold_1", "7.5"),  # With +1 on the left: 6, 7, 6, 5, 6, 5, 4 errors.
        "unweighted-error": ("error_2", F(2, 8)),
        "alpha-no-half": ("alpha_1", "ln(7)"),
        "alpha-inverted": ("alpha_1", "ln(1/7)/2"),
        "alpha-base": ("alpha_1", "ln(7)/ln(10)/2"),
        "unnormalised-weights": ("weights_1", "sqrt(7)/8, 1/(8*sqrt(7))"),
        "reversed-update": ("weights_1", v(1, 7) / (1 + 7 * 7)),
        "mixed-conventions": ("weights_1", v(7, F(1, 7)) / (7 + 7 * F(1, 7))),
        "risk-scale": ("loss", "8 * 2*sqrt(1/8 * 7/8) * 2*sqrt(1/7 * 6/7)"),
    }


def adaboost_vote():
    # The errors are 1/7, 1/6 and 1/4, so the odds are 6, 5 and 3. At the new point all vote +1.
    yield "AV-59G4-5G02-K075-AE5G-29T4-PHSJ-Y", {
        "majority-vote": ("score", 1 + 1 + 1),
        "error-as-weight": ("score", F(1, 7) + F(1, 6) + F(1, 4)),
        "alpha-no-half": ("score", "ln(6) + ln(5) + ln(3)"),
        "alpha-inverted": ("score", "(ln(1/6) + ln(1/5) + ln(1/3))/2"),
        "alpha-base": ("score", "(ln(6) + ln(5) + ln(3))/ln(2)/2"),
        "count-for-share": ("training_error", 1),  # Only at x = 5, where 5 * 3 outvotes 6.
        "one-group-normaliser": ("bound", "sqrt(1/7 * 6/7) * sqrt(1/6 * 5/6) * sqrt(1/4 * 3/4)"),
        "product-of-errors": ("bound", F(1, 7) * F(1, 6) * F(1, 4)),
    }

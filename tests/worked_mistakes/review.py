from fractions import Fraction as F

from .arithmetic import after, v

# fmt: off


def spot_the_error():
    """A student who misses the planted mistake works its line out to the same wrong number."""
    for mistake, code, number in [
        ("wrong-baseline", "SE-6A5P-FV83-E8R5-E57V-AR04-EF", -(5 - 1 + 5)),
        ("flipped-residual", "SE-1CT1-2C3C-EJ44-ZHHT-KHCQ-AAB",
            (v(-1, 0, 1, 1, 0) - v(-1, 1, 8, -1, 8)) @ v(0, 0, -1, 1, 2)),
        ("no-denominator", "SE-NH1V-733Q-4R1Y-BR", sum(v(0, 0, 1) - F(1, 2))),
        ("divide-by-n", "SE-XWAS-SGEK-4YYT-MK2Y-RKY2-A", v(-2, 9, -1, 4, 3) @ v(1, 1, 1, 3, 1) / 5),
        ("divide-by-sum", "SE-AD6N-8PZB-N70A-HYFF-JQ5N-EP5G-BF01", F((-9) ** 2, 2 - 1)),
        ("unscaled-step", "SE-FJKD-VM33-GHTQ-5SJB-SHCE-RX7",
            sum((v(-4, -1, 5, 5, 7) - v(-1, 2, 0, 2, 1)) ** 2)),
        ("forgot-current-fit", "SE-TCGF-65WN-CHBE-AJ70-NM4A",
            sum((v(5, 7, 0, 3, 3) - F(4, 3) * v(0, 0, 0, 1, 0)) ** 2)),
        ("risk-scale", "SE-531J-ZF71-HJ8K-N3N9-5WRN-8TG4-N", F(99 - 20, 5)),
        ("gain-for-risk", "SE-K4PJ-WXVY-9PKZ-WX4M-ARN8-F1CK", 2 * -2 * -16 - (-2) ** 2 * 3),
        ("dropped-sign", "SE-5X8A-8T9Z-21KH-KPNW-RY8E-9MW", (22 + 1) / (1 + F(2, 5))),
        # 14 > 8, but 14²/10 < 8²/3.
        ("raw-correlation", "SE-PAHM-HVXR-419F-X8D3-62X9-65GJ-61T", F(14, 10)),
        ("largest-coefficient", "SE-TWKB-8X4T-1VHF-MV6W-EW52-P5G4-GCB", max(F(3, 2), F(17, 17))),
        # -7 > -15, but 7²/5 < 15²/10.
        ("signed-correlation", "SE-2MS5-1EB7-GYF7-Q33D-9S65-G7ZN-Y", F(-7, 5)),
        ("stale-residual", "SE-1MHB-VJXM-7PZK-7NEP-70WF-74",
            v(-4, 4, -3, -5, -2) @ v(-1, 0, 1, 0, -1) / 3),
        ("separate-fits", "SE-9SV6-9QYC-9V27-FNF6-701V-6J",
            v(-1, 3, 8, 3, -3) @ v(1, 1, 1, -1, -1) / 5),
        ("frozen-for-refit", "SE-4M2A-82FP-3QAW-NHF6-701A-SA",
            sum(after(v(-3, -3, -3, -3, 5), v(0, -1, 0, -1, 1), v(-1, 0, -1, 1, -1)) ** 2)),
        ("ignored-bounds", "SE-GDMY-Z7HP-EK5H-320E-NWRN-8434-B", F(21, 7)),
        ("clipped-after-ranking", "SE-3268-CFKF-ZAGE-B8MN-GNTR-N8RE-5D", F(12**2, 5)),
        ("wrong-start", "SE-3W54-WWSJ-01N4-YR8N-A26", 0),
        ("leaf-of-y", "SE-13TP-MKQC-X954-YR8D-YT6", F(-1 + 8 - 2, 3)),
        ("leaf-sum", "SE-QGAR-ZK17-8V54-YR8Z-SKA", sum(v(-2, 7) - F(35, 6))),
        ("forgot-shrinkage", "SE-CAPP-6KTY-75AE-R8MA-WW", F(23, 6) + F(5, 3)),
        ("shrunk-everything", "SE-MMPF-DJD0-5MXR-B84N-P6", (F(-3, 7) + F(-5, 49)) / 2),
        ("unnormalised-kernel", "SE-98HZ-YDET-6MEK-BRB8-P586",
            v(3, 2, 1) / 3 @ v(-17, F(201, 7), -17)),
        ("smoothed-the-fit", "SE-4AAS-JDBP-X6MB-83X4-S",
            v(2, 3, 2) / 7 @ v(F(7, 2), F(33, 7), F(9, 2))),
        ("smoothed-y-again", "SE-A2QV-Q0AZ-P0RB-8K7J-2", v(2, 3, 2) / 7 @ v(15, 12, 6)),
        ("lambda-scale", "SE-3XVV-GF8T-Y41C-MK25-WRY8-4R38",
            v(-3, 4, 5, 4, 4) @ v(0, 1, 1, 2, 1) / 5),
        ("knot-for-step", "SE-1Y3Q-CWEJ-N442-3FPF-RY8H-C3J", (8 - 2) * F(1, 4)),
        ("omp-for-forward", "SE-E9AE-D9JJ-E8DY-FE0Q-B2JR-MR99", 39 - F((-8) ** 2, 3)),
        # Point 6 and not point 8.
        ("one-sided-error", "SE-3EKY-P92C-2S5S-KZ6W-VPRR-0JZ5", F(1, 10)),
        ("alpha-inverted", "SE-3QA3-GCZY-M4S5-YWVP-RRYP-Z8", F(2, 10) / F(8, 10)),
        ("reversed-update", "SE-4216-JPKW-9R63-4AZ9-PWVP-RR4Y-2B", F(1, 10) / (2 * F(1, 5))),
        ("unnormalised-weights", "SE-3YCB-912H-FG7E-9PSH-MWVP-RR44-FF", F(1, 10) * F(7, 3)),
        ("unweighted-error", "SE-38HM-ZN8R-7J8S-Q1W6-8WVP-RRA0-HG", F(2, 10)),
        ("mean-for-median", "SE-2T2N-B8DG-CXPT-9GQK-2YRK-CB6",
            v(9, -3, 2, 3, 2) @ v(1, 1, 1, 1, 3) / 13),
        ("unweighted-median", "SE-1VN3-PK1H-F1K7-0AMK-2YRY-154",
            sorted(v(3, -2, 3, -1, 9) / v(2, 3, 1, 2, 1))[2]),
        ("ignored-delta", "SE-174P-QZRV-Z80H-1M3N-72YR-F51V", sum(v(5, 4, -1, 8, 1) ** 2) / 2),
        ("wrong-curvature", "SE-1996-YNQ0-V3Q4-RQDB-8", 6 * F(3, 10)),
        ("gradient-for-newton", "SE-1AB7-VDN3-0Q4R-1BSG", sum(v(1, 1, 0, 0, 1) - F(1, 2)) / 5),
        ("ignored-penalty", "SE-1JHD-Q1MK-7J41-04H2-57VA-RNZA-E", F(6 + 4 - 3, 3)),
        ("squared-terms", "SE-RY2S-J74Q-3YE5-VM2Q-KVAR-W8KA", sum(v(3, -3, 1, 1) ** 2) / (4 + 1)),
        ("gain-scale", "SE-3GCN-JTTG-XWCM-7PRN-EMKV-ARXE-ZN",
            (F(16, 6) + F(49, 4) - F(121, 8)) / 2 - 3),
    ]:
        yield code, {mistake: ("mended", number)}
    # Line 4 leaves the weight 1/10 as it is, and line 5 adds it up rightly.
    yield "SE-2Z5D-QYN8-N7QE-CC8R-PWVP-RRE1-G7", {"carried-error": ("line", "line 5")}


def concepts():
    """Each statement's truth, after the reason for it. The mistake gives the other verdict."""
    for mistake, code, number, is_true in [
        # y - F stays the same.
        ("wrong-baseline", "TF-1F7C-YM4A-Y", 1, True),
        # 2R is least where R is.
        ("risk-scale", "TF-1CY2-YFR7-7", 1, False),
        # Every coefficient gives the same risk.
        ("zero-learner", "TF-16ZJ-Y49G-M", 1, False),
        # The gain is c²/s, with the same s.
        ("raw-correlation", "TF-3HQP-YHKM-N", 1, True),
        # The gain is β²s.
        ("largest-coefficient", "TF-9BW6-YXF3-Z", 1, False),
        # The gain is c²/s, whatever the sign of c.
        ("signed-correlation", "TF-1NZ6-YEP5-D", 1, False),
        # The RSS falls by (2β - 1)s, which needs β > 1/2.
        ("unit-coefficient", "TF-23EM-EY1Z-H6", 1, False),
        # The residual may be orthogonal to every learner.
        ("always-converges", "TF-3TYT-EYNH-5Y", 1, False),
        # It is now 0.
        ("stale-residual", "TF-26F0-EY19-K5", 1, False),
        # Stage 2 moves r·h_1 from 0 to -β(h_1·h_2).
        ("no-repeats", "TF-1XF3-EYYM-Q3", 1, True),
        # A lone learner is taken every time.
        ("forgot-shrinkage", "TF-M7CE-YH6Z-R", 1, False),
        # The refit may keep the coefficients.
        ("refit-for-frozen", "TF-MZFE-YS1G-7", 1, True),
        # The normal equations come apart.
        ("separate-fits", "TF-1JZN-EYKM-R4", 1, True),
        # Orthogonal gains add up, so the two largest win.
        ("greedy-is-best", "TF-2RFV-EYV7-GZ", 1, True),
        # ν(2 - ν) = 3/4.
        ("linear-shrunk-gain", "TF-4VT2-YYB9-Q5", 1, True),
        # The parabola falls all the way to its vertex.
        ("ignored-bounds", "TF-65TE-YYMH-AZ", 1, True),
        # Fewer coefficients cannot do better.
        ("clipped-after-ranking", "TF-ANTT-YY1J-JH", 1, True),
        # The two fits differ by half the mean.
        ("wrong-start", "TF-8DVR-YYK0-PN", 1, False),
        # The RSS falls by ν(2 - ν) times the stump's gain.
        ("training-for-validation", "TF-BVYY-YE5Z-G", 1, True),
        # Average a perfect tree with a poor one.
        ("average-is-best", "TF-9BWG-YY1K-AJ", 1, False),
        # Each row of H holds the weights of a mean.
        ("column-normalised", "TF-A3WP-YYR6-YD", 1, True),
        # (1, 2, 1)/4 twices to (-1, 4, 10, 4, -1)/16.
        ("smoothed-the-fit", "TF-13X8-YYCR-BB", 1, False),
        # Each of the n eigenvalues of B_m is at most 1.
        ("trace-of-parts", "TF-43XT-YY0H-Q1", 1, True),
        # Zero meets |c_j| ≤ λ.
        ("lambda-scale", "TF-B1Y6-YY1E-29", 1, True),
        # Soft thresholding.
        ("hard-threshold", "TF-BDYJ-YYPQ-J5", 1, True),
        # A coefficient can return to 0.
        ("no-drop", "TF-7VZ4-YYYY-2F", 1, False),
        # No coefficient turns back.
        ("stagewise-is-lasso", "TF-1VZA-YY5Z-75", 1, True),
        # The first column is credited with what it shares.
        ("always-shrunk", "TF-9BZW-YYSF-J9", 1, False),
        # One divides by ‖h‖², the other by ‖h⊥‖².
        ("omp-for-forward", "TF-1BF8-HYY2-568", 1, False),
        # The refit moves them, unless the columns are orthogonal.
        ("frozen-for-refit", "TF-ZFA1-YYR6-7B", 1, False),
        # That is the intercept's likelihood equation.
        ("assumed-intercept", "TF-PF8X-YYGS-GC", 2, False),
        # The wrong points weigh e/(2e) together.
        ("unnormalised-weights", "TF-6BZA-YY5P-6P", 2, True),
        # Only the exponential loss must fall.
        ("bound-is-error", "TF-1BFC-9YY7-BP0", 1, False),
        # One α can exceed the other two together.
        ("majority-vote", "TF-Q7S6-Y5BP-8", 2, False),
        # Every weight |h_i| is 1.
        ("unweighted-median", "TF-1XFE-5YY8-TW0", 1, True),
        # It stays δ.
        ("residual-for-gradient", "TF-3EZY-EYNG-NX", 2, True),
        # G is the sum of p - y, which is 0.
        ("newton-is-exact", "TF-26FF-NYYX-HTX", 1, True),
        # With equal leaves, 2G²/(K + λ) < 4G²/(2K + λ).
        ("ignored-penalty", "TF-HKT2-YYTG-5S", 2, False),
    ]:
        yield code, {mistake: (f"verdict_{number}", "false" if is_true else "true")}

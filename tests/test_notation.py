"""Values as TeX, and TeX as plain text."""

import pytest

from boostdrill.answer_keys.closed_forms import exp, log, polynomial, sqrt
from boostdrill.answer_keys.rationals import Q, decimal_text
from boostdrill.generator import notation
from boostdrill.generator.formats.markdown import portable
from boostdrill.generator.words.plain_text import plain_math


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (notation.combination([1, -1, 0, Q(-3, 2)], "abcd"), r"a - b - \frac{3}{2} d"),
        (notation.over(6, 4), r"\frac{6}{4} = \frac{3}{2}"),
        (notation.over(-3, 2), r"-\frac{3}{2}"),
        (notation.over(4, 1), "4"),
        (notation.squares([Q(-2), Q(3)]), "(-2)^{2} + 3^{2}"),
        (notation.and_decimal(Q(1, 6)), r" \approx 0.1667"),
        (notation.tex(log(Q(5, 2)) / 2), r"\frac{1}{2} \ln \frac{5}{2}"),
        (notation.tex(polynomial(Q(5, 2), Q(-1), Q(1))), r"\beta^2 - \beta + \frac{5}{2}"),
        (portable(r"\$5 and $\{a\}_1 < b^*$"), r"\$5 and $\lbrace a\rbrace _1 \lt  b^\ast$"),
    ],
)
def test_printing(printed, expected):
    assert printed == expected


@pytest.mark.parametrize(
    ("tex", "plain"),
    [
        (r"\frac{1}{2} \ln \frac{7}{3}", "(1/2) ln(7/3)"),
        (r"\frac{r \cdot h}{2n} = -\frac{3}{2}.", "(r ⋅ h)/(2n) = −3/2."),
        (r"1 / \frac{1}{2}", "1/(1/2)"),
        (r"\left(-\tfrac{1}{2}, -1\right)^2", "(−1/2, −1)²"),
        (r"\frac{1}{2} \beta^2 - h_1", "(1/2)β² − h₁"),
        (r"2 \binom{n}{k} \sqrt[3]{x}", "2(n choose k)x^(1/3)"),
        (r"\underbrace{a + b}_{c} \text{5\% of}", "(a + b)_c 5% of"),
        (r"\frac{2}{3} \sqrt{2}", "(2/3)√2"),
        (r"\begin{pmatrix} 1 & -2 \\ 3 & 4 \end{pmatrix}", "(1, −2; 3, 4)"),
    ],
)
def test_plain_text_keeps_one_reading(tex, plain):
    assert plain_math(tex) == plain


def test_closed_forms_compare_exactly():
    assert log(Q(4)) / 2 == log(Q(2)) != log(Q(3))
    assert exp(log(Q(3)) / 2) == sqrt(Q(3)) == 3 / sqrt(Q(3))
    assert sqrt(Q(8)) * sqrt(Q(2)) == 4
    assert log(Q(2)) < Q(7, 10) < log(Q(3))


def test_a_decimal_may_be_longer_than_python_prints_integers():
    assert decimal_text(Q(10**5000), 1) == "1" + "0" * 5000 + ".0"

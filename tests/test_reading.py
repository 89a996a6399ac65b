"""Typed answers: the reference cases, further forms of each kind, and hostile text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cases

from boostdrill import mark
from boostdrill.answer_keys.errors import InputError

KEYS = [
    ("1/6", "number", None),
    ("(1, -1/2)", "vector", None),
    ("[[1, 2], [3, 4]]", "matrix", None),
    ("log(3)/2", "expression", None),
    ("beta**2/2 - 1", "expression", None),
    ("h_1", "choice", ["h_1", "h_2"]),
    ("h_1", "choices", ["h_1", "h_2"]),
]
PIECES = [
    *"0123456789+-*/^()[]{}<>,;.= %~&_$½²√\n", "beta", "ln", "sqrt", "exp", "e", "\\frac", "\\overline{3}",
    "h_1", "\\begin{pmatrix}", "\\end{pmatrix}", "\\\\", "\\boxed{", "array(", "64", "1e308", "^T",
]  # fmt: skip


@pytest.mark.parametrize("case", cases("typed.jsonl"), ids=lambda case: case["typed"][:30])
def test_reference_answers(case):
    marked = mark(case["typed"], case["key"], case["kind"], case.get("options"))
    assert marked.verdict.replace("partial", "wrong") == case["verdict"], marked
    assert bool(marked.reason) == (case["verdict"] == "invalid") != bool(marked.read_as)


FORMS = {
    ("1/6", "number"): {
        "correct": [
            ".167", "0.1667.", "16.7%", "16,67 %", "1.67E-1", "1.67 x 10^-1", "1.67\\times10^{-1}",
            "1÷6", "1⁄6", "\\dfrac16", "\\frac{1}6", "$$\\frac{1}{6}$$", "0{,}167", "(0.167)", "6**-1",
            "np.float32(0.16666667)", "Decimal('0.1667')", "## [1] 0.1666667", "risk: 1/6", "١/٦",
            "\\hat\\beta = c/s = 1/6", "R(F + \\beta h) = \\boxed{1/6}", "0.16\\overline{6}", "0.166…",
            "\u200b1/6\u00a0", "0.17 ≈ 1/6", "1/6 = 16.7%", "sqrt(1/36)", "ln(2)/ln(64)", "=1/6", "0.333/2", "-1/-6",
        ],
        "imprecise": ["0.2", "0.16", "17%", "0.20", "0.165"],
        "wrong": ["0.1", "0", "0.0", "16.7", "1666667/10000000", "-1/6", "sqrt(2)"],
        "invalid": [
            "", "6-Jan", "Jan-06", "1/6/27", "6.1.2027", "2027-01-06 00:00:00", "+-1/6", "1/6, 1/7", "1/6 1/7",
            "1/6 units", "x != 1/6", "not x = 1/6", "2R = 1/6", "1/6 = 0.18", "1/6 = 0", "1/", "beta", "0.(16)",
            "log10(3)", "log_2(3)", "\\sqrt[3]{8}", "9^9^9^9", "2^65", "0^0", "(10^64)^64", "1e309", "=", "= =",
            "1/6)", "sqrt(-1)", "inf", "ln" * 200 + "3", "1,000.5", "1/6!",
        ],
    },
    ("-9/4", "number"): {"correct": ["-2 1/4", "-2¼", "− 2.25", "-(2+1/4)"], "wrong": ["-2+1/4", "-2"]},
    ("3/50", "number"): {"wrong": ["0.1"]},
    ("500/3", "number"): {"correct": ["167", "166"], "wrong": ["170"], "imprecise": ["1.7e2"]},
    ("(1/6, 1/6, 2/3)", "vector"): {
        "correct": [
            "(1,1,4)/6", "1/6(1, 1, 4)", "\\frac16 (1,1,4)^T", "1/6 * [1 1 4]", "[1] 0.1666667 0.1666667 0.6666667",
            "\\frac{1}{6}\\begin{bmatrix}1&1&4\\end{bmatrix}", "[[0.167], [0.167], [0.667]]", "⟨⅙, ⅙, ⅔⟩",
            "0,167; 0,167; 0,667", "[Fraction(1, 6), Fraction(1, 6), Fraction(2, 3)]", "(1/6),(1/6),(2/3)",
            "array([0.1667, 0.1667, 0.6667], dtype=float32)", "(u, v, w) = (1,1,4)/6 ≈ (0.17, 0.17, 0.67)",
            "(1/6, 1/6, 2/3)ᵀ", "-(-0.167, -0.167, -0.667)", "1/6 , 1/6 , 1/3 + 1/3",
        ],
        "invalid": ["{1/6, 1/6, 2/3}", "1+2(1,1,4)", "(1,1,4)/6 + 1", "(1/6, 1/6, 2/3,)", "1/6", "(1,1,4)/0"],
    },
    ("[[1/2, 1/2], [1/4, 3/4]]", "matrix"): {
        "correct": [
            "[[0.5, 0.5], [0.25, 0.75]]", "1/2 1/2; 1/4 3/4", "[1/2, 1/2; 1/4, 3/4]", "[[2,2],[1,3]]/4",
            "[[0.5  0.5 ]\n [0.25 0.75]]", "(1/2, 1/2), (1/4, 3/4)", "array([[0.5 , 0.5 ],\n  [0.25, 0.75]])",
            "\\tfrac14\\begin{pmatrix}2&2\\\\1&3\\end{pmatrix}", "  [,1] [,2]\n[1,] 0.50 0.50\n[2,] 0.25 0.75",
            "1/4 [2 2; 1 3]", "[[0.5 0.5] [0.25 0.75]]",
        ],
        "wrong": ["[[1/2, 1/4], [1/2, 3/4]]"],
        "invalid": ["1/2, 1/2, 1/4, 3/4", "[[1, 2]]", "[[1, 2], [3]]"],
    },
    ("sqrt(3)/2", "expression"): {
        "correct": ["√3/2", "3^(1/2)/2", "3/(2√3)", "\\frac{\\sqrt3}{2}", "e^(ln(3)/2)/2", "1/(√3-1) - 1/2"],
        "invalid": ["sqrt 3/2", "beta"],
    },
    ("log(5/2)/2", "expression"): {
        "correct": ["(ln5-ln2)/2", "0.5*np.log(2.5)", "α = ½ ln(5/2) ≈ 0.458", "0.5 LN(2,5)"],
        "invalid": ["1/2 ln 5/2"],
    },
    ("beta**2/2 - 2*beta + 5/2", "expression"): {
        "correct": ["x^2/2 - 2x + 5/2", "1/2(β-2)²+1/2", "(beta-2)(beta-2)/2 + .5", "R = (β²-4β+5)/2 = 0.5β²-2β+2.5"],
        "partial": ["5/2", "beta^3 + beta^2/2 - 2beta + 5/2"],
        "invalid": ["x^2/2 - 2b + 5/2", "beta^9", "1/beta", "ln(beta)", "2^beta", "beta2"],
    },
}  # fmt: skip


@pytest.mark.parametrize(
    ("key", "kind", "verdict", "typed"),
    [
        (*key, verdict, typed)
        for key, by in FORMS.items()
        for verdict in by
        for typed in by[verdict]
    ],
)
def test_further_forms(key, kind, verdict, typed):
    marked = mark(typed, key, kind)
    assert marked.verdict == verdict, marked


@pytest.mark.parametrize(
    ("typed", "kind", "options", "read_as"),
    [
        ("Learner h_{2}(x)", "choice", ["h_1", "h_2", "h_12"], "h_2"),
        ("learner = H2", "choice", ["h_1", "h_2"], "h_2"),
        ("0", "choice", ["h_1", "h_10"], None),
        ("h1, h2", "choice", ["h_1", "h_2", "h_12"], None),
        ("1 2", "choice", ["h_1", "h_2", "h_12"], None),
        ("(b)", "choice", ["A", "B"], "B"),
        ("T", "choice", ["true", "false"], "true"),
        ("1", "choice", ["+1", "-1"], "+1"),
        ("−1", "choice", ["+1", "-1"], "-1"),
        ("Forward selection", "choice", ["forward-selection", "omp"], "forward-selection"),
        ("{h_3, h_1}", "choices", ["h_1", "h_2", "h_3"], "h_1, h_3"),
        ("\\{h_{1}, h_{3}\\}", "choices", ["h_1", "h_2", "h_3"], "h_1, h_3"),
        ("1 and 3", "choices", ["h_1", "h_2", "h_3"], "h_1, h_3"),
        ("h1 h3", "choices", ["h_1", "h_2", "h_3"], "h_1, h_3"),
        ("ca", "choices", ["A", "B", "C"], "A, C"),
        ("h1 or h3", "choices", ["h_1", "h_2", "h_3"], None),
    ],
)
def test_names(typed, kind, options, read_as):
    assert mark(typed, options[0], kind, options).read_as == read_as


@pytest.mark.parametrize(
    ("typed", "key", "kind", "mistake"),
    [
        ("-0.167", "1/6", "number", "sign-slip"),
        ("1/3", "1/6", "number", "factor-of-two"),
        ("ln 3", "log(3)/2", "expression", "factor-of-two"),
        ("(3, 2, 5)", "(2, 3, 5)", "vector", "swapped-entries"),
        ("(2, -3, 5)", "(2, 3, 5)", "vector", "sign-slip"),
        ("1/7", "1/6", "number", None),
    ],
)
def test_slips_are_named_without_a_family(typed, key, kind, mistake):
    assert mark(typed, key, kind).mistake == mistake


def test_a_bad_key_is_the_callers_error():
    with pytest.raises(InputError, match="key"):
        mark("1", "one")


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_random_text_never_raises_and_readings_read_back(typed):
    for key, kind, options in KEYS:
        marked = mark(typed, key, kind, options)
        if marked.read_as and len(marked.read_as) < 200:
            assert mark(marked.read_as, key, kind, options).value == marked.value

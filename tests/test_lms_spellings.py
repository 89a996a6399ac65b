"""The texts that earn marks in an LMS, against our own grader."""

import re
from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from boostdrill.answer_keys.closed_forms import approximate, log, sqrt
from boostdrill.answer_keys.marking import mark
from boostdrill.answer_keys.parts import Part, kind_of
from boostdrill.answer_keys.rationals import Q
from boostdrill.generator.formats.lms import spellings

rationals = st.builds(Q, st.integers(-9999, 9999), st.integers(1, 48) | st.integers(1, 3000))
positives = st.builds(Q, st.integers(1, 60), st.integers(1, 12))
values = rationals | st.builds(
    lambda function, inside, factor: function(inside) * factor,
    st.sampled_from([log, sqrt]),
    positives,
    st.sampled_from([Q(1, 2), Q(-1), Q(3)]),
)
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
AWKWARD = [
    Q(0),
    Q(2),
    Q(-1, 6),
    Q(9, 8),
    Q(9996, 10000),
    Q(9999, 10),
    Q(12345),
    Q(1, 512),
    Q(10**8, 3),
]


def awkward(test):
    for value in AWKWARD:
        test = example(value)(test)
    return test


def is_correct(text, value):
    return mark(Part("x", kind_of(value), value), text).verdict == "correct"


def matches(text, value):
    return re.search(spellings.pattern(value), text) is not None


def shortened(value, digits, rounding):
    exact = approximate(value)
    short = Context(digits, rounding).divide(Decimal(int(exact.numerator)), int(exact.denominator))
    padded = short.quantize(Decimal(1).scaleb(short.adjusted() - digits + 1))
    return {f"{short:f}", f"{padded:f}"}


@seeded
@given(values)
@awkward
def test_every_listed_spelling_is_correct_for_the_grader(value):
    assert [text for text in spellings.listed(value) if not is_correct(text, value)] == []
    assert set(spellings.few(value)) <= set(spellings.few(value, True))
    assert set(spellings.few(value, True)) <= set(spellings.listed(value))
    assert len(spellings.listed(value)) <= 100, "Blackboard's limit"


@seeded
@given(values)
@awkward
def test_every_answer_in_the_stated_format_is_accepted(value):
    texts = {str(value)} if isinstance(value, Q) else set()
    for digits in range(3, 7):
        for rounding in (ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_DOWN):
            texts |= shortened(value, digits, rounding)
    assert texts <= set(spellings.stated(value)) <= set(spellings.few(value))
    signed = {text.replace("-", "−") if value < 0 else f"+{text}" for text in texts}
    assert signed <= set(spellings.few(value, is_sign_expected=True))
    assert all(matches(text, value) for text in signed)
    assert all(matches(text, value) for text in texts)


@seeded
@given(values)
@awkward
def test_a_pattern_takes_any_number_of_digits(value):
    texts = [t for digits in range(7, 17) for t in shortened(value, digits, ROUND_HALF_UP)]
    is_below_a_million = -(10**6) < value < 10**6
    assert not is_below_a_million or all(matches(text, value) for text in texts)


@settings(seeded, max_examples=150)
@given(st.sampled_from(AWKWARD) | values, st.data())
def test_whatever_a_pattern_matches_is_correct_for_the_grader(value, data):
    text = data.draw(st.from_regex(spellings.pattern(value), fullmatch=True))
    assert is_correct(text, value)


@pytest.mark.parametrize(
    "text",
    ["-1/6", "11/6", "1/60", "1/16", "1/-6", "17/100", "0.17", "0.170", "0.1668", "0.1666e9",
     "0.1666+5", "0.1666 or 0.17", "0x167", "10.167", "1", "", "−1/6", "+-1/6", "1 1/6"],
)  # fmt: skip
def test_near_misses_of_one_sixth_earn_nothing(text):
    assert text not in spellings.listed(Q(1, 6))
    assert not matches(text, Q(1, 6))


@pytest.mark.parametrize("text", ["2/12", "0.166666667", "+0,167", ".16667"])
def test_rarer_spellings_of_one_sixth_are_in_the_long_list(text):
    assert text in spellings.listed(Q(1, 6))
    assert matches(f" {text} ", Q(1, 6))


@pytest.mark.parametrize(
    ("value", "texts"),
    [
        (Q(3), ["+3", "3.", "3.0"]),
        (Q(73, 3), ["+73/3", "+24.3", "24 1/3", "24.333333333333332"]),
        (Q(1, 6), ["1 / 6", ".1667", "0,167", "0.16666666666666666"]),
        (Q(-3, 2), ["−3/2", "−1.5", "-1 1/2", "-3 / 2", "-1,5"]),
        (Q(45, 8), ["5,625", "5,63"]),
        (Q(0), ["0.", "+0", "-0.0"]),
        (log(Q(2)), ["+0.693", "0.6931471805599453"]),
    ],
)
def test_everyday_spellings_earn_the_mark_in_every_system(value, texts):
    assert set(texts) <= set(spellings.few(value)) & set(spellings.listed(value))
    assert all(matches(text, value) for text in texts)


def test_a_selection_is_matched_whole():
    pattern = spellings.any_of(spellings.selections(["h_1", "a.b"]))
    typed = ["h1,a.b", " a.b , h_1", "h1", "h1, axb", "h1, a.b, h2"]
    assert [bool(re.search(pattern, text)) for text in typed] == [True, True, False, False, False]

"""The edges of the marking rules, each with values that are worked by hand."""

import pytest
from support import own

from boostdrill import grade, mark
from boostdrill.generator.engine.question import Question

# x = (1, 6, 7, 8, 9), y = (9, 25, 26, 2, 8) and ν = 1/2, from the mean 14. Round 1 has the leaves
# (6, -9), with three points on the left. Round 2 has (-8, 2), with one. It predicts 18 at x = 4.
STUMPS = "RS-XQ95-BCTK-P179-745C-JQ2Z-K68E-JX"


def outcomes(code, **answers):
    """For each answer, the mistake that is named, or else the verdict."""
    parts = grade(code, answers).parts
    return [parts[name].mistake or parts[name].verdict for name in answers]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("1e-12", "correct"), ("-1e-12", "correct"), ("2e-12", "wrong"), ("0.0001", "wrong")],
)
def test_only_float_noise_passes_for_zero(typed, verdict):
    assert mark(typed, "0").verdict == verdict


def test_an_answer_that_two_mistakes_give_is_named_by_neither():
    # r·h = 7, and both n and the sum of h are 3.
    code = own("line-search", y=[3, 1, 5], learners={"h": [2, 1, 0]})
    assert outcomes(code, beta="7/3") == outcomes(code, beta="2.33") == ["wrong"]
    assert outcomes(code, beta="7") == ["no-denominator"]
    # An LMS gets its feedback from the key, so the key must not name it either.
    beta, _ = Question.from_code(code).entry()["parts"]
    assert beta["mistakes"] == {"no-denominator": "7", "norm-not-squared": "7*sqrt(5)/5"}


@pytest.mark.parametrize(
    ("prediction", "outcome"),
    [
        ("14 + 6 + 11/8", "follow-through"),  # Forgotten in round 1 only.
        ("14 + 6 + 11/4", "follow-through"),  # In both rounds.
        ("14 + 3 + 11/8", "follow-through"),  # From the two answers alone.
        ("14 + 6 + 11/7", "wrong"),
    ],
)
def test_a_charged_mistake_lingers_in_working_that_was_not_asked_for(prediction, outcome):
    # Without shrinkage, round 1 leaves the residuals (-11, 5, 6, -3, 3).
    found = outcomes(STUMPS, leaves_1="6, -9", leaves_2="-11, 11/4", prediction=prediction)
    assert found == ["correct", "forgot-shrinkage", outcome]


def test_two_charged_mistakes_linger_together():
    # From 0, the first leaves are the means of y. Added whole, they leave the same residuals.
    found = outcomes(STUMPS, leaves_1="20, 5", leaves_2="-11, 11/4", prediction="0 + 20 + 11/8")
    assert found == ["wrong-start", "forgot-shrinkage", "follow-through"]

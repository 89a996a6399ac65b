"""The edges of the marking rules, each with values that are worked by hand."""

import pytest
from support import STEP, own

from boostdrill import grade, mark
from boostdrill.answer_keys.policy import is_too_close, passes_for
from boostdrill.answer_keys.rationals import Q, Vec
from boostdrill.generator.engine.question import Question

# x = (1, 6, 7, 8, 9), y = (9, 25, 26, 2, 8) and ν = 1/2, from the mean 14. Round 1 has the leaves
# (6, -9), with three points on the left. Round 2 has (-8, 2), with one. It predicts 18 at x = 4.
STUMPS = "RS-XQ95-BCTK-P179-745C-JQ2Z-K68E-JX"
# Stagewise, the sum of squares falls to 17/4, and jointly to 4. The risks are 17/24 and 2/3.
PAIR = {"y": [4, 3, 2], "learners": {"a": [1, 0, 0], "b": [1, 1, 0]}}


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


@pytest.mark.parametrize(
    ("value", "key", "passes", "is_close"),
    [
        (Q(1234, 1000), Q(1231, 1000), True, True),  # Both are 1.23.
        (Q(1231, 1000), Q(1234, 1000), True, True),
        (Q(10051, 10000), Q(9994, 10000), False, True),  # Cut to 1.00, it is nearer to the key.
        (Q(718, 10000), Q(1, 14), False, False),  # Within 0.0005, but nearer to itself.
        (Vec([Q(1), Q(2)]), Vec([Q(1), Q(2), Q(3)]), False, False),
        (Vec([Q(1234, 1000), Q(2)]), Vec([Q(1231, 1000), Q(2)]), True, True),
        (Q(1), Q(5), False, False),
        ("h_1", "h_2", False, False),
    ],
)
def test_when_a_mistake_could_pass_for_the_key(value, key, passes, is_close):
    assert (passes_for(value, key), is_too_close(value, key)) == (passes, is_close)


@pytest.mark.parametrize("gap", ["5", "0.05", "83/2000"])
def test_rounded_right_answers_excuse_only_their_rounding(gap):
    # They give 0.041, for 0.041667. A fraction in between is still an exact claim.
    code = own("stagewise-vs-joint", **PAIR)
    found = outcomes(code, stagewise_risk="0.708", joint_risk="0.667", gap=gap)
    assert found == ["correct", "correct", "wrong"]


@pytest.mark.parametrize(("joint_risk", "points"), [("4/3", 1), ("4", 1), ("1.3", 0)])
def test_a_charged_mistake_is_free_in_any_form_but_needs_its_digits(joint_risk, points):
    answers = {"stagewise_risk": "17/4 / 3", "joint_risk": joint_risk}
    assert grade(own("stagewise-vs-joint", **PAIR), answers).score == points


def test_a_copy_of_an_invented_number_earns_nothing():
    # The steps 7 and 8 leave (-1, -4, 5) and (-2, -5, 5), with the risks 42/6 and 54/6.
    code = own("line-search", y=[6, 3, 5], learners={"h": [1, 1, 0]})
    assert outcomes(code, beta="7", risk="7") == ["wrong", "wrong"]
    assert outcomes(code, beta="8", risk="9") == ["wrong", "follow-through"]


def test_an_answer_may_equal_an_earlier_one_that_is_explained():
    # The step r·a = 9 leaves (-2, -7, 1), with the risk 54/6.
    code = own("greedy-choice", y=[7, 2, 1], learners={"a": [1, 1, 0], "b": [0, 0, 1]})
    found = outcomes(code, learner="a", beta="9", risk="9")
    assert found == ["correct", "no-denominator", "follow-through"]


def test_a_mistake_on_the_right_step_is_not_named_after_another_step():
    # Alone, the best step 3/2 h leaves y the residual (1/2, 1/2, 0). The step 5 h does not.
    code = own("line-search", **STEP)
    assert outcomes(code, risk="1/12") == ["forgot-current-fit"]
    assert outcomes(code, beta="5", risk="1/12") == ["wrong", "wrong"]


@pytest.mark.parametrize(("predictions", "points"), [("9.5, 15.5, 40", 1), ("9.5, 30, 40", 0)])
def test_a_conclusion_needs_half_of_another_answer_to_be_right(predictions, points):
    # The predictions are (9.5, 15.5, 13.5), and round 1 has the least validation risk.
    answers = {"predictions": predictions, "validation": "31, 17, 43", "stop": "2"}
    assert grade("ES-A5EH-HBRV-0GKX-28BD-5KJP-2KM2", answers).parts["stop"].points == points


@pytest.mark.parametrize(
    ("beta", "risk", "used"),
    [
        ("13/10", "(26 - 169/10)/6", 3),  # h copied as (3, 1, 0).
        ("5/4", "(26 - 25/4)/6", 4),  # h·h added up to 4.
        ("-1/6", "(26 - 1/6)/6", -2),  # h copied as (1, 1, -2).
        ("-4/11", "(26 - 16/11)/6", -3),  # h copied as (1, 1, -3).
        ("8/17", "(26 - 64/17)/6", 4),  # h copied as (1, 4, 0).
    ],
)
def test_a_slip_of_a_few_units_in_a_divisor_is_found(beta, risk, used):
    code = own("line-search", y=[4, 1, 3], learners={"h": [1, 1, 0]})
    marked = grade(code, {"beta": beta, "risk": risk})
    assert (marked.score, marked.slip.value) == (1, used)


def test_a_lost_sign_is_found_in_a_number_of_any_size():
    # With -25 for 25, the step is -24/2 and leaves (-13, 13, 3).
    code = own("line-search", y=[25, 1, 3], learners={"h": [1, 1, 0]})
    marked = grade(code, {"beta": "-12", "risk": "347/6"})
    assert (marked.score, marked.slip.value) == (1, -25)


def test_a_miscounted_error_is_found():
    # h_1 gets one of 8 points wrong. Two would give the odds 3 and the weights 1/4 and 1/12.
    marked = grade("AB-1Z5W-1J76-5P2N-A1", {"alpha_1": "ln(3)/2", "weights_1": "1/4, 1/12"})
    assert (marked.score, marked.slip.value) == (1, True)


def test_a_slip_is_found_on_top_of_a_named_mistake():
    # G is 14 for three points and -5 for two. λ is left out throughout, and then 14 becomes 16.
    answers = {"gain": "196/3 + 25/2 - 81/5", "leaves": "-16/3, 5/2", "root": "-11/5"}
    marked = grade("NS-1NS1-SDBT-NKN4-EGX5-K4HH-MB", answers)
    assert marked.parts["gain"].mistake == "forgot-lambda"
    assert marked.parts["root"].verdict == "follow-through"
    assert marked.slip.value - marked.slip.place.value == 2


def test_working_may_go_on_rightly_after_a_miscopied_answer():
    # The wrong learner b has the coefficient 1, and leaves (7, 2, 0).
    code = own("greedy-choice", y=[7, 2, 1], learners={"a": [1, 1, 0], "b": [0, 0, 1]})
    assert outcomes(code, learner="b", beta="71", risk="53/6")[1:] == ["wrong", "follow-through"]


@pytest.mark.parametrize(
    ("typed", "verdict", "points"),
    [
        ("2, 0, 0, -5/2", "follow-through", 1),
        ("2, 0, 0, 7", "partial", 1 / 2),  # Half of the student's own fit.
        ("2, ?, 0, -5/2", "partial", 2 / 3),  # A blank is never zero.
        ("9, 5, 0, 7", "partial", 1 / 3),  # A third of the key.
    ],
)
def test_entries_earn_by_the_key_or_by_the_students_own_choice(typed, verdict, points):
    # OMP takes h_4 and h_2, with the fit (0, 5, 0, -5). With h_1 it would be (2, 0, 0, -5/2).
    answers = {"learner_2": "h_1", "coefficients": typed}
    marked = grade("MP-6C1Q-Q2FF-Q5KH-9JP2-6NS", answers).parts["coefficients"]
    assert (marked.verdict, marked.points) == (verdict, pytest.approx(points, abs=1e-6))


def test_three_decimal_places_are_enough_and_no_less():
    assert mark("0.0605", "3/50").verdict == "correct"
    assert mark("0.06050001", "3/50").verdict == "imprecise"


def test_a_choice_that_follows_may_repeat_an_earlier_one():
    # The key takes a, b and c. A first step of -100 leaves a 116, and then 58, to fit.
    learners = {"a": [1, 0, 0], "b": [0, 1, 0], "c": [0, 0, 1]}
    code = own("stagewise-run", y=[16, 15, 14], learners=learners, stages=3, shrinkage="1/2")
    found = outcomes(code, learner_1="a", step_1="-100", learner_2="a", learner_3="a")
    assert found == ["correct", "wrong", "follow-through", "follow-through"]

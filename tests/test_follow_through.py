"""Follow-through on problems worked by hand: what earns it, and what cannot."""

import pytest
from support import STEP, own

from boostdrill import generate, grade

ROUGH = {"y": [1, 1, 1], "learners": {"h": [3, 3, 3]}, "start": [0, 0, 0]}
PAIR = {"y": [2, "1/5", 1], "learners": {"a": [1, 0, 0], "b": [1, 1, 0]}}


def verdicts(code, **answers):
    return [grade(code, answers).parts[name].verdict for name in answers]


def test_the_json_of_a_slip_that_is_followed_through():
    assert grade(own("line-search", **STEP), {"beta": "2", "risk": "1/3"}).to_json() == {
        "score": 1,
        "max": 2,
        "parts": {
            "beta": {"verdict": "wrong", "read_as": "2", "mistake": "wrong-baseline", "points": 0},
            "risk": {"verdict": "follow-through", "read_as": "1/3", "mistake": None, "points": 1},
        },
    }


@pytest.mark.parametrize(
    ("beta", "risk", "expected"),
    [
        ("5", "13/3", ["wrong", "follow-through"]),
        ("5", "4.33", ["wrong", "follow-through"]),
        ("5", "4.3", ["wrong", "imprecise"]),
        ("5", "1/4", ["wrong", "correct"]),
        ("0", "1", ["wrong", "wrong"]),
        ("one", "1/3", ["invalid", "wrong"]),
        ("", "1/3", ["blank", "wrong"]),
    ],
)
def test_a_risk_from_the_students_coefficient(beta, risk, expected):
    assert verdicts(own("line-search", **STEP), beta=beta, risk=risk) == expected


def test_a_roughly_rounded_answer_is_followed_through():
    assert verdicts(own("line-search", **ROUGH), beta="0.33", risk="0.00005") == [
        "imprecise",
        "follow-through",
    ]


def test_a_second_mistake_is_named_after_a_first():
    assert (
        grade(own("line-search", **STEP), {"beta": "5", "risk": "26"}).parts["risk"].mistake
        == "risk-scale"
    )


@pytest.mark.parametrize(
    ("stagewise", "joint", "gap", "earns"),
    [
        ("5", "3", "2", False),
        ("0", "0", "0", False),
        ("17/100", "0", "17/100", False),
        ("17/100", "1/10", "7/100", True),
        ("17/50", "1/3", "1/150", True),
        ("17/100", "17/100", "0", True),
    ],
)
def test_a_gap_needs_one_real_risk(stagewise, joint, gap, earns):
    answers = {"stagewise_risk": stagewise, "joint_risk": joint, "gap": gap}
    assert grade(own("stagewise-vs-joint", **PAIR), answers).parts["gap"].points == earns


def test_an_answer_that_is_a_mistake_is_named_even_when_it_is_close():
    marked = grade(own("stagewise-vs-joint", **PAIR), {"joint_risk": "0.17"}).parts["joint_risk"]
    assert (marked.verdict, marked.mistake) == ("wrong", "frozen-for-refit")
    # Where near answers earn a share, this one earned it under 0.2.0.
    code = own("stagewise-vs-joint", {"imprecise": 0.5}, **PAIR)
    assert grade(code, {"joint_risk": "0.17"}).score == 0.5


def test_any_tied_best_is_correct_and_is_followed():
    code = own("greedy-choice", y=[2, -2, 1], learners={"a": [1, 0, 0], "b": [0, 1, 0]})
    assert grade(code, {"learner": "b", "beta": "-2", "risk": "5/6"}).score == 3


def test_the_course_sets_the_credit():
    code = own("line-search", {"follow_through": 0.5, "imprecise": 0.25}, **ROUGH)
    assert grade(code, {"beta": "0.33", "risk": "0.00005"}).score == 0.75


def test_a_mistake_is_not_named_against_the_students_own_answers():
    # A step of r . h = 4 leaves the risk 5/3, and so does no step at all.
    code = own("line-search", y=[1, 3, 0], learners={"h": [1, 1, 0]})
    assert grade(code, {"risk": "5/3"}).parts["risk"].mistake == "no-denominator"
    assert grade(code, {"beta": "0", "risk": "5/3"}).parts["risk"].mistake is None


def test_a_slip_that_leaves_nothing_to_gain_is_still_followed():
    code = own(
        "stagewise-run",
        y=[7, 7, 0, 1],
        learners={"a": [1, -1, 1, 0], "b": [1, 1, 0, 0]},
        stages=2,
        shrinkage="1/2",
    )
    answers = {
        "learner_1": "b",
        "step_1": "7",
        "learner_2": "a",
        "coefficients": "0, 7",
        "risk": "1/8",
    }
    assert grade(code, answers).score == 4


def test_weights_that_pick_one_response_earn_no_estimate():
    (question,) = generate("kernel-smoother", seed=1, level="easy")
    y = question.problem.y
    weights = ", ".join(["1", *"0" * (len(y) - 1)])
    assert grade(question, {"weights": weights, "prediction": y[0]}).score == 0


@pytest.mark.parametrize(
    ("family", "part", "typed", "read_as"),
    [
        ("best-subset", "best_pair", "h3 and H1", "B"),
        ("best-subset", "best_pair", "h_2, h_3", "C"),
        ("best-subset", "best_pair", "h1", None),
        ("residual-stumps", "split_1", "x <= 4", "A"),
        ("residual-stumps", "split_1", "x > 4", "A"),
    ],
)
def test_an_option_may_be_given_by_its_text(family, part, typed, read_as):
    code = {
        "best-subset": "BS-MTS0-Z4VH-PX8Z-P96P-KPJP-RAEZ",
        "residual-stumps": "RS-M2BK-NZA9-WPEA-D9CH-31G6-2T00",
    }[family]
    assert grade(code, {part: typed}).parts[part].read_as == read_as

"""AdaBoost: the solver, `solve`, and the two families."""

import math
from random import Random

import numpy as np
import pytest
from by_hand import ask
from support import assert_matches, every_level, key_answers, sample, solver_cases

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.commands import solve as solving
from boostdrill.generator.conventions import DEFAULT, Conventions
from boostdrill.generator.words.plain_text import to_plain

# Round 1 cuts at 7/2 and misses point 6; round 2 cuts at 13/2 and misses points 4 and 5.
SEVEN = {"x": [1, 2, 3, 4, 5, 6, 7], "y": [1, 1, 1, -1, -1, 1, -1]}
TIED = {"x": list(range(10)), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]}


def question(name, level="standard", conventions=DEFAULT, **problem):
    return ask(name, problem, level, conventions)


def verdicts(asked, **answers):
    marks = asked.grade(answers).parts
    return {name: marks[name].mistake or marks[name].verdict.value for name in answers}


def solve(conventions=DEFAULT, **problem):
    return solving.result({"method": "adaboost", **problem}, conventions)


def words(**problem):
    return to_plain(solving.worked_solution({"method": "adaboost", **problem}))


@solver_cases("adaboost")
def test_reference_cases(case):
    assert_matches(solving.result(case["problem"]), case["expect"], case.get("tolerance", 1e-9))
    assert "\\" not in to_plain(solving.worked_solution(case["problem"]))


@pytest.mark.parametrize(
    ("ties", "taken", "other"), [("first", "5/2", "17/2"), ("last", "17/2", "5/2")]
)
def test_ties_are_reported_and_follow_the_convention(ties, taken, other):
    conventions = Conventions(ties=ties)
    (stump,) = solve(conventions, **TIED)["stumps"]
    assert (stump["threshold"], [tied["threshold"] for tied in stump["tied"]]) == (taken, [other])
    asked = question("adaboost", conventions=conventions, **TIED, stages=3)
    assert key_answers(asked)["threshold_1"] == taken
    assert ("lowest" if ties == "first" else "highest") in asked.words.stem


def test_alpha_follows_the_convention_and_the_weights_do_not():
    half, full = solve(**SEVEN), solve(Conventions(alpha="full"), **SEVEN)
    assert (half["alphas"], full["alphas"]) == (["log(6)/2"], ["log(6)"])
    assert half["weights"] == full["weights"] == ["1/12"] * 5 + ["1/2", "1/12"]


@pytest.mark.parametrize(
    ("x", "y", "stopped", "alphas", "said"),
    [
        ([1, 2, 3], [1, 0, 0], "perfect", [None], "infinite"),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], [1, -1, -1, 1], "no-edge", [], "every stump"),
        ([1, 1], [1, -1], "no-split", [], "No feature varies"),
    ],
)
def test_degenerate_data_stop_and_say_why(x, y, stopped, alphas, said):
    found = solve(x=x, y=y, stages=3)
    assert (found["stopped"], found["alphas"]) == (stopped, alphas)
    assert said in words(x=x, y=y, stages=3)


def test_a_long_run_turns_numeric_and_stays_stagewise_fitting_of_exponential_loss():
    random = Random(1)
    x = [[random.randint(0, 999) for _ in range(3)] for _ in range(80)]
    y = [1 if a + b + random.randint(-400, 400) > 1000 else -1 for a, b, _ in x]
    found = solve(x=x, y=y, stages=40)
    scores = np.zeros(len(y))
    for stump, alpha in zip(found["stumps"], found["alphas"], strict=True):
        top, _, bottom = stump["threshold"].partition("/")
        is_left = np.array(x)[:, stump["feature"] - 1] <= int(top) / int(bottom or 1)
        scores += alpha * np.where(is_left, stump["left"], -stump["left"])
    losses = np.exp(-scores * y)
    assert not found["exact"]
    assert found["weights"] == pytest.approx(losses / losses.sum())
    assert found["bound"] == pytest.approx(losses.mean())
    assert found["fitted"] == np.sign(scores).tolist()
    assert "numeric, not exact" in words(x=x, y=y, stages=40)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"y": [1, 1, 1, -1, -1, 0, -1]}, "y, value 6"),
        ({"learners": {"age": SEVEN["x"]}}, "features once"),
        ({"stages": 0}, "from 1 to 1,000"),
        ({"stages": 1001}, "from 1 to 1,000"),
    ],
)
def test_bad_problems_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        solve(**SEVEN | changes)


def test_named_features_are_printed_by_name():
    columns = {"size": [0] * 14, "age": SEVEN["x"] * 2}
    assert "age ≤ 3.5" in words(learners=columns, y=SEVEN["y"] * 2)


def test_two_rounds_by_hand():
    assert key_answers(question("adaboost", **SEVEN)) == {
        "threshold_1": "7/2",
        "alpha_1": "log(6)/2",
        "weights_1": "(1/2, 1/12)",
        "threshold_2": "13/2",
        "error_2": "1/6",
        "loss": "2*sqrt(30)/21",
    }


@pytest.mark.parametrize(
    ("alpha", "weights", "expected"),
    [
        ("0.896", "1/2, 1/12", ("correct", "correct")),
        ("0.9", "0.502, 0.0830", ("imprecise", "follow-through")),
        ("0.7", "0.403, 0.0995", ("wrong", "follow-through")),
        ("1.79", "6/7, 1/42", ("alpha-no-half", "follow-through")),
        ("1.79", "1/2, 1/12", ("alpha-no-half", "correct")),
        ("0.389", "0.266, 0.122", ("alpha-base", "follow-through")),
        ("ln(6)/2", "6/7, 1/42", ("correct", "mixed-conventions")),
        ("ln(6)/2", "0.350, 0.0583", ("correct", "unnormalised-weights")),
        ("ln(6)/2", "1/37, 6/37", ("correct", "reversed-update")),
        ("1e300", "1, 0", ("wrong", "wrong")),
    ],
)
def test_the_weights_follow_from_any_alpha(alpha, weights, expected):
    found = verdicts(question("adaboost", **SEVEN), alpha_1=alpha, weights_1=weights)
    assert tuple(found.values()) == expected


def test_exact_weights_follow_from_another_stump_and_its_rounded_alpha():
    found = verdicts(
        question("adaboost", **SEVEN), threshold_1="6.5", alpha_1="0.458", weights_1="1/4, 1/10"
    )
    assert (found["alpha_1"], found["weights_1"]) == ("follow-through", "follow-through")


def test_the_vote_by_hand():
    # The errors are 1/7, 1/6 and 1/5, so the odds are 6, 5 and 4.
    rules = {"thresholds": [3.5, 6.5, 5.5], "lefts": [1, 1, -1]}
    asked = question("adaboost-vote", "hard", **SEVEN, **rules, at=[4.2])
    assert key_answers(asked) == {
        "last_error": "1/5",
        "score": "-log(24/5)/2",
        "prediction": "-1",
        "training_error": "0",
        "bound": "8*sqrt(30)/105",
    }
    assert verdicts(asked, score="-1") == {"score": "majority-vote"}
    assert verdicts(asked, last_error="1/4", score=f"{-math.log(3.6) / 2:.3f}")["score"] == (
        "follow-through"
    )


@every_level
def test_drawn_rounds_have_no_tie(level):
    for asked in sample("adaboost", level):
        assert not any(r.is_tied for r in asked.work.steps["rounds"])

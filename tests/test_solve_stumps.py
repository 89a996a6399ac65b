"""`solve` with the methods `stumps` and `newton-stump`."""

from fractions import Fraction
from random import Random

import pytest
from support import assert_matches, solver_cases

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.commands.solve import result, worked_solution
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.words.plain_text import to_plain

STUMPS = {"method": "stumps", "x": [1, 2, 3, 4], "y": [2, 4, 10, 8]}
NEWTON = {"method": "newton-stump", "x": [4, 4, 4, 9], "y": [0, 1, 0, 7], "start": 1}


def large(rows, columns, stages):
    random = Random(1)
    x = [[f"{random.uniform(0, 99):.2f}" for _ in range(columns)] for _ in range(rows)]
    y = [f"{float(row[0]) + random.gauss(0, 20):.2f}" for row in x]
    return {"method": "stumps", "x": x, "y": y, "stages": stages, "shrinkage": "0.1"}


@solver_cases("stumps", "newton-stump")
def test_reference_cases(case):
    assert_matches(result(case["problem"]), case["expect"], case.get("tolerance", 1e-9))
    assert "\\" not in to_plain(worked_solution(case["problem"]))


def test_start_and_risk_conventions():
    problem = STUMPS | {"shrinkage": "1/2"}
    assert result(problem)["fitted"] == ["9/2", "9/2", "15/2", "15/2"]
    from_zero = result(problem, Conventions(start="zero", risk="rss"))
    assert (from_zero["fitted"], from_zero["risk"]) == (["3/2", "3/2", "9/2", "9/2"], "49")
    assert result(problem | {"start": 0})["fitted"] == from_zero["fitted"]


@pytest.mark.parametrize("method", ["stumps", "newton-stump"])
@pytest.mark.parametrize(("ties", "taken"), [("first", (1, "3/2")), ("last", (2, "5/2"))])
def test_ties_follow_the_rule_and_are_told(method, ties, taken):
    problem = {"method": method, "x": [[1, 1], [2, 2], [3, 3]], "y": [1, -2, 1]}
    found = result(problem, Conventions(ties=ties))
    stump = found["stumps"][0] if method == "stumps" else found
    assert (stump["feature"], stump["threshold"], stump["tied"]) == (*taken, 3)
    assert "ties with 3 other splits" in worked_solution(problem)


def test_predictions_and_validation():
    held_out = {"new": [0, 9], "validation_x": [1, 4], "validation_y": [4, 7]}
    found = result(STUMPS | held_out | {"stages": 2, "shrinkage": "1/2"})
    assert found["predictions"] == ["15/4", "33/4"]
    assert (found["validation_risks"], found["best_stage"]) == (["5/4", "1/8", "13/32"], 1)
    assert "least\nafter round 1" in worked_solution(STUMPS | held_out | {"shrinkage": "1/2"})


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ({"x": [1, 2], "y": [3, 5]}, "the fit is exact"),
        ({"x": [1, 1], "y": [3, 5]}, "no split"),
        ({"x": [[0, 0], [0, 1], [1, 0], [1, 1]], "y": [0, 1, 1, 0]}, "no stump lowers"),
    ],
)
def test_an_early_end_is_explained(data, reason):
    assert reason in worked_solution({"method": "stumps", "stages": 3, **data})


def test_named_columns_keep_their_names():
    columns = {"age": [1, 1, 2, 1], "rooms": [1, 2, 3, 4]}
    for method in ("stumps", "newton-stump"):
        problem = {"method": method, "learners": columns, "y": STUMPS["y"], "start": 6}
        assert r"\text{rooms} \le 2.5" in worked_solution(problem)


def test_real_sizes_stay_exact_and_print_briefly():
    problem = large(500, 13, 50)
    found = result(problem)
    errors = [Fraction(y) - Fraction(f) for y, f in zip(problem["y"], found["fitted"], strict=True)]
    assert sum(e * e for e in errors) / 1000 == Fraction(found["risk"])
    assert len(worked_solution(problem)) < 6000


def test_fractions_too_long_to_read_back_are_rounded_and_marked():
    found = result(large(40, 2, 600))
    assert not found["exact"]
    assert 0 < Fraction(found["risk"]) < Fraction(found["stumps"][0]["risk"])


def test_tiny_values_print_as_powers_of_ten():
    problem = {"method": "stumps", "x": [1, 2], "y": [0, 2], "stages": 20, "shrinkage": "0.9"}
    assert r"The risk is $5.00000 \cdot 10^{-41}$" in worked_solution(problem)


def test_the_half_in_the_gain_can_change_the_verdict():
    problem = NEWTON | {"gamma": 10}
    assert (result(problem)["gain"], result(problem)["split"]) == ("79/5", True)
    halved = result(problem, Conventions(gain="half"))
    assert (halved["gain"], halved["split"], halved["fitted"]) == ("79/10", False, ["9/5"] * 4)
    assert not result(NEWTON | {"gamma": "79/5"})["split"]


def test_logistic_newton_stump_by_hand():
    problem = {"method": "newton-stump", "x": [1, 2], "y": [0, 1], "loss": "logistic"}
    assert result(problem)["fitted"] == ["-2/5", "2/5"]
    later = problem | {"probabilities": ["1/4", "1/2"], "lambda": 0}
    assert result(later)["fitted"] == ["-4/3 - log(3)", "2"]
    assert "-2.43195" in worked_solution(later)


def test_a_newton_stump_with_no_split_is_one_leaf():
    problem = NEWTON | {"x": [4, 4, 4, 4]}
    assert result(problem)["fitted"] == ["9/5"] * 4
    assert "no split" in worked_solution(problem)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (STUMPS | {"stages": 1001}, "limit for data of this size is 1,000"),
        (STUMPS | {"shrinkage": 0}, "shrinkage"),
        (STUMPS | {"new": [[1, 2]]}, "new must"),
        (STUMPS | {"validation_x": [1]}, "one length"),
        (STUMPS | {"x": None}, "Give the features"),
        (STUMPS | {"y": [f"1/{10**30 + i}" for i in range(4)]}, "common denominator"),
        (NEWTON | {"lambda": -1}, "negative"),
        (NEWTON | {"loss": "logistic", "start": 0}, "0 or 1"),
        (NEWTON | {"loss": "logistic"}, "as probabilities"),
    ],
)
def test_bad_problems_are_refused(problem, message):
    with pytest.raises(InputError, match=message):
        result(problem)

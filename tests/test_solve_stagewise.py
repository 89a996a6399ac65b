"""The `solve` methods stagewise and joint."""

import random
from fractions import Fraction
from itertools import combinations, islice

import numpy as np
import pytest
from support import assert_matches, run, solver_cases
from test_paths import degenerate_problems

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import Q
from boostdrill.generator.commands.solve import result, worked_solution
from boostdrill.generator.conventions import Conventions
from boostdrill.generator.learners import Learners
from boostdrill.generator.solver.regression_losses import SQUARED
from boostdrill.generator.solver.stagewise import squared_steps, stages
from boostdrill.generator.words.plain_text import to_plain


def solved(y, start=0, **learners):
    return result({"y": y, "start": start, "learners": learners})


def words(problem):
    return " ".join(to_plain(worked_solution(problem)).split())


def step_and_risk(found):
    return found["selected"], found["steps"][-1]["beta"], found["risk"]


@solver_cases("stagewise", "joint")
def test_reference_cases(case):
    assert_matches(result(case["problem"]), case["expect"], case.get("tolerance", 1e-9))
    assert "\\" not in words(case["problem"])


def test_course_example_of_the_first_greedy_learner():
    assert step_and_risk(solved([3, 1], h1=[1, 1])) == (["h1"], "2", "1/2")
    assert solved([3, 1], h1=[1, 1])["fitted"] == ["2", "2"]
    found = solved([3, 1], h1=[1, 1], h2=[1, 0])
    assert step_and_risk(found) == (["h2"], "3", "1/4")
    assert (found["start_risk"], found["fitted"]) == ("5/2", ["3", "0"])
    assert Fraction(found["start_risk"]) - Fraction(found["risk"]) == Fraction("2.25")


def test_course_example_of_two_stages_against_the_joint_fit():
    y, a, b = [2, "0.2", 1], [1, 0, 0], [1, 1, 0]
    assert_matches(
        solved(y, b=b), {"fitted": [1.1, 1.1, 0], "coefficients": {"b": 1.1}, "risk": 2.62 / 6}
    )
    assert_matches(solved(y, a=a, b=b), {"fitted": [2, 0, 0], "risk": 1.04 / 6})
    assert solved(y, [2, 0, 0], a=a)["coefficients"] == {"a": "0"}
    assert_matches(
        result({"y": y, "learners": {"a": a, "b": b}, "stages": 2}),
        {
            "start_risk": 0.84,
            "selected": ["a", "b"],
            "coefficients": {"a": "2", "b": "1/10"},
            "fitted": [2.1, 0.1, 0],
            "risk": "17/100",
            "refit": {"coefficients": {"a": 1.8, "b": 0.2}, "risk": "1/6", "gap": "1/300"},
        },
    )


def test_course_example_of_a_non_zero_fit():
    y, start = [2, 2, 0], [1, 0, 1]
    learners = {"A": [1, 0, 1], "B": [0, 1, 1], "C": [1, 1, 0]}
    assert_matches(solved(y, start, A=learners["A"]), {"coefficients": {"A": 0}, "risk": "1"})
    by_b = solved(y, start, B=learners["B"])
    assert_matches(by_b, {"coefficients": {"B": 0.5}, "fitted": [1, 0.5, 1.5], "risk": 5.5 / 6})
    found = solved(y, start, **learners)
    assert step_and_risk(found) == (["C"], "3/2", "1/4")
    assert_matches(found, {"start_risk": "1", "fitted": [2.5, 1.5, 1]})


def test_course_review_questions():
    """The third is the two-stage example again."""
    assert step_and_risk(solved([2, 0], h=[1, 1])) == (["h"], "1", "1/2")
    assert step_and_risk(solved([1, 3], A=[1, 0], B=[0, 1])) == (["B"], "3", "1/4")
    assert step_and_risk(solved([3, 1], [1, 1], A=[1, 0], B=[1, 1])) == (["A"], "2", "0")


def test_stagewise_refit_and_best_subset_can_all_differ():
    learners = {"a": [1, 1, 0], "b": [1, 1, -1], "c": [0, 1, 0], "d": [1, 0, 1]}
    problem = {"y": [3, 4, 3], "learners": learners, "stages": 2}
    expected = {
        "selected": ["a", "d"],
        "risk": "17/16",
        "refit": {"risk": "8/9", "gap": "25/144"},
        "best_subset": {"selected": ["c", "d"], "risk": "0", "gap": "17/16"},
    }
    assert_matches(result(problem), expected)
    assert result(problem, Conventions(risk="rss"))["refit"]["risk"] == "16/3"


def test_ties_zero_learners_and_an_early_stop_are_explained():
    problem = {"y": [2, 2], "learners": {"z": [0, 0], "a": [1, 0], "b": [0, 1]}, "stages": 5}
    found = result(problem)
    assert (found["selected"], found["steps"][0]["tied"]) == (["a", "b"], ["b"])
    assert found["stopped_early"]
    for phrase in ("tie of a with b", "zero everywhere", "at stage 3, so the fitting stops"):
        assert phrase in words(problem)


@pytest.mark.parametrize(
    ("settings", "flat", "beta"),
    [
        ({"loss": "absolute"}, ["-9", "-1"], "-1"),
        ({"loss": "absolute", "bounds": [-4, None]}, ["-4", "-1"], "-1"),
        ({"loss": "huber", "delta": 1}, ["-8", "-2"], "-2"),
    ],
)
def test_a_flat_minimum_takes_the_coefficient_nearest_zero(settings, flat, beta):
    problem = {"y": [-1, -9], "learners": {"h": [1, 1]}, **settings}
    assert_matches(result(problem)["steps"], [{"flat": flat, "beta": beta}])
    assert "is flat" in words(problem)


def test_dependent_learners_and_tied_subsets_are_explained():
    problem = {"method": "joint", "y": [1, 2, 3], "learners": {"a": [1, 1, 0], "b": [2, 2, 0]}}
    assert_matches(result(problem), {"unique": False, "risk": "19/12", "coefficients": {"b": 0}})
    assert "linearly dependent" in words(problem)
    assert result({**problem, "size": 1})["tied"] == [["b"]]
    assert "shared by 2 subsets" in words({**problem, "size": 1})


def test_degenerate_data_agree_with_brute_force():
    draw = random.Random(1)
    for _ in range(60):
        n, size = draw.randint(1, 4), draw.randint(1, 3)
        y = np.array([draw.randint(-5, 5) for _ in range(n)])
        learners = {name: [draw.randint(-1, 2) for _ in range(n)] for name in "abcd"}
        designs = [np.array(subset).T for subset in combinations(learners.values(), size)]
        least = min(np.sum((y - x @ np.linalg.pinv(x) @ y) ** 2) for x in designs) / (2 * n)
        problem = {"y": y.tolist(), "learners": learners}
        assert_matches(result({**problem, "method": "joint", "size": size}), {"risk": least})
        betas = np.linspace(-2, 1, 3001)[:, None, None]
        left = np.abs(y - betas * np.array(list(learners.values())))
        for settings, losses in [
            ({"loss": "absolute"}, left),
            ({"loss": "huber", "delta": 1}, np.where(left <= 1, left**2 / 2, left - 0.5)),
        ]:
            found = result({**problem, **settings, "bounds": [-2, 1]})
            assert_matches(found, {"risk": losses.mean(axis=2).min()}, 1e-5)


@pytest.mark.parametrize(
    "bounds", [(None, None), (Q(0), None), (Q(-1, 3), Q(1, 2)), (Q(1, 5), Q(1))]
)
def test_the_dry_run_takes_the_real_steps(bounds):
    for y, columns in degenerate_problems(100):
        settings = Learners.numbered(columns), Q(2, 3), bounds
        real = [stage.step for stage in islice(stages(SQUARED, y, *settings), 12)]
        assert list(islice(squared_steps(y, *settings), 12)) == real


def test_the_advised_number_of_stages_can_be_worked():
    found = result({"y": [1], "learners": {"h": [1]}, "stages": 666, "shrinkage": "1/997"})
    assert len(found["steps"]) == 666


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"shrinkage": 0}, "above 0"),
        ({"bounds": [1, 0]}, "lower bound first"),
        ({"loss": "huber"}, "needs a delta"),
        ({"delta": 1}, "belongs to Huber"),
        ({"stages": 1001}, "limit is 1,000 stages"),
        ({"stages": 900, "shrinkage": "1/997"}, "at most 666 stages"),
        ({"method": "joint", "size": 2}, "size must be"),
        (
            {"method": "joint", "size": 10, "learners": {f"h{j}": [1] for j in range(40)}},
            "too many subsets",
        ),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        result({"y": [1], "learners": {"h": [1]}, **settings})


def test_a_large_table_prints_a_summary(tmp_path):
    draw = random.Random(2)
    rows = [",".join(f"{draw.uniform(0, 9):.2f}" for _ in range(4)) for _ in range(40)]
    (tmp_path / "d.csv").write_text("\n".join(["age,size (m2),rooms,price", *rows]))
    shown = run("solve", tmp_path / "d.csv", "--response", "price", "--stages", 12)
    assert shown.exit_code == 0
    assert "size (m2)" in shown.stdout
    assert max(map(len, shown.stdout.split())) < 60

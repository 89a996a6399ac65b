"""Kernel smoothers: the solver, `solve`, and the three families."""

from collections import Counter
from random import Random

import pytest
from by_hand import ask
from support import assert_matches, every_level, key_answers, sample, solver_cases

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.rationals import Q, Vec
from boostdrill.generator.commands import solve as solving
from boostdrill.generator.conventions import DEFAULT, Conventions
from boostdrill.generator.solver import smoothers
from boostdrill.generator.solver.smoother_spectrum import Spectrum
from boostdrill.generator.words.plain_text import to_plain

THREE = {"x": [1, 2, 3], "y": [6, 0, 12], "kernel": "uniform", "bandwidth": "3/2"}


def question(name, level, **problem):
    return ask(name, problem, level)


def solve(conventions=DEFAULT, **changes):
    return solving.result({"method": "smoother", **THREE, **changes}, conventions)


def words(**changes):
    return to_plain(solving.worked_solution({"method": "smoother", **THREE, **changes}))


@solver_cases("smoother")
def test_reference_cases(case):
    found = solving.result(case["problem"])
    assert found["exact"]
    assert_matches(found, case["expect"])
    assert "\\" not in to_plain(solving.worked_solution(case["problem"]))


@pytest.mark.parametrize(
    ("x", "kernel", "bandwidth", "limit", "least"),
    [
        ([1, 2, 3], "uniform", "3/2", "none", -1 / 6),
        ([1, 2, 3], "epanechnikov", 2, "none", -1 / 35),
        ([1, 2, 3], "triangular", 2, "identity", 1 / 6),
        ([1, 2, 3], "uniform", 5, "projection", 0),
        ([1, 1, 3], "triangular", 3, "projection", 0),
        ([1, 2, 3], "triangular", 1, "identity", 1),
    ],
)
def test_boosting_need_not_converge(x, kernel, bandwidth, limit, least):
    found = solve(x=x, kernel=kernel, bandwidth=bandwidth)
    assert (found["limit"], found["converges"]) == (limit, limit == "identity")
    assert found["least_eigenvalue"] == pytest.approx(least, abs=1e-12)


def test_degenerate_smoothers_are_explained():
    assert "grows without bound" in words()
    assert "share an x" in words(x=[1, 1, 3])
    assert "nothing is smoothed" in words(bandwidth="1/2")
    assert "numeric, not exact" in words(kernel="gaussian")


@pytest.mark.parametrize("kernel", ["uniform", "triangular", "epanechnikov"])
def test_floating_point_agrees_with_fractions_even_on_the_edge_of_a_window(kernel):
    random = Random(kernel)
    for _ in range(10):
        x = Vec(Q(random.randint(0, 15), 10) + 10**20 * random.randint(0, 1) for _ in range(9))
        y, bandwidth = Vec.of(random.randint(-9, 9) for _ in x), Q(3, 10)
        operator = smoothers.boosting_matrix(smoothers.hat_matrix(x, kernel, bandwidth), 4, Q(1, 2))
        spectrum = Spectrum(x, y, kernel, bandwidth, Q(1, 2))
        assert spectrum.fit(4) == pytest.approx(list(map(float, operator @ y)), abs=1e-9)
        assert spectrum.trace(4) == pytest.approx(float(smoothers.trace(operator)))
        exact_limit = smoothers.boosting_limit(smoothers.kernel_matrix(x, kernel, bandwidth))
        assert spectrum.limit == exact_limit


def test_a_gaussian_smoother_of_two_points():
    found = solve(x=[0, 1], y=[0, 1], kernel="gaussian", bandwidth=1)
    assert found["fitted"] == pytest.approx([0.3775406688, 0.6224593312])
    assert not found["exact"]


def test_the_risk_follows_the_convention():
    # The fit is (3, 6, 6), which leaves 9 + 36 + 36.
    assert solve()["risk"] == "27/2"
    assert solve(Conventions(risk="rss"))["risk"] == "81"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bandwidth": 0}, "bandwidth must be above 0"),
        ({"shrinkage": 2}, "shrinkage must be"),
        ({"stages": 0}, "at least 1"),
        ({"stages": 5000}, "diverges"),
        ({"kernel": "box"}, "kernel"),
        ({"x": [1] * 2001, "y": [1] * 2001}, "at most 2,000 points"),
    ],
)
def test_bad_problems_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        solve(**changes)


def test_twicing_is_the_middle_row_of_two_steps_and_not_the_first():
    hat = smoothers.hat_matrix(Vec.of(range(7)), "triangular", Q(2))
    operator = smoothers.boosting_matrix(hat, 2)
    twiced = smoothers.twiced(Vec.of([1, 2, 1]) / 4)
    assert twiced * 16 == (-1, 4, 10, 4, -1)
    assert operator[3][1:6] == twiced
    assert (operator[0] * 36)[:4] == (29, 10, -3, 0)


def test_kernel_smoother_by_hand():
    data = {"x": [0, 1, 2, 4], "y": [3, 6, 0, 5], "kernel": "triangular", "bandwidth": 2, "at": 3}
    assert key_answers(question("kernel-smoother", "standard", **data, row=2)) == {
        "hat_row": "(1/4, 1/2, 1/4, 0)",
        "fit": "(4, 15/4, 2, 5)",
        "trace": "17/6",
        "prediction": "5/2",
    }
    assert key_answers(question("kernel-smoother", "hard", **data, row=2))["left_out"] == "3/2"
    with pytest.raises(InputError, match="No other point"):
        question("kernel-smoother", "hard", **data, row=4)


def test_smoother_boosting_by_hand_with_follow_through():
    asked = question("smoother-boosting", "standard", **THREE)
    assert key_answers(asked) == {
        "first_fit": "(3, 6, 6)",
        "fit": "(3/2, 7, 6)",
        "trace": "25/18",
        "converges": "no",
    }
    marks = asked.grade({"first_fit": "3, 6, 0", "fit": "1.5, 9, 3", "converges": "yes"}).parts
    assert marks["fit"].verdict == "follow-through"
    assert marks["converges"].mistake == "always-converges"


def test_twicing_by_hand():
    assert key_answers(
        question("twicing", "standard", kernel=[2, 1], y=[1, 0, 2, 3, 7], stages=5)
    ) == {
        "second_moment": "1/2",
        "twiced_weights": "(10, 4, -1)",
        "estimate": "3/2",
        "fourth_moment": "-3/2",
        "order": "10",
    }


@every_level
def test_the_stated_outcome_is_what_many_stages_do(level):
    outcomes = Counter()
    for asked in sample("smoother-boosting", level, 100):
        p = asked.problem
        hat = smoothers.hat_matrix(p.x, p.kernel, p.bandwidth)
        left = smoothers.matrix_power(smoothers.identity_minus(hat, p.shrinkage), 300)
        is_gone = all(abs(entry) < Q(1, 10) for row in left for entry in row)
        assert key_answers(asked)["converges"] == ("yes" if is_gone else "no")
        outcomes[is_gone] += 1
    assert 40 <= outcomes[True] <= 60

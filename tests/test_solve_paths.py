"""`solve` with OMP, forward selection and the three paths."""

import math
import re
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from support import assert_matches, solver_cases
from test_paths import degenerate_problems

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.commands.solve import result, worked_solution
from boostdrill.generator.words.plain_text import to_plain

METHODS = ("omp", "forward-selection", "lasso-path", "lar-path", "stagewise-path")
TWO = {"y": [1, -4], "learners": {"a": [0, 1], "b": [1, 2]}}
LOGISTIC = {"method": "forward-selection", "loss": "logistic"}


def text(problem):
    return to_plain(worked_solution(problem), 96)


def measurements(n, p):
    random = Random(3)
    common = [random.gauss(0, 2) for _ in range(n)]
    columns = {f"v{j}": [round(z + random.gauss(j, 1), 2) for z in common] for j in range(p)}
    return {"y": [round(z + random.gauss(0, 1), 2) for z in common], "learners": columns}


@solver_cases(*METHODS)
def test_reference_cases(case):
    assert_matches(result(case["problem"]), case["expect"], case.get("tolerance", 1e-9))
    assert "\\" not in text(case["problem"])


@pytest.mark.parametrize("method", METHODS)
def test_degenerate_data_are_printed(method):
    for y, columns in degenerate_problems(40):
        learners = {f"h{j}": column for j, column in enumerate(columns, 1)}
        assert not re.search(r"[\\$]|mpq", text({"method": method, "y": y, "learners": learners}))


@pytest.mark.parametrize("method", METHODS)
def test_real_data_print_in_short_lines(method):
    lines = text({"method": method, **measurements(500, 13)}).splitlines()
    assert max(map(len, lines)) <= 96
    assert len(lines) < 130


def test_a_path_reports_events_risks_and_a_chosen_point():
    found = result({"method": "lasso-path", **TWO, "lambda": 1.5})
    events = [(knot["starts"], knot["stops"]) for knot in found["knots"]]
    assert events == [(["b"], []), (["a"], []), ([], ["b"]), (["b"], []), ([], [])]
    assert [knot["risk"] for knot in found["knots"]] == ["17/4", "2", "1/2", "5/18", "0"]
    assert found["coefficients"] == {"a": "-3/2", "b": "-1/2"}
    stepped = result({"method": "stagewise-path", **TWO, "epsilon": 0.6, "stages": 3})
    assert stepped["small_steps"] == {"a": "-3/5", "b": "-6/5"}


def test_ties_and_dependence_are_explained():
    problem = {"y": [2, 2, 1], "learners": {"a": [1, 0, 0], "b": [0, 1, 0], "c": [1, 0, 0]}}
    selected = result({"method": "omp", **problem})
    assert (selected["selected"], selected["tied"]) == (["a", "b"], [["b", "c"], []])
    assert "a ties with b and c" in text({"method": "omp", **problem})
    assert "linearly dependent" in text({"method": "lasso-path", **problem})
    assert result({"method": "lasso-path", **problem})["knots"][0]["starts"] == ["a", "b"]


def test_a_logistic_fit_is_marked_numeric():
    problem = {**LOGISTIC, "y": [1, 1, 1, 0], "learners": {"one": [1] * 4, "two": [2] * 4}}
    found = result(problem)
    assert found["coefficients"] == pytest.approx({"one": math.log(3), "two": 0})
    assert (found["exact"], found["separation"]) == (False, None)
    assert "numeric, not exact" in text(problem)


@pytest.mark.parametrize(
    ("x", "complete", "risk"), [([1, 2, 3, 4], True, 0), ([1, 2, 2, 4], False, math.log(2) / 2)]
)
def test_separation_stops_selection_with_a_witness(x, complete, risk):
    problem = {**LOGISTIC, "y": [0, 0, 1, 1], "learners": {"one": [1] * 4, "x": x}}
    found = result(problem)
    split = found["separation"]
    assert (found["selected"], split["learner"], split["complete"]) == (["x"], "one", complete)
    assert split["risk"] == pytest.approx(risk)
    a, b = (Fraction(split["direction"][name]) for name in ("one", "x"))
    assert a + b * x[1] <= 0 <= a + b * x[2]
    assert "classes separate at stage 2" in text(problem)


def test_separation_agrees_with_a_search_over_directions():
    """With entries up to 2 in size, the edges of a separating cone lie on this grid."""
    random, grid, separated = Random(4), list(product(range(-4, 5), repeat=2)), 0
    for _ in range(150):
        y, a, b = (random.choices(pool, k=5) for pool in ((-1, 1), range(-2, 3), range(-2, 3)))
        found = result({**LOGISTIC, "y": y, "learners": {"a": a, "b": b}})
        split = found["separation"]
        used = [*found["selected"], *([split["learner"]] if split else [])]
        rows = [
            (s * u * ("a" in used), s * v * ("b" in used)) for s, u, v in zip(y, a, b, strict=True)
        ]
        margins = [[i * u + j * v for u, v in rows] for i, j in grid]
        assert bool(split) == any(min(m) >= 0 and max(m) > 0 for m in margins)
        assert bool(split and split["complete"]) == any(min(m) > 0 for m in margins)
        separated += bool(split)
    assert 30 < separated < 120


def test_an_outlier_is_not_taken_for_separation():
    found = result({**LOGISTIC, "y": [1, 1, 0, 1], "learners": {"x": [1, 1, 1, 500]}})
    assert found["separation"] is None
    assert found["coefficients"]["x"] == pytest.approx(math.log(2))


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ({**LOGISTIC, **TWO}, "y, value 2"),
        ({"method": "omp", "loss": "logistic", **TWO}, "only squared"),
        ({"method": "omp", "stages": 0, **TWO}, "at least 1"),
        ({"method": "lasso-path", "lambda": -1, **TWO}, "negative"),
        ({"method": "lasso-path", "stages": 1, **TWO}, "whole path"),
        ({"method": "stagewise-path", "epsilon": 1, **TWO}, "together"),
        ({"method": "lar-path", **measurements(60, 60)}, "the limit is 50"),
        (
            {
                "method": "omp",
                "y": [1] * 900,
                "learners": {"h": [f"1/{k}" for k in range(999, 1899)]},
            },
            "Round the data",
        ),
    ],
)
def test_bad_problems_are_refused(problem, message):
    with pytest.raises(InputError, match=message):
        result(problem)


def test_logistic_selection_stops_when_no_learner_lowers_the_risk():
    problem = {"y": [1, 0, 1, 0], "learners": {"h": [1, 1, 2, 2]}, "loss": "logistic"}
    assert result(problem | {"method": "forward-selection"})["selected"] == []

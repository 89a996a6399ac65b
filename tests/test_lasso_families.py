"""The lasso and selection families, on problems worked by hand."""

from random import Random

import pytest
from by_hand import ask
from support import cases, key_answers, sample

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.conventions import DEFAULT, LEVELS
from boostdrill.generator.engine import catalogue
from boostdrill.generator.engine.codes import Coded
from boostdrill.generator.engine.problem_json import from_json
from boostdrill.generator.engine.question import Question

TWO = {"y": [1, -4], "learners": {"a": [0, 1], "b": [1, 2]}}
FOUR = {
    "y": [3, 4, 3],
    "learners": {"a": [1, 1, 0], "b": [1, 1, -1], "c": [0, 1, 0], "d": [1, 0, 1]},
}


def verdicts(question, **answers):
    marks = question.grade(answers).parts
    return [(marks[name].verdict, marks[name].mistake) for name in answers]


def test_a_lasso_path_with_a_drop():
    question = ask("lasso-path", {**TWO, "lambda": 0.5}, "hard")
    assert list(key_answers(question).values()) == ["7", "2", "1", "1/3", "(-7/2, 0)"]
    assert verdicts(question, coefficients="(-9/2, 1/2)") == [("wrong", "no-drop")]
    assert verdicts(question, lambda_1="7/2") == [("wrong", "lambda-scale")]


def test_a_wrong_knot_follows_through():
    # From lambda = 3, beta = (0, -4/5) moves along (-3, 1), so b reaches zero 4/5 later.
    question = ask("lasso-path", {**TWO, "lambda": 2.5})
    found = verdicts(question, lambda_2="3", lambda_3="11/5", coefficients="(-3/2, -3/10)")
    assert [verdict for verdict, _ in found] == ["wrong", "follow-through", "follow-through"]


def test_small_steps_part_from_the_lasso():
    question = ask("forward-stagewise", {**TWO, "epsilon": 0.6, "stages": 3, "lambda": 1.5})
    assert key_answers(question) == {
        "coefficients": "(-3/5, -6/5)",
        "knot": "2",
        "lasso": "(-3/2, -1/2)",
        "limit": "(-1/2, -1)",
    }
    assert verdicts(question, limit="(-3/2, -1/2)") == [("wrong", "stagewise-is-lasso")]


def test_an_invented_lasso_answer_earns_nothing_when_copied():
    question = next(q for q in sample("forward-stagewise") if not q.work.steps["parted"])
    assert question.grade({"lasso": "(17, 19)", "limit": "(17, 19)"}).score == 0


def test_componentwise_selects_and_shrinks():
    learners = {"a": [1, 1], "b": [1, 0], "c": [0, 1]}
    question = ask(
        "componentwise", {"y": [6, 20], "learners": learners, "stages": 2, "shrinkage": 0.5}
    )
    assert list(key_answers(question).values()) == ["c", "(4, 0, 10)", "(6, 0, 14)", "6"]


def test_omp_and_forward_selection_differ():
    assert list(key_answers(ask("omp", FOUR)).values()) == ["a", "d", "(8/3, 0, 0, 5/3)", "8/9"]
    forward = ask("forward-selection", FOUR)
    assert list(key_answers(forward).values()) == ["a", "b", "(13/2, -3, 0, 0)", "1/12"]
    assert verdicts(forward, learner_2="d", risk="8/9")[1][0] == "follow-through"
    both = ask("omp-vs-forward", {**FOUR, "large_learners": 10, "large_stages": 4})
    assert list(key_answers(both).values()) == ["d", "b", "8/9", "1/12", "(3, 24)"]


def test_contrasts_are_where_the_levels_promise_them():
    for question in sample("lasso-path", "hard"):
        assert [len(knot.active) for knot in question.work.steps["path"]] == [1, 2, 1, 2]
    for level in LEVELS:
        for answers in map(key_answers, sample("omp-vs-forward", level)):
            assert answers["omp_learner"] != answers["forward_learner"]
    parted = [q.work.steps["parted"] for q in sample("forward-stagewise", "standard", 100)]
    assert 30 <= sum(parted) <= 70


def test_tied_columns_are_refused_with_advice():
    with pytest.raises(InputError, match="tie at lambda = 2"):
        ask(
            "lasso-path",
            {"y": [2, 2, 1], "learners": {"a": [1, 0, 0], "b": [0, 1, 0], "c": [0, 0, 1]}},
        )


def own_problems(method):
    """Reference data, and tiny data full of ties, copies and zero columns."""
    for case in cases("solver.jsonl"):
        if case["problem"]["method"] == method:
            yield {name: case["problem"][name] for name in ("y", "learners")}
    random = Random(8)
    for _ in range(120):
        n, p = random.randint(2, 4), random.randint(2, 5)
        learners = {f"h{j}": random.choices((-1, 0, 1, 2), k=n) for j in range(p)}
        yield {"y": random.choices(range(-4, 5), k=n), "learners": learners}


@pytest.mark.parametrize(
    "name",
    [
        "lasso-path",
        "forward-stagewise",
        "componentwise",
        "omp",
        "forward-selection",
        "omp-vs-forward",
    ],
)
def test_own_problems_are_checked_or_refused(name):
    family, adopted = catalogue.family(name), 0
    for index, data in enumerate(own_problems(family.method)):
        coded = Coded(family, LEVELS[index % 3], DEFAULT, from_json(family.problem, data))
        try:
            question = Question.of(coded)
        except InputError:
            continue
        question.checked_entry()
        assert question.words.solution
        assert question.words.figures(in_question=False)
        adopted += 1
    assert adopted > 20

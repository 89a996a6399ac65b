"""Selection under a link function."""

import pytest
from by_hand import ask
from support import key_answers, sample

from boostdrill.answer_keys.errors import InputError

# The mean is 2. Group 1 has the larger residual score, but leaving group 2 out costs more.
POISSON = {"model": "poisson", "sizes": [1, 4, 2, 1], "totals": [5, 3, 6, 2]}


def question(**problem):
    return ask("glm-selection", problem)


def test_a_poisson_step_on_which_the_methods_differ():
    answers = key_answers(question(**POISSON))
    del answers["risk"]
    assert answers == {
        "residual_sums": "(3, -5, 2)",
        "omp_choice": "x_1",
        "forward_choice": "x_2",
        "intercept": "log(13/4)",
        "coefficient": "-log(13/3)",
    }
    # (16 - 3 ln(3/4) - 13 ln(13/4)) / 8
    assert question(**POISSON).grade({"risk": "0.1926"}).score == 1


def test_a_logistic_step_without_an_intercept():
    asked = question(model="logistic", sizes=[4, 6, 5], totals=[3, 1, 2], has_intercept=False)
    assert key_answers(asked) == {
        "residual_sums": "(1, -2, -1/2)",
        "omp_choice": "x_2",
        "forward_choice": "x_2",
        "coefficient": "-log(5)",
    }
    assert asked.grade({"coefficient": "ln(1/6)"}).parts["coefficient"].mistake == "wrong-link"


def test_the_refit_follows_from_the_other_choice_and_from_decimals():
    # The means are 5 and 11/7, and the risk is (16 - 5 ln 5 - 11 ln(11/7)) / 8.
    answers = {
        "forward_choice": "x1",
        "intercept": "0.452",
        "coefficient": "1.157",
        "risk": "0.373",
    }
    marks = question(**POISSON).grade(answers).parts
    assert marks["forward_choice"].mistake == "omp-for-forward"
    assert {marks[name].verdict for name in list(answers)[1:]} == {"follow-through"}


def test_a_model_with_a_column_and_no_intercept_is_described_so():
    asked = question(**POISSON, has_intercept=False, selected=1)
    assert key_answers(asked)["residual_sums"] == "(-1, 4, 1)"
    assert "has no intercept, only $x_1$" in asked.words.stem
    assert "no columns" not in " ".join([asked.words.solution, *asked.words.hints(asked.parts[0])])


def test_too_many_groups_are_refused():
    with pytest.raises(InputError, match="at most 8 groups"):
        question(model="poisson", sizes=[2] * 9, totals=[3] * 9)


def test_a_group_of_ones_is_refused():
    with pytest.raises(InputError, match="no finite logistic fit"):
        question(model="logistic", sizes=[4, 6, 5], totals=[4, 1, 2])


@pytest.mark.parametrize("level", ["standard", "hard"])
def test_the_methods_often_differ_and_often_agree_under_both_links(level):
    for model in ("logistic", "poisson"):
        keys = [
            key_answers(q) for q in sample("glm-selection", level, 300) if q.problem.model == model
        ]
        differing = sum(key["omp_choice"] != key["forward_choice"] for key in keys)
        assert 0.2 < differing / len(keys) < 0.8

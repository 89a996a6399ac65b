"""The path and selection solvers, against worked values and their defining conditions."""

from itertools import combinations, pairwise
from random import Random

import pytest

from boostdrill.answer_keys.rationals import Mat, Q, Vec
from boostdrill.generator.learners import Learners
from boostdrill.generator.solver.linear import combine, least_squares
from boostdrill.generator.solver.paths import coefficients_at, knots, overlaps_of, small_steps
from boostdrill.generator.solver.selection import select
from boostdrill.generator.solver.signed import signed_fit

Y, COLUMNS = Vec.of([1, -4]), Mat.of([[0, 1], [1, 2]])


def degenerate_problems(count=400):
    """Tiny entries, so that ties, copies, zero columns and p > n are all common."""
    random = Random(5)
    for _ in range(count):
        n, p = random.randint(1, 5), random.randint(1, 7)
        entries = random.choice([(0, 1), (-1, 0, 1), (-1, 1), (-2, -1, 0, 1, 2)])
        columns = [Vec.of(random.choices(entries, k=n)) for _ in range(p)]
        if random.random() < 0.3:
            columns.append((random.choice(columns) - random.choice(columns)) / 2)
        yield Vec.of(random.choices(range(-3, 4), k=n)), columns


@pytest.mark.parametrize(
    ("rule", "between"),
    [
        ("lar", []),
        ("lasso", [(1, (-3, 0)), (Q(1, 3), (Q(-11, 3), 0))]),
        ("stagewise", [(Q(2, 3), (Q(-4, 3), -1))]),
    ],
)
def test_the_three_paths_part_on_two_columns(rule, between):
    found = [knot[:2] for knot in knots(COLUMNS, Y, rule)]
    assert found == [(7, (0, 0)), (2, (0, -1)), *between, (0, (-6, 1))]


def test_equal_norms_do_not_make_stagewise_the_lasso():
    y, columns = Vec.of([4, -3, 2]), Mat.of([[2, 1, 0], [0, -2, 1], [2, -1, 0]])
    lasso, stagewise = (list(knots(columns, y, rule)) for rule in ("lasso", "stagewise"))
    assert coefficients_at(lasso, Q(4, 3)) == coefficients_at(stagewise, Q(4, 3))
    assert coefficients_at(lasso, Q(5, 4)) != coefficients_at(stagewise, Q(5, 4))


def test_small_steps_approach_the_stagewise_path_and_not_the_lasso():
    step = next(s for s in small_steps(COLUMNS, Y, Q(1, 500), 2000) if max(map(abs, s.c)) <= 1)
    assert [float(b) for b in step.coefficients] == pytest.approx([-1, -1], abs=0.01)
    assert coefficients_at(list(knots(COLUMNS, Y, "stagewise")), Q(1)) == (-1, -1)


@pytest.mark.parametrize("rule", ["lasso", "lar", "stagewise"])
def test_paths_meet_their_conditions_on_degenerate_data(rule):
    simultaneous = 0
    for y, columns in degenerate_problems():
        path = list(knots(columns, y, rule))
        assert not any(path[0].coefficients)
        assert path[-1].lambda_ == 0
        assert not any(Mat(columns) @ (y - combine(path[-1].coefficients, columns)))
        for start, end in pairwise(path):
            assert start.lambda_ > end.lambda_
            assert start.d != end.d
            simultaneous += len(set(start.tied) - set(start.active)) > 1
            move = end.coefficients - start.coefficients
            for share in (Q(0), Q(1, 1000), Q(1, 2), Q(999, 1000)):
                beta = start.coefficients + move * share
                lambda_ = start.lambda_ + (end.lambda_ - start.lambda_) * share
                c = Mat(columns) @ (y - combine(beta, columns))
                assert max(map(abs, c)) == lambda_
                for b, change, c_j in zip(beta, move, c, strict=True):
                    lead = change if rule == "stagewise" else b
                    assert not lead or abs(c_j) == lambda_
                    assert rule == "lar" or lead * c_j >= 0
    assert simultaneous > 50


def test_all_four_methods_differ():
    y = Vec.of([3, 4, 3])
    learners = Learners(
        zip("abcd", Mat.of([[1, 1, 0], [1, 1, -1], [0, 1, 0], [1, 0, 1]]), strict=True)
    )
    omp, forward = (select(y, learners, rule, 2)[-1] for rule in ("omp", "forward"))
    assert (list(omp.selected), omp.rss / 6) == (["a", "d"], Q(8, 9))
    assert (list(forward.selected), forward.rss / 6) == (["a", "b"], Q(1, 12))


@pytest.mark.parametrize("rule", ["omp", "forward"])
def test_selection_follows_its_definition_on_degenerate_data(rule):
    def rss(columns, target):
        left = least_squares(tuple(columns), target).residual
        return left @ left

    for y, columns in degenerate_problems(200):
        learners = Learners.numbered(columns)
        models = select(y, learners, rule, 10)
        assert models[-1].rss == rss(columns, y)
        for before, after in pairwise(models):
            used = [learners[name] for name in before.selected]
            left = {
                name: rss([h], before.residual) if rule == "omp" else rss([*used, h], y)
                for name, h in learners.items()
            }
            assert list(after.selected) == [*before.selected, min(left, key=left.get)]
            assert after.residual == y - combine(after.coefficients, columns)
            assert after.rss == after.residual @ after.residual < before.rss


def test_a_coefficient_that_ends_on_its_bound_is_not_in_use():
    overlaps = overlaps_of(Mat.of([[1, 0], [1, 1]]))
    # The target (1, 1) is the second column, so the first has exactly nothing to add.
    assert signed_fit(overlaps, {0: Q(1), 1: Q(2)}, {0: 1, 1: 1}, start=[0, 1]) == {1: 1}
    assert signed_fit(overlaps, {0: Q(1), 1: Q(2)}, {0: 1, 1: 1}) == {1: 1}


def test_a_signed_fit_is_the_best_of_the_subsets_whose_signs_are_right():
    random = Random(2)
    for y, columns in degenerate_problems(150):
        signs = {j: random.choice((-1, 1)) for j in range(len(columns)) if random.random() < 0.8}
        fit = signed_fit(overlaps_of(columns), dict(enumerate(Mat(columns) @ y)), signs)
        assert all(b * signs[j] > 0 for j, b in fit.items() if j in signs)
        least = y @ y
        for size in range(1, len(y) + 1):
            for subset in combinations(range(len(columns)), size):
                weights, left, _ = least_squares(tuple(columns[j] for j in subset), y)
                if all(b * signs.get(j, 0) >= 0 for j, b in zip(subset, weights, strict=True)):
                    least = min(least, left @ left)
        left = y - combine([fit.get(j, 0) for j in range(len(columns))], columns)
        assert left @ left == least

"""The solver's quick formulas and the closed forms, against what SymPy derives."""

from itertools import combinations, islice
from random import Random

import pytest
import sympy
from sympy import S, diff, sympify

from boostdrill.answer_keys import closed_forms
from boostdrill.answer_keys.parts import as_text
from boostdrill.answer_keys.rationals import ONE, ZERO, Mat, Q, Vec
from boostdrill.generator.learners import Learners
from boostdrill.generator.solver import (
    adaboost,
    derivatives,
    grouped_glm,
    paths,
    smoothers,
    stumps,
    symbolic,
)
from boostdrill.generator.solver import regression_losses as losses
from boostdrill.generator.solver.best_subset import subset_drops
from boostdrill.generator.solver.line_search import line_search
from boostdrill.generator.solver.linear import least_squares
from boostdrill.generator.solver.selection import select
from boostdrill.generator.solver.stagewise import best_moves, squared_steps, total_loss
from boostdrill.generator.solver.symbolic import exact, minimum, normal_equations

B = symbolic.unknown("b")
DELTA = Q(3, 2)
LOSSES = {
    "squared": (losses.SQUARED, symbolic.SQUARED),
    "absolute": (losses.ABSOLUTE, symbolic.ABSOLUTE),
    "huber": (losses.huber(DELTA), symbolic.huber(DELTA)),
}


def draws(count):
    return map(Random, range(count))


def vector(random, n, reach=6, over=(1, 1, 2, 3)):
    return Vec(Q(random.randint(-reach, reach), random.choice(over)) for _ in range(n))


def column(random, n):
    while not any(found := vector(random, n, 2, (1, 1, 1, 2))):
        pass
    return found


def total(loss, y, columns):
    return symbolic.risk(loss, y, Vec.filled(len(y)), columns, Vec.filled(len(y), ONE))


def derived_fit(y, columns):
    """The coefficients, with 0 for the free ones, the sum of squares, and whether none is free."""
    unknowns = [symbolic.unknown(f"b{j}") for j in range(len(columns))]
    half_rss = total(symbolic.SQUARED, y, dict(zip(unknowns, columns, strict=True)))
    solution = normal_equations(half_rss, unknowns).solution
    free = {b: S.Zero for b in unknowns if b not in solution}
    values = {b: solution.get(b, b).xreplace(free) for b in unknowns}
    return Vec(map(exact, values.values())), exact(2 * half_rss.xreplace(values)), not free


def test_the_derivation_by_hand():
    risk = symbolic.risk(symbolic.SQUARED, [3, 1], [0, 0], {B: [1, 0]}, [Q(1, 2)] * 2)
    low, high, reduction, [piece] = minimum(risk, B)
    assert (low, high, reduction) == (3, 3, S(9) / 4)
    assert piece[2:] == (B**2 / 4 - 3 * B / 2 + S(5) / 2, B / 2 - S(3) / 2)
    flat = minimum(total(symbolic.ABSOLUTE, [1, 2, 4, 9], {B: [1, 1, 1, 1]}), B)
    assert (flat[:3], [piece.derivative for piece in flat.pieces]) == ((2, 4, 6), [-2, 0, 2])
    assert minimum(total(symbolic.SQUARED, [1], {B: [0]}), B)[:3] == (-sympy.oo, sympy.oo, 0)


@pytest.mark.parametrize("name", LOSSES)
def test_line_searches(name):
    loss, formula = LOSSES[name]
    flat = clipped = 0
    for random in draws(30):
        n = random.randint(1, 4)
        r, h = vector(random, n), column(random, n)
        function = total(formula, r, {B: h})
        low, high, reduction = map(exact, minimum(function, B)[:3])
        assert loss.minimisers(r, h) == (low, high)
        assert loss.total(r) == total_loss(loss, r) == exact(function.subs(B, 0))
        move = best_moves(loss, r, {"h": h})["h"]
        assert (move.best, move.drop, move.is_clipped) == ((low, high), reduction, False)

        bounds = tuple(sorted(vector(random, 2, 3)))
        permitted = [b for b in (*bounds, low, high, ZERO) if bounds[0] <= b <= bounds[1]]
        beta = min(permitted, key=lambda b: (function.subs(B, b), abs(b)))
        drop = exact(function.subs(B, 0) - function.subs(B, beta))
        move = best_moves(loss, r, {"h": h}, bounds)["h"]
        assert (move.beta, move.drop, move.is_clipped) == (beta, drop, not low <= beta <= high)
        if name == "squared":
            assert line_search(r, h)[2:] == (low, 2 * reduction)
            assert line_search(r, h, bounds)[2:] == (beta, 2 * drop)
            steps = list(islice(squared_steps(r, {"h": h}, Q(1, 3), bounds), 1))
            assert steps == [beta / 3] * (drop > 0)
        flat, clipped = flat + (low < high), clipped + move.is_clipped
    assert clipped
    assert bool(flat) == (name != "squared")


@pytest.mark.parametrize("name", LOSSES)
def test_pseudo_residuals_are_the_negative_gradient(name):
    loss, formula = LOSSES[name]
    y, fit = Vec.of(range(-8, 9)) / 2, Vec.filled(17, Q(1, 2))
    gradient = Vec(map(exact, symbolic.derivatives(formula, y, fit)))
    assert loss.pseudo_residuals(y - fit) == -gradient


def test_least_squares_subsets_and_selection():
    dependent = 0
    for random in draws(15):
        n = random.randint(2, 4)
        y, columns = vector(random, n), tuple(column(random, n) for _ in range(3))
        coefficients, rss, is_unique = derived_fit(y, columns)
        fit = least_squares(columns, y)
        assert (fit.coefficients, fit.residual @ fit.residual) == (coefficients, rss)
        assert fit.is_unique == is_unique
        dependent += not is_unique

        learners, drops = Learners.numbered(columns), {}
        for size in (1, 2, 3):
            subsets = combinations(learners, size)
            found = {s: y @ y - derived_fit(y, learners.columns(s))[1] for s in subsets}
            assert subset_drops(learners, y, size) == found
            drops |= {frozenset(subset): drop for subset, drop in found.items()}
        for model in select(y, learners, "forward", 3)[1:]:
            used = frozenset(model.selected)
            assert model.rss == y @ y - drops[used]
            for name, step in model.steps("forward").items():
                assert step.drop == drops[used | {name}] - drops[used]
    assert dependent


@pytest.mark.parametrize("name", ["squared", "logistic"])
def test_newton_leaves_and_gains(name):
    for random in draws(10):
        lambda_, x = Q(random.randint(0, 4), 2), stumps.one_feature(range(4))
        if name == "squared":
            formula, y, fit = symbolic.SQUARED, vector(random, 4), vector(random, 4)
            g, k = derivatives.of_squared_loss(y, fit)
        else:
            formula, y = symbolic.LOGISTIC, Vec.of(random.choices((0, 1), k=4))
            probabilities = Vec(Q(random.randint(1, 9), 10) for _ in y)
            fit = list(map(derivatives.log_odds, probabilities))
            assert Vec(map(derivatives.probability_of, fit)) == probabilities
            g, k = derivatives.of_logistic_loss(y, probabilities)
        for order, quick in ((1, g), (2, k)):
            assert Vec(map(exact, symbolic.derivatives(formula, y, fit, order))) == quick
        cut = random.randint(1, 3)
        left, right, root = (
            minimum(symbolic.newton_objective(formula, y[rows], fit[rows], lambda_, B), B)
            for rows in (slice(cut), slice(cut, 4), slice(4))
        )
        candidate = stumps.candidates(stumps.Splits(x), g, k)[cut - 1]
        assert candidate.newton_stump(lambda_)[1:] == (exact(left.low), exact(right.low))
        gain = exact(left.reduction + right.reduction - root.reduction)
        assert (candidate.gain(lambda_, "half"), candidate.gain(lambda_)) == (gain, 2 * gain)


def test_least_squares_stumps():
    for random in draws(8):
        r, cut = vector(random, 5), random.randint(1, 4)
        sides = [Vec.of(int((i < cut) == is_left) for i in range(5)) for is_left in (True, False)]
        leaves, rss, _ = derived_fit(r, sides)
        candidate = stumps.candidates(stumps.Splits(stumps.one_feature(range(5))), r)[cut - 1]
        assert (candidate.stump()[1:], candidate.drop()) == (leaves, r @ r - rss)


@pytest.mark.parametrize(("convention", "size"), [("half", ONE), ("full", Q(1, 2))])
def test_adaboosts_alpha_normaliser_and_weights(convention, size):
    for random in draws(6):
        y, missed = (
            Vec.of(random.choices((-1, 1), k=4)),
            [True, False, random.random() < 0.5, False],
        )
        votes = Vec(-label if miss else label for label, miss in zip(y, missed, strict=True))
        weights = smoothers.normalised(Vec.of(random.choices(range(1, 6), k=4)))
        function = symbolic.risk(symbolic.EXPONENTIAL, y, Vec.filled(4), {B: votes * size}, weights)
        found, error = minimum(function, B), adaboost.weighted_error(weights, missed)
        assert adaboost.alpha(error, convention) == exact(found.low)
        assert adaboost.normaliser(error) == exact(1 - found.reduction)
        terms = [
            exact(S(w) * sympy.exp(-found.low * S(label * vote * size)))
            for w, label, vote in zip(weights, y, votes, strict=True)
        ]
        after = Vec(term / adaboost.normaliser(error) for term in terms)
        assert adaboost.next_weights(weights, missed, error) == after


@pytest.mark.parametrize("model", ["logistic", "poisson"])
def test_a_groups_fit_minimises_its_likelihood(model):
    poisson = sympy.exp(symbolic.F) - symbolic.Y * symbolic.F
    for random in draws(5):
        y = Vec.of([0, 1, *random.choices(range(2 if model == "logistic" else 5), k=3)])
        function = total(symbolic.LOGISTIC if model == "logistic" else poisson, y, {B: [1] * 5})
        found, block = minimum(function, B), grouped_glm.Block(Q(5), y.total(), y.mean())
        assert grouped_glm.link(model, y.mean()) == exact(found.low)
        assert grouped_glm.inverse_link(model, exact(found.low)) == y.mean()
        assert grouped_glm.block_loss(model, block) == exact(function.subs(B, found.low))


def test_the_lasso_path_minimises_the_penalised_risk_in_each_coefficient():
    for random in draws(8):
        y, columns = vector(random, 3), [column(random, 3) for _ in range(3)]
        path = list(paths.knots(columns, y, "lasso"))
        lambda_ = path[0].lambda_ * Q(random.randint(1, 9), 10)
        beta = paths.coefficients_at(path, lambda_)
        for b, h in zip(beta, columns, strict=True):
            others = Mat(columns).transposed() @ beta - h * b
            function = total(symbolic.SQUARED, y - others, {B: h}) + S(lambda_) * abs(B)
            assert exact(minimum(function, B).low) == b


@pytest.mark.parametrize(
    ("kernel", "shape"),
    [("uniform", S.One), ("triangular", 1 - abs(B)), ("epanechnikov", 1 - B**2)],
)
def test_a_smoother_is_a_weighted_least_squares_constant(kernel, shape):
    for random in draws(3):
        x, y, width = Vec.of(random.sample(range(6), 4)), vector(random, 4), Q(5, 2)
        hat = smoothers.hat_matrix(x, kernel, width)
        for at, fitted in zip(x, hat @ y, strict=True):
            weights = [
                shape.subs(B, u) if abs(u) <= 1 else 0 for u in (x - Vec.filled(4, at)) / width
            ]
            function = symbolic.risk(symbolic.SQUARED, y, Vec.filled(4), {B: [1] * 4}, weights)
            assert exact(minimum(function, B).low) == fitted
        matrix, expected = sympy.Matrix(hat), sympy.zeros(4)
        for _ in range(3):
            expected += matrix * (sympy.eye(4) - expected) / 2
        assert sympy.Matrix(smoothers.boosting_matrix(hat, 3, Q(1, 2))) == expected


def both_ways(random, depth, has_beta):
    """One random expression, as a closed form and as SymPy builds it."""
    if not depth:
        value = Q(random.randint(1, 18), random.randint(1, 6))
        return random.choice(
            [
                (-value, -S(value)),
                (closed_forms.sqrt(value), sympy.sqrt(value)),
                (closed_forms.log(value), sympy.log(value)),
                *[(closed_forms.BETA, sympy.Symbol("beta"))] * has_beta,
            ]
        )
    (a, x), (b, y) = (both_ways(random, depth - 1, has_beta) for _ in range(2))
    return random.choice([(a + b, x + y), (a - b, x - y), (a * b, x * y)])


def test_closed_forms_calculate_and_convert_as_sympy_does():
    for random in draws(60):
        has_beta = random.random() < 0.4
        ours, theirs = both_ways(random, 2, has_beta)
        converted = sympify(ours)
        assert not converted.atoms(sympy.Float)
        assert abs((converted - theirs).subs("beta", S(7) / 3).evalf(60)) < 1e-50
        assert str(ours) == as_text(ours)
        if has_beta:
            slope = sympify(closed_forms.coefficients(ours, 2)[1])
            assert (
                abs((slope - diff(theirs, sympy.Symbol("beta")).subs("beta", 0)).evalf(60)) < 1e-50
            )
        else:
            assert exact(theirs) == ours
            assert abs((S(closed_forms.approximate(ours)) - theirs).evalf(60)) < 1e-50
            assert (ours < 0) == bool(theirs.evalf(60) < -1e-50)


def test_closed_forms_divide_and_exponentiate_as_sympy_does():
    for random in draws(20):
        a, b, power = Q(random.randint(1, 9)), Q(random.randint(2, 20), 3), random.randint(-3, 3)
        ours, theirs = a + closed_forms.sqrt(b), S(a) + sympy.sqrt(b)
        assert ours**power == exact(sympy.expand(sympy.radsimp(theirs**power)))
        exponential = closed_forms.exp(closed_forms.log(b) * Q(power, 2))
        assert sympify(exponential) == sympy.exp(sympy.log(b) * S(power) / 2)
    with pytest.raises(closed_forms.NoClosedForm):
        exact(sympy.cbrt(2))


def test_the_pieces_of_huber_loss():
    found = symbolic.pieces(total(symbolic.huber(Q(2)), [3], {B: [1]}), B)
    assert [(piece.low, piece.high, piece.derivative) for piece in found] == [
        (-sympy.oo, 1, -2),
        (1, 5, B - 3),
        (5, sympy.oo, 2),
    ]

"""The stump solver."""

from random import Random

import pytest

from boostdrill.answer_keys.rationals import Mat, Q, Vec
from boostdrill.generator.solver.stumps import Split, Splits, best_indices, boost, candidates


def test_thresholds_lie_between_distinct_values():
    splits = Splits(Mat.of([[4, 7], [1, 7], [4, 7], [2, 7]]))
    assert splits.all == [Split(0, Q(3, 2)), Split(0, Q(3))]
    assert splits.left_sums([1, 10, 100, 1000]) == [10, 1010]


def test_newton_leaves_and_gain_by_hand():
    (only,) = candidates(Splits(Mat.of([[4], [4], [4], [9]])), Vec.of([1, 0, 1, -6]))
    assert only.newton_stump(Q(1))[1:] == (Q(-1, 2), 3)
    assert (only.gain(Q(1)), only.gain(Q(1), "half")) == (Q(79, 5), Q(79, 10))


@pytest.mark.parametrize("ties", ["first", "last"])
@pytest.mark.parametrize("seed", range(12))
def test_screening_never_changes_the_exact_choice(seed, ties):
    random = Random(seed)
    x = Mat.of([[random.randint(0, 4) for _ in range(3)] for _ in range(7)])
    # Differences far below floating point's reach must still decide.
    y = Vec(random.randint(0, 2) + Q(random.randint(0, 1), 10**35) for _ in x)
    boosted, r = boost(x, y, Vec.filled(7), 30, Q(1, 2), ties), y
    assert len(boosted.rounds) == 30
    for stump, tied, rss in boosted.rounds:
        table = candidates(Splits(x), r)
        first, *others = [table[i] for i in best_indices([c.drop() for c in table], ties)]
        r -= first.stump().predictions(x) / 2
        assert (stump, tied, rss) == (first.stump(), tuple(c.split for c in others), r @ r)
    assert boosted.fitted == y - r


def test_screening_keeps_the_best_split_when_huge_residuals_cancel():
    x = Mat.of([[i // 2] for i in range(8)])
    for random in map(Random, range(40)):
        y = Vec.of((-1) ** i * 2**120 + random.randrange(2**41) for i in range(8))
        best = max(candidates(Splits(x), y), key=lambda candidate: candidate.drop())
        assert boost(x, y, Vec.filled(8), 1).rounds[0].stump == best.stump()

"""Every subset of a size, each with its least-squares fit."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from boostdrill.answer_keys.rationals import ZERO, Q, Vec
from boostdrill.generator.learners import Learners, Name
from boostdrill.generator.solver.line_search import line_search
from boostdrill.generator.solver.linear import gram

Subset = tuple[Name, ...]


def subset_drops(learners: Learners, target: Vec, size: int) -> Mapping[Subset, Q]:
    """How far each subset lowers the sum of squares. Subsets come in the learners' order."""
    if size == 1:
        return {(name,): line_search(target, h).drop for name, h in learners.items()}
    names, columns = list(learners), list(learners.values())
    products = [column @ target for column in columns]
    upper = [row[i:] for i, row in enumerate(gram(columns))]
    return dict(_subsets_from((), ZERO, names, upper, products, size))


def _subsets_from(
    chosen: Subset,
    drop: Q,
    names: Sequence[Name],
    upper: Sequence[Sequence[Q]],
    products: Sequence[Q],
    missing: int,
) -> Iterator[tuple[Subset, Q]]:
    """Subsets that begin alike share their elimination.

    `upper` (the Gram matrix from its diagonal on) and `products` (with the target) are those of the
    later learners, after the chosen ones have been projected out.
    """
    for j in range(len(names) - missing + 1):
        (s, *overlaps), c = upper[j], products[j]
        subset, total = (*chosen, names[j]), drop + c * c / s if s else drop
        if missing == 1:
            yield subset, total
            continue
        shares = [overlap / s if s else ZERO for overlap in overlaps]
        rest = [
            [entry - share * overlap for entry, overlap in zip(row, overlaps[i:], strict=True)]
            for i, (row, share) in enumerate(zip(upper[j + 1 :], shares, strict=True))
        ]
        left = [other - share * c for other, share in zip(products[j + 1 :], shares, strict=True)]
        yield from _subsets_from(subset, total, names[j + 1 :], rest, left, missing - 1)

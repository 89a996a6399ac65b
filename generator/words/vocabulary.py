"""Read an answer that is given in the question's own words."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from boostdrill.answer_keys.parts import Kind, Part
from boostdrill.answer_keys.rationals import Mat, Q, Vec
from boostdrill.answer_keys.reading import Reading, Vocabulary, read_answer
from boostdrill.answer_keys.reading.partitions import Gap
from boostdrill.answer_keys.reading.thresholds import read_threshold
from boostdrill.generator.learners import Learners
from boostdrill.generator.solver.stumps import Split, Splits, one_feature

if TYPE_CHECKING:
    from boostdrill.generator.words.wording import Wording

_SPLIT, _THRESHOLD = re.compile(r"split(_\d+)?"), re.compile(r"threshold_\d+")


def read_in_words(words: Callable[[], Wording], part: Part, typed: str) -> Reading:
    """Raises Unreadable. Most answers need no words, which take time to load."""
    if part.kind is Kind.NUMBER and _THRESHOLD.fullmatch(part.name):
        return read_threshold(typed, lambda: _classifier_gaps(words()), known=part.answer)
    return read_answer(part, typed, lambda: _vocabulary(words(), part))


def _vocabulary(words: Wording, part: Part) -> Vocabulary:
    from boostdrill.generator.words.plain_text import to_plain

    def listed(line: str) -> list[str]:
        return [name.strip() for name in line.split(",") if name.strip()]

    lines = words.for_part("entries", part).splitlines()
    entries = [names for names in map(listed, lines) if names]
    phrases = {
        option: [
            to_plain(words.option(part, option)),
            *listed(words.for_part("synonyms", part, option=option)),
        ]
        for option in part.options
    }
    return Vocabulary(
        next((list(field) for field in words.problem if isinstance(field, Learners)), ()),
        entries if (len(entries),) == part.shape else (),
        phrases,
        _lettered_gaps(words) if _SPLIT.fullmatch(part.name) else {},
    )


def _lettered_gaps(words: Wording) -> dict[str, Gap]:
    givens = words.givens
    # Rows after the first n are held out.
    rows, splits = _rows(words)[: givens.get("n")], givens.get("splits")
    if not rows or not isinstance(splits, dict):
        return {}
    return {name: _gap(split, rows) for name, split in splits.items() if isinstance(split, Split)}


def _classifier_gaps(words: Wording) -> list[Gap]:
    """None unless the data are points with labels: in another family a threshold is any number."""
    rows, labels = _rows(words), getattr(words.problem, "y", None)
    if not rows or not isinstance(labels, Vec) or set(labels) != {1, -1}:
        return []
    return [_gap(split, rows) for split in Splits(rows).all]


def _rows(words: Wording) -> Mat:
    x = getattr(words.problem, "x", None)
    return x if isinstance(x, Mat) else one_feature(x if isinstance(x, Vec) else ())


def _gap(split: Split, rows: Sequence[Sequence[Q]]) -> Gap:
    left = [row[split.feature] for row in rows if split.is_left(row)]
    right = [row[split.feature] for row in rows if not split.is_left(row)]
    low, high = max(left, default=split.threshold), min(right, default=split.threshold)
    return Gap(split.feature + 1, low, high)

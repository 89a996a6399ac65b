"""What a make-up must not repeat from earlier exams."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from boostdrill.answer_keys.errors import InputError
from boostdrill.answer_keys.files.keys import load_key
from boostdrill.generator.commands.exams.papers import Entry
from boostdrill.generator.engine.problem_json import to_json
from boostdrill.generator.engine.question import Question

_MOST_SPARE_DRAWS = 3_000


def fingerprint(entry: Mapping[str, Any]) -> str:
    """The same for one problem, whatever its label, level, parts and conventions."""
    own = entry.get("own")
    problem = [own["text"], *(part["ask"] for part in own["part"])] if own else entry["problem"]
    text = json.dumps([entry["family"], problem], sort_keys=True)
    return blake2b(text.encode(), digest_size=6).hexdigest()


def statements(entry: Mapping[str, Any]) -> set[int]:
    return set(entry["problem"]["statements"]) if entry["family"] == "concepts" else set()


def concepts(numbers: Iterable[int]) -> set[int]:
    """Each concept has a true and a false statement, and one helps to answer the other."""
    return {(number - 1) // 2 for number in numbers}


class Avoided(NamedTuple):
    """A make-up's key holds this, so that a late student's paper avoids the same."""

    problems: frozenset[str] = frozenset()
    statements: frozenset[int] = frozenset()

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Avoided:
        return cls(
            frozenset(map(fingerprint, entries)), frozenset().union(*map(statements, entries))
        )

    @classmethod
    def read(cls, keys: Sequence[Path]) -> Avoided:
        found = cls()
        for path in keys:
            try:
                found = found.joined(cls.of(load_key(path)["questions"]))
            except (KeyError, TypeError) as error:
                raise InputError(f"{path} is not a boostdrill key file.") from error
        return found

    def joined(self, other: Avoided) -> Avoided:
        return Avoided(self.problems | other.problems, self.statements | other.statements)

    def holds(self, entry: Mapping[str, Any]) -> bool:
        return bool(self.problems) and fingerprint(entry) in self.problems

    def fresh(self, questions: Iterable[Question], count: int) -> list[Question]:
        """Up to `count` that are new, and share as few statements as any that can be found."""
        if not self.problems:
            return list(islice(questions, count))
        met, ranked, unrelated = concepts(self.statements), [], 0
        for question in islice(questions, count + len(self.problems) + _MOST_SPARE_DRAWS):
            entry = {"family": question.family.name, "problem": to_json(question.problem)}
            if not self.holds(entry):
                asked = statements(entry)
                ranked.append((len(asked & self.statements), len(concepts(asked) & met), question))
                if (unrelated := unrelated + (not ranked[-1][1])) == count:
                    break
        ranked.sort(key=lambda item: item[:2])
        return [question for shared, _, question in ranked[:count] if shared == ranked[0][0]]

    def remarks(self, number: int, entries: Sequence[Entry]) -> list[str]:
        if any(map(self.holds, entries)):
            return [f"Question {number} is your own, and the earlier exam has it too. Replace it."]
        if sharing := sum(bool(statements(entry) & self.statements) for entry in entries):
            return [
                f"Question {number} repeats a statement of the earlier exam on {sharing:,} of "
                f"{len(entries):,} papers, as too few are left unused."
            ]
        return []

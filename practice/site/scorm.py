"""What makes a site a SCORM 1.2 package: the rule for its credit, and its manifest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.words import templating
from boostdrill.practice.site.problem_stock import Stocked

MOST_BYTES = 20_000_000
_MOST_CREDITED = 200
"""static/suspend_data.js names each problem that has counted, within 4,096 characters."""


def credit_rule(count: int, per: str, topics: Mapping[str, list[str]]) -> dict[str, Any]:
    """Full credit takes `count` clean problems in each group of families."""
    families = [family for members in topics.values() for family in members]
    groups = {
        "family": {name: [name] for name in families},
        "topic": topics,
        "site": {"": families},
    }
    if (total := count * len(groups[per])) > _MOST_CREDITED:
        raise InputError(
            f"Full credit would take {total:,} problems, and an LMS has room to record "
            f"{_MOST_CREDITED}. Lower --credit, or choose fewer families."
        )
    return {"count": count, "per": per, "groups": groups[per]}


def check_reachable(rule: Mapping[str, Any], stock: Sequence[Stocked]) -> None:
    """A problem counts only at its first try, so a student who slips needs spare ones."""
    sizes = Counter(problem.family for problem in stock)
    for name, families in rule["groups"].items():
        if (size := sum(sizes[family] for family in families)) < 2 * rule["count"]:
            raise InputError(
                f"The stock has {size} problems of {name or 'all kinds'}. To earn {rule['count']} "
                "after some slips, a student needs twice as many. Raise -n, or lower --credit."
            )


def manifest(title: str, files: Iterable[str]) -> bytes:
    return templating.render("site/imsmanifest.xml.j2", {"title": title, "files": files}).encode()

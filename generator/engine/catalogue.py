"""The families by name, topic and code prefix. A family's module is imported only when it is used."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any

from boostdrill.answer_keys.errors import unknown
from boostdrill.generator.family import Family

# Prefixes are printed in codes, so they are permanent. They hold no O or I.
TOPICS: Mapping[str, Mapping[str, str]] = {
    "stagewise": {
        "line-search": "LS",
        "risk-curve": "RC",
        "greedy-choice": "GC",
        "stagewise-run": "SR",
        "stagewise-vs-joint": "SJ",
        "best-subset": "BS",
        "constrained-step": "CS",
    },
    "trees": {"residual-stumps": "RS", "ensembles": "EN", "early-stopping": "ES"},
    "smoothers": {"kernel-smoother": "KS", "smoother-boosting": "SB", "twicing": "TW"},
    "lasso": {"componentwise": "CW", "forward-stagewise": "FE", "lasso-path": "LP"},
    "selection": {
        "forward-selection": "FS",
        "omp": "MP",
        "omp-vs-forward": "MF",
        "glm-selection": "GS",
    },
    "classification": {"adaboost": "AB", "adaboost-vote": "AV"},
    "losses": {"robust-loss": "RL", "logistic-boosting": "LB", "newton-stump": "NS"},
    "review": {"spot-the-error": "SE", "concepts": "TF"},
}
OWN_TOPIC, OWN_PREFIX = "own", "XF"
"""Instructors' families share one prefix; the check in a code tells them apart."""

_PREFIXES = {name: prefix for members in TOPICS.values() for name, prefix in members.items()}
_TOPIC_OF = {name: topic for topic, members in TOPICS.items() for name in members}
own_families: dict[str, Family[Any]] = {}


def family_names() -> list[str]:
    return [*_PREFIXES, *own_families]


def by_topic() -> dict[str, list[str]]:
    topics = {**TOPICS, OWN_TOPIC: own_families}
    return {topic: list(members) for topic, members in topics.items() if members}


def topic_of(name: str) -> str:
    return _TOPIC_OF.get(name, OWN_TOPIC)


def prefix_of(name: str) -> str:
    return _PREFIXES.get(name, OWN_PREFIX)


def names_with_prefix(prefix: str) -> list[str]:
    return [name for name in family_names() if prefix_of(name) == prefix]


def family(name: str) -> Family[Any]:
    if name in own_families:
        return own_families[name]
    if name not in _PREFIXES:
        raise unknown("family", name, family_names())
    found: Family[Any] = import_module(
        f"boostdrill.generator.exercises.{topic_of(name)}.{name.replace('-', '_')}"
    ).FAMILY
    return found


def expand(requested: Iterable[str]) -> list[str]:
    """Family names for a list of families and topics, in order and each once."""
    names: list[str] = []
    for given in requested:
        name = given.strip().lower().replace("_", "-")
        if name in _PREFIXES or name in own_families:
            names.append(name)
        elif members := by_topic().get(name):
            names += members
        else:
            raise unknown("family or topic", given, [*family_names(), *TOPICS])
    return list(dict.fromkeys(names))

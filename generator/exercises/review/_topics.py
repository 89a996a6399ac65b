"""The topics that a review question may draw on."""

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.exercises.review._concept_list import CONCEPTS

_REVIEWED = tuple(dict.fromkeys(concept.topic for concept in CONCEPTS))


def topics_at(level: str, taught: tuple[str, ...]) -> tuple[str, ...]:
    """Those taught, or else all. The easy level keeps to `stagewise` where it may."""
    topics = tuple([topic for topic in _REVIEWED if topic in taught or not taught])
    if not topics:
        raise InputError(f"There is nothing to review. Add a topic from: {', '.join(_REVIEWED)}.")
    return ("stagewise",) if level == "easy" and "stagewise" in topics else topics

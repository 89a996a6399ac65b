"""A threshold that is asked for as a number, and may be any statement of the same split."""

from __future__ import annotations

from collections.abc import Callable, Collection

from boostdrill.answer_keys.closed_forms import approximate
from boostdrill.answer_keys.errors import Unreadable
from boostdrill.answer_keys.parts import Kind, Value
from boostdrill.answer_keys.policy import Number
from boostdrill.answer_keys.rationals import decimal_places, decimal_text
from boostdrill.answer_keys.reading import echo
from boostdrill.answer_keys.reading.options import Options
from boostdrill.answer_keys.reading.partitions import Gap
from boostdrill.answer_keys.reading.spelling import respell
from boostdrill.answer_keys.reading.values import Reading, read_value


def read_threshold(typed: str, load_gaps: Callable[[], Collection[Gap]], known: Value) -> Reading:
    """The middle of the gap that is stated. A number that lies in no single gap stays as it is.

    `known` is the middle of some gap. It changes no reading, and saves loading the gaps.
    """
    try:
        number = read_value(typed, Kind.NUMBER, ())
    except Unreadable:
        named = {str(gap): gap for gap in load_gaps()}
        if name := Options((), {}, (), named).read(respell(typed)):
            return _middle(named[name])
        raise
    gaps = () if number.value == known else load_gaps()
    value = approximate(number.numbers[0].value)
    around = [gap for gap in gaps if gap.low < value < gap.high]
    if len(around) != 1 or around[0].middle == number.value:
        return number
    # Where the data lie close together, the number may be another gap's middle, rounded.
    is_near = any(abs(gap.middle - value) <= abs(value) / 100 for gap in gaps if gap not in around)
    return _middle(around[0])._replace(
        others=(number, *number.others) if is_near else number.others
    )


def _middle(gap: Gap) -> Reading:
    places = decimal_places(gap.middle)
    shown = echo.atom(decimal_text(gap.middle, places)) if places else echo.rational(gap.middle)
    return Reading(gap.middle, [Number(gap.middle)], echo=shown)

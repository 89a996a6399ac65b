"""Codes such as LS-FTEF-N7M6-APP8, which carry a whole problem and refuse to be mistyped."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from zlib import crc32

from boostdrill.answer_keys.errors import InputError
from boostdrill.generator.conventions import CHOICES, DEFAULT, LEVELS, Conventions
from boostdrill.generator.engine import catalogue
from boostdrill.generator.engine.packing import Packer, Unpacker
from boostdrill.generator.family import Family

LONGEST_BODY = 120

_WHOLE, _WITH_SKIPPED_PARTS = 0, 1  # The first number in a code.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_TO_BASE_32 = str.maketrans(_ALPHABET, "0123456789ABCDEFGHIJKLMNOPQRSTUV")
_LOOKALIKES = str.maketrans("OIL", "011")
# A prime modulus just under 32**4 catches every single wrong character and every swap of two.
_CHECK_LENGTH, _CHECK_PRIME, _CHECK_FACTOR = 4, 1_048_573, 648_055


class MistypedCode(InputError):
    """A code that is one character away from the valid code `suggestion`."""

    suggestion: str | None = None


class Coded(NamedTuple):
    family: Family[Any]
    level: str
    conventions: Conventions
    problem: Any


def encode(coded: Coded, skipped: Sequence[int] = ()) -> str | None:
    """The code of a problem without the parts at these positions; None if it is too large."""
    packer = Packer()
    packer.natural(_WITH_SKIPPED_PARTS if skipped else _WHOLE)
    if skipped:
        packer.natural(sum(1 << at for at in skipped))
    packer.digit(LEVELS.index(coded.level), len(LEVELS))
    if coded.conventions != DEFAULT:
        for name, value in coded.conventions.changed().items():
            packer.natural(list(CHOICES).index(name) + 1)
            packer.natural(CHOICES[name].index(value))
    packer.natural(0)
    try:
        packer.value(coded.family.problem, coded.problem)
    except OverflowError:
        return None
    name = coded.family.name
    body = _spelled(packer.number << 5 * _CHECK_LENGTH | _check(name, packer.number))
    return _grouped(catalogue.prefix_of(name), body) if len(body) <= LONGEST_BODY else None


def decode(code: str) -> tuple[Coded, list[int]]:
    """The problem, and the positions of the parts that are skipped."""
    if len(code) > 3 * LONGEST_BODY:
        raise InputError("That is too long to be a code.")
    plain = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", code)).upper()
    plain = plain.removeprefix("CODE")  # As a sheet prints it. No prefix holds an O.
    prefix, body = plain[:2], plain[2:].translate(_LOOKALIKES)
    if found := _decoded(prefix, body):
        return found
    message = f"{code!r} is not a valid code."
    for near in _near_misses(prefix, body):
        if found := _decoded(*near):
            error = MistypedCode(f"{message} Did you mean {encode(*found)}?")
            error.suggestion = encode(*found)
            raise error
    if len(plain) == 6:
        raise InputError(f"{message} It looks like a label, which only the instructor's key opens.")
    if prefix == catalogue.OWN_PREFIX:
        raise InputError(f"{message} If it is typed rightly, load its family with --plugin FILE.")
    raise InputError(f"{message} Compare it with the sheet; codes look like LS-FTEF-N7M6-APP8.")


def _check(family_name: str, number: int) -> int:
    return (number * _CHECK_FACTOR + crc32(family_name.encode())) % _CHECK_PRIME


def _spelled(number: int) -> str:
    return "".join([_ALPHABET[number >> at & 31] for at in range(0, number.bit_length(), 5)][::-1])


def _grouped(prefix: str, body: str) -> str:
    size = 4 if len(body) <= 28 else 5 if len(body) <= 30 else 8
    return "-".join([prefix, *[body[at : at + size] for at in range(0, len(body), size)]])


def _decoded(prefix: str, body: str) -> tuple[Coded, list[int]] | None:
    if not _CHECK_LENGTH < len(body) <= LONGEST_BODY or body.strip(_ALPHABET):
        return None
    number, check = divmod(int(body.translate(_TO_BASE_32), 32), 32**_CHECK_LENGTH)
    for name in catalogue.names_with_prefix(prefix):
        if check == _check(name, number):
            try:
                found = _unpacked(catalogue.family(name), Unpacker(number))
            except (OverflowError, LookupError, ValueError):
                return None
            return found if encode(*found) == _grouped(prefix, body) else None
    return None


def _unpacked(family: Family[Any], unpacker: Unpacker) -> tuple[Coded, list[int]]:
    mask = unpacker.natural() if unpacker.natural(most=_WITH_SKIPPED_PARTS) else 0
    level, settings = LEVELS[unpacker.digit(len(LEVELS))], {}
    while position := unpacker.natural():
        name = list(CHOICES)[position - 1]
        settings[name] = CHOICES[name][unpacker.natural()]
    coded = Coded(family, level, Conventions(**settings), unpacker.value(family.problem))
    return coded, [at for at in range(mask.bit_length()) if mask >> at & 1]


def _near_misses(prefix: str, body: str) -> Iterator[tuple[str, str]]:
    """What the code would be with one character mended, added, dropped or swapped."""
    for members in catalogue.TOPICS.values():
        yield from ((other, body) for other in members.values())
    for at in range(len(body) + 1 if len(body) < 45 else 0):
        head, tail = body[:at], body[at:]
        yield prefix, head + tail[1:]
        yield prefix, head + tail[1:2] + tail[:1] + tail[2:]
        for letter in _ALPHABET:
            yield prefix, head + letter + tail[1:]
            yield prefix, head + letter + tail

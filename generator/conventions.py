"""What differs between courses. Questions state these, and codes and keys carry them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from boostdrill.answer_keys.errors import InputError, unknown

LEVELS = ("easy", "standard", "hard")

# Codes hold positions in this table, so it only ever grows at its ends.
CHOICES: Mapping[str, tuple[str, ...]] = {
    "risk": ("rss/2n", "rss/n", "rss/2", "rss"),
    "numbers": ("fractions", "decimals"),
    "follow_through": tuple(f"{percent / 100:g}" for percent in range(101)),
    "imprecise": tuple(f"{percent / 100:g}" for percent in range(101)),
    "alpha": ("half", "full"),
    "gain": ("full", "half"),
    "start": ("mean", "zero"),
    "ties": ("first", "last"),
}


class Conventions(NamedTuple):
    risk: str = "rss/2n"
    numbers: str = "fractions"
    """With `decimals`, numbers that have a finite decimal are printed as one."""
    follow_through: str = "1"
    """The share of a part's points for an answer that follows from an earlier slip."""
    imprecise: str = "0"
    """The share of a part's points for an answer with too few digits."""
    alpha: str = "half"
    """AdaBoost's weight with or without the factor 1/2."""
    gain: str = "full"
    """A split's gain without the factor 1/2, as the XGBoost library has it, or with it."""
    start: str = "mean"
    """Where boosted trees start: the best constant, or zero."""
    ties: str = "first"
    """Which of equally good stumps is taken, in the order feature, then threshold."""

    def divisor(self, n: int) -> int:
        """What the residual sum of squares of `n` observations is divided by."""
        return (2 if "2" in self.risk else 1) * (n if self.risk[-1] == "n" else 1)

    def changed(self) -> dict[str, str]:
        return {k: v for k, v in self._asdict().items() if v != self._field_defaults[k]}


DEFAULT = Conventions()


def conventions_from(settings: Mapping[str, object]) -> Conventions:
    """Conventions from a plan, a key or options. A setting of None keeps the default."""
    chosen = {}
    for given, value in settings.items():
        name = given.lower().replace("-", "_")
        if name not in CHOICES:
            raise unknown("convention", given, CHOICES)
        if value is not None:
            chosen[name] = _choice(name, value)
    return Conventions(**chosen)


def _choice(name: str, value: object) -> str:
    text = "".join(str(value).lower().split()).replace("(", "").replace(")", "")
    if name in ("follow_through", "imprecise"):
        text = text.rstrip("0").rstrip(".") if "." in text else text
        if text not in CHOICES[name]:
            raise InputError(
                f"{name} must be a share from 0 to 1 in hundredths, such as 0.5, not {value!r}."
            )
    elif text not in CHOICES[name]:
        raise InputError(f"{name} must be one of {', '.join(CHOICES[name])}, not {value!r}.")
    return text

"""Where a figure's points and ticks go, for `figure.svg.j2`. Matplotlib is too large for a browser."""

from __future__ import annotations

from math import ceil, floor, log10
from typing import Any, NamedTuple

from boostdrill.generator.figures import Figure

_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 466, 12, 238
_MARGIN = 0.05


class Axis(NamedTuple):
    low: float
    high: float
    start: int
    end: int

    @classmethod
    def around(cls, values: list[float], start: int, end: int) -> Axis:
        low, high = min(values, default=0), max(values, default=0)
        margin = (high - low) * _MARGIN or 1
        return cls(low - margin, high + margin, start, end)

    def place(self, value: Any) -> float:
        share = (float(value) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, most: int, whole: bool = False) -> list[tuple[float, str]]:
        """Places and labels, at multiples of 1, 2 or 5 times a power of ten."""
        least = max((self.high - self.low) / most, whole)
        step = next(s for m in (1, 2, 5, 10) if (s := m * 10 ** floor(log10(least))) >= least)
        values = [k * step for k in range(ceil(self.low / step), floor(self.high / step) + 1)]
        return [(self.place(value), f"{value:g}".replace("-", "−")) for value in values]


def laid_out(figure: Figure) -> dict[str, Any]:
    plot = figure.plot
    ends = (_RIGHT, _LEFT) if plot.reverse_x else (_LEFT, _RIGHT)
    x = Axis.around([float(v) for series in plot.series for v in series.x], *ends)
    floors = [0.0 for series in plot.series if series.style == "stems"]
    y = Axis.around([float(v) for series in plot.series for v in series.y] + floors, _BOTTOM, _TOP)
    return {
        "figure": figure,
        "frame": {"left": _LEFT, "right": _RIGHT, "top": _TOP, "bottom": _BOTTOM},
        "zero": y.place(0),
        "x_ticks": x.ticks(8, plot.whole_x),
        "y_ticks": y.ticks(6),
        "drawn": [
            (series, list(zip(map(x.place, series.x), map(y.place, series.y), strict=True)))
            for series in plot.series
        ],
    }

"""Line charts as coordinates. A template draws them as SVG, so their labels use the reader's fonts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from c45core.report.formatting import Formatter, template_environment
from c45core.uplift.model import UpliftEvaluation

MAX_TICKS = 6


@dataclass(frozen=True)
class Line:
    """`style` is a class of the style sheet. A point whose y is None leaves a gap."""

    label: str
    style: str
    points: Sequence[tuple[float, float | None]]
    has_dots: bool = False


@dataclass(frozen=True)
class Axis:
    end: float  # Every axis starts at 0.
    ticks: Sequence[tuple[float, str]]


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    lines: Sequence[Line]

    width, height = 360, 250
    left, right, top, bottom = 40, 340, 10, 208  # the plotting area

    def x_pixel(self, x: float) -> float:
        return round(self.left + (self.right - self.left) * x / self.x.end, 1)

    def y_pixel(self, y: float) -> float:
        return round(self.bottom - (self.bottom - self.top) * y / self.y.end, 1)

    def path(self, line: Line) -> str:
        commands, pen = [], "M"
        for x, y in line.points:
            if y is not None:
                commands.append(f"{pen}{self.x_pixel(x):g},{self.y_pixel(y):g}")
            pen = "M" if y is None else "L"
        return "".join(commands)


class LowChart(Chart):
    """A chart that stands beside a few lines of text, and has no label on its x axis."""

    height, bottom = 150, 126


def number_axis(largest: float, tick_label: Callable[[float], str]) -> Axis:
    """Return an axis with round ticks that reaches `largest`."""
    largest = largest or 1.0
    power = 10 ** math.floor(math.log10(largest / (MAX_TICKS - 1)))
    # A sum that should be 1 may be a hair above it.
    step = next(power * size for size in (1, 2, 5, 10) if power * size * (MAX_TICKS - 1) >= largest * 0.9999)
    steps = math.ceil(largest * 0.9999 / step)
    return Axis(steps * step, [(count * step, tick_label(count * step)) for count in range(steps + 1)])


def label_axis(labels: Sequence[str]) -> Axis:
    """Return an axis with label i at i + 0.5. If they would crowd, some are left out, but never the last."""
    every = math.ceil(len(labels) / (MAX_TICKS - 1))
    return Axis(len(labels), [(place + 0.5, labels[place]) for place in range(len(labels))[::-every]])


def highest(lines: Sequence[Line]) -> float:
    return max((y for line in lines for _, y in line.points if y is not None), default=0.0)


def qini_chart(evaluation: UpliftEvaluation) -> str:
    """Return the Qini curves of an uplift tree as a standalone SVG file."""
    by_uplift, by_risk = evaluation.by_uplift, evaluation.by_risk
    curves = [
        (f"by uplift, area {by_uplift.area:.1f}", "#0b5cad", by_uplift.curve),
        (f"by risk, area {by_risk.area:.1f}", "#c2570c", by_risk.curve),
        ("at random", "#8a8f98", (by_uplift.curve[0], by_uplift.curve[-1])),
    ]
    kept = [y for _, _, points in curves for _, y in points]
    # An axis starts at zero and an offer may do harm, so everything is lifted by some whole steps.
    step = number_axis(max(kept) - min(kept), str).ticks[1][0]
    below, above = math.ceil(-min(kept) / step), max(math.ceil(max(kept) / step), 1)
    ticks = [((below + count) * step, f"{count * step:g}") for count in range(-below, above + 1)]
    lines = [
        Line(label, colour, [(x, y + below * step) for x, y in points]) for label, colour, points in curves
    ]
    chart = Chart(number_axis(1.0, "{:.0%}".format), Axis(ticks[-1][0], ticks), lines)
    return template_environment(Formatter("en")).get_template("qini_chart.svg").render(chart=chart)

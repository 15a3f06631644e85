"""Charts as coordinates. A template draws them as SVG, so their labels use the reader's fonts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from c45core.report.formatting import Formatter, template_environment
from c45core.uplift.model import UpliftEvaluation

MAX_TICKS = 6
HALF_BAR = 0.35


@dataclass(frozen=True)
class Line:
    """`style` is a class of the style sheet. A point whose y is None leaves a gap."""

    label: str
    style: str
    points: Sequence[tuple[float, float | None]]
    has_dots: bool = False


@dataclass(frozen=True)
class Axis:
    end: float
    ticks: Sequence[tuple[float, str]]
    start: float = 0

    def share(self, value: float) -> float:
        return (value - self.start) / (self.end - self.start)


@dataclass(frozen=True)
class Band:
    """A shaded area, such as the range around an estimate."""

    label: str
    outline: Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Bars:
    """One kind of bar. Each span is an x, with the y at which its bar starts and the y at which it ends."""

    label: str
    style: str
    spans: Sequence[tuple[float, float, float]]


@dataclass(frozen=True)
class Marker:
    label: str
    x: float
    y: float


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    lines: Sequence[Line]
    band: Band | None = None
    marker: Marker | None = None
    bars: Sequence[Bars] = ()

    width, height = 360, 250
    left, right, top, bottom = 40, 340, 10, 208  # the plotting area

    def x_pixel(self, x: float) -> float:
        return round(self.left + (self.right - self.left) * self.x.share(x), 1)

    def y_pixel(self, y: float) -> float:
        return round(self.bottom - (self.bottom - self.top) * self.y.share(y), 1)

    def path(self, line: Line) -> str:
        commands, pen = [], "M"
        for x, y in line.points:
            if y is not None:
                commands.append(f"{pen}{self.x_pixel(x):g},{self.y_pixel(y):g}")
            pen = "M" if y is None else "L"
        return "".join(commands)

    def rectangles(self, bars: Bars) -> str:
        corners = (
            [(x - HALF_BAR, start), (x - HALF_BAR, end), (x + HALF_BAR, end), (x + HALF_BAR, start)]
            for x, start, end in bars.spans
        )
        return "".join(self.outline(Band(bars.label, each)) for each in corners)

    def outline(self, band: Band) -> str:
        return self.path(Line(band.label, "", band.outline)) + "Z"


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


def signed_axis(lowest: float, largest: float, tick_label: Callable[[float], str]) -> Axis:
    """Return an axis with round ticks that covers both values and zero."""
    lowest, largest = min(lowest, 0), max(largest, 0)
    step = number_axis(largest - lowest, str).ticks[1][0]
    steps = range(math.floor(lowest / step), max(math.ceil(largest / step), 1) + 1)
    return Axis(
        steps[-1] * step, [(count * step, tick_label(count * step)) for count in steps], steps[0] * step
    )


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
    lines = [Line(*curve) for curve in curves]
    chart = Chart(number_axis(1.0, "{:.0%}".format), signed_axis(min(kept), max(kept), "{:g}".format), lines)
    return template_environment(Formatter("en")).get_template("qini_chart.svg").render(chart=chart)

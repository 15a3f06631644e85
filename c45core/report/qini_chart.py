"""The Qini curves of an uplift tree, as an SVG file that stands alone."""

import math
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from c45core.report.charts import Axis, Chart, Line, number_axis
from c45core.uplift.figures import Study

TEMPLATE = Path(__file__).with_name("qini_chart.svg")


def qini_chart(study: Study) -> str:
    curves = [
        (f"by uplift, area {study.by_uplift.area:.1f}", "#0b5cad", study.by_uplift.curve),
        (f"by risk, area {study.by_risk.area:.1f}", "#c2570c", study.by_risk.curve),
        ("at random", "#8a8f98", (study.by_uplift.curve[0], study.by_uplift.curve[-1])),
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
    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return templates.from_string(TEMPLATE.read_text(encoding="utf-8")).render(chart=chart)

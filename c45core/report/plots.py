"""The report's charts: which lines each one shows."""

from collections.abc import Callable

from c45core.models.statistics import Evaluation
from c45core.report.charts import Chart, Line, LowChart, highest, label_axis, number_axis
from c45core.report.data import ReportData
from c45core.report.formatting import Formatter
from c45core.report.history import Month

MONTHS_CHARTED = 24
# The first few percent hold too few subscribers for a steady lift.
FIRST_LIFT_PERCENT = 3


def quality_charts(data: ReportData, t: Formatter) -> dict[str, Chart]:
    """Chart the model on its test set, beside the realised performance of the last scored month."""
    if data.model is None or data.model.evaluation is None:
        return {}
    shown: list[tuple[str, str, Evaluation]] = [
        (t.weighted("line_held_out", data.model.is_weighted), "first", data.model.evaluation)
    ]
    if realised := data.previous.realised if data.previous else None:
        month, is_weighted = t.month(realised.month), realised.evaluation.is_weighted
        label = t.weighted("line_realised", is_weighted, month=month, version=realised.version)
        shown.append((label, "second", realised.evaluation))

    gains = [Line(label, style, result.gains) for label, style, result in shown]
    lifts = [
        Line(label, style, [(share, recall / share) for share, recall in result.gains[FIRST_LIFT_PERCENT:]])
        for label, style, result in shown
    ]
    deciles = [
        Line(label, style, [(forecast, rate) for forecast, rate, _ in result.calibration], has_dots=True)
        for label, style, result in shown
    ]
    shares = number_axis(1, _percent)
    risks = number_axis(max(highest(deciles), *(x for line in deciles for x, _ in line.points)), _percent)
    random, exact = t("line_random"), t("line_exact")
    return {
        "gains": Chart(shares, shares, [*gains, Line(random, "reference", [(0, 0), (1, 1)])]),
        "lift": Chart(
            shares, number_axis(highest(lifts), _times), [*lifts, Line(random, "reference", [(0, 1), (1, 1)])]
        ),
        "calibration": Chart(risks, risks, [*deciles, Line(exact, "reference", [(0, 0), (risks.end,) * 2])]),
    }


def history_charts(data: ReportData, t: Formatter) -> dict[str, Chart]:
    months = data.history[-MONTHS_CHARTED:]
    if data.snapshot.month is None:
        return {}

    def line(key: str, style: str, value: Callable[[Month], float | None]) -> Line:
        points = [(place + 0.5, value(month)) for place, month in enumerate(months)]
        return Line(t(key), style, points, has_dots=True)

    churn = [
        line("eligible_left", "first", lambda month: month.actual_churn_rate if month.scoring else None)
        if data.scoring and data.scoring.condition
        else line("share_left", "first", lambda month: month.churn_rate),
        line("forecast", "second", lambda month: month.forecast),
    ]
    effects = [
        line("targets_left", "first", lambda month: month.effect.target_churn if month.effect else None),
        line("control_left", "second", lambda month: month.effect.control_churn if month.effect else None),
    ]
    lifts = [line("top_decile_lift", "first", _realised_lift)]
    x_axis = label_axis([month.name for month in months])
    charts = {"churn": (churn, _percent), "lifts": (lifts, _times), "effects": (effects, _percent)}
    return {
        name: LowChart(x_axis, number_axis(highest(lines), tick_label), lines)
        for name, (lines, tick_label) in charts.items()
        if sum(y is not None for _, y in lines[0].points) > 1  # A single point shows no trend.
    }


def _realised_lift(month: Month) -> float | None:
    return month.realised.evaluation.metrics["top_decile_lift"] if month.realised else None


def _percent(share: float) -> str:
    return f"{100 * share:g}%"


def _times(ratio: float) -> str:
    return f"{ratio:g}×"

"""The charts of the page of all months: which lines each one shows."""

from collections.abc import Callable, Mapping, Sequence

from c45core.campaign.returns import Estimate, Returns
from c45core.report.charts import Axis, Chart, Line, highest, label_axis, number_axis, signed_axis
from c45core.report.formatting import Formatter
from c45core.report.history import Month

MONTHS_CHARTED = 24


def month_charts(history: Sequence[Month], returns: Returns | None, t: Formatter) -> dict[str, Chart]:
    """Return the charts that have something to show. Each has its heading under `pages_chart_<name>`."""
    months = [month for month in history if month.is_dated][-MONTHS_CHARTED:]
    if len(months) < 2:
        return {}
    x_axis = label_axis([month.name for month in months])

    def line(key: str, style: str, value: Callable[[Month], float | None]) -> Line:
        points = [(place + 0.5, value(month)) for place, month in enumerate(months)]
        return Line(t(key), style, points, has_dots=True)

    # A forecast is about the eligible alone, and their churn cannot share a line with everybody's.
    is_of_eligible = any(month.scoring and month.scoring.condition for month in months)

    def left(month: Month) -> float | None:
        has_condition = bool(month.scoring and month.scoring.condition)
        return month.actual_churn_rate if has_condition == is_of_eligible else None

    rates = {
        "churn": [
            line("pages_line_eligible_left" if is_of_eligible else "pages_line_left", "first", left),
            line("pages_line_forecast", "second", lambda month: month.forecast),
        ],
        "effect": [
            line(
                "pages_line_targets",
                "first",
                lambda month: month.effect.target_churn if month.effect else None,
            ),
            line(
                "pages_control", "second", lambda month: month.effect.control_churn if month.effect else None
            ),
        ],
    }
    charts = {
        name: Chart(x_axis, number_axis(highest(lines), lambda share: f"{100 * share:g}%"), lines)
        for name, lines in rates.items()
        if highest(lines)
    }
    results = returns.months if returns else {}
    nets = {name: result.net for name, result in results.items() if result.net}
    # Without values and costs, the return is counted in subscribers.
    name, estimates = ("net", nets) if nets else ("kept", {name: each.kept for name, each in results.items()})
    if places := {
        at + 0.5: estimates[month.name] for at, month in enumerate(months) if month.name in estimates
    }:
        charts[name] = estimates_chart(x_axis, places, t(f"pages_{name}"), t)
    return charts


def estimates_chart(x_axis: Axis, estimates: Mapping[float, Estimate], label: str, t: Formatter) -> Chart:
    """Chart estimates that may be negative, each with its interval as a vertical line."""
    ends = [(x, y) for x, estimate in estimates.items() for y in (estimate.low, estimate.high, None)]
    values = [(x, estimate.value) for x, estimate in estimates.items()]
    lines = [Line(label, "first", values, has_dots=True), Line(t("pages_line_interval"), "interval", ends)]
    lowest = min(estimate.low for estimate in estimates.values())
    return Chart(x_axis, signed_axis(lowest, highest(lines), t.short_number), lines)

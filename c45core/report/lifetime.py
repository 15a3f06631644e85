"""The report's section on the long run: retention by cohort, revenue movements and the forecast."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate

from c45core.engine.database import Database
from c45core.lifetime.cohorts import Cohort, Cohorts, find_cohorts
from c45core.lifetime.history import History, NotEnoughDataError
from c45core.lifetime.record import Forecast, Range, list_forecasts
from c45core.lifetime.revenue import MOVEMENTS, Revenue, revenue_movements
from c45core.lifetime.sentences import (
    checked_sentence,
    forecast_sentences,
    in_currency,
    retention_sentences,
    revenue_sentences,
    tested_sentence,
)
from c45core.outcomes.settings import Period
from c45core.reading.names import find_name
from c45core.report.charts import Band, Bars, Chart, Line, label_axis, number_axis, signed_axis
from c45core.report.formatting import Formatter
from c45core.warehouse.contract import MIN_SHARING, Contract
from c45core.warehouse.named_columns import ValueColumn
from c45core.wording import Message

# Following more rows than this would slow every monthly run, so it is done only beside a forecast.
MAX_ROWS_UNASKED = 2_000_000
MONTHS_SHOWN, AGES_SHOWN = 12, 36
COHORT_STYLES = ("sixth", "fifth", "fourth", "third", "second")
LOSSES = ("contraction", "churn")


@dataclass(frozen=True)
class LongRun:
    cohorts: Cohorts | None = None
    revenue: Revenue | None = None
    forecast: Forecast | None = None
    earlier_forecasts: list[Forecast] = field(default_factory=list)  # of which some months have passed
    is_too_large: bool = False


@dataclass(frozen=True)
class Figure:
    chart: Chart
    title: str
    note: str
    x_label: str = ""


@dataclass(frozen=True)
class Part:
    text: str
    figures: list[Figure]
    notes: str


def load_long_run(
    db: Database, month: str, contract: Contract, value: ValueColumn | None, period: Period
) -> LongRun:
    """Return whatever the months up to this one can show."""
    if not db.can.use("analyses"):
        return LongRun()
    try:
        history = History.read(db, period)
    except NotEnoughDataError:
        return LongRun()
    if month not in (snapshot.name for snapshot in history.snapshots.values()):
        return LongRun()
    history, forecasts = history.as_of(month), list_forecasts(db)
    earlier = [forecast for forecast in forecasts.values() if forecast.month < month and forecast.checked]
    found = LongRun(forecast=forecasts.get(month), earlier_forecasts=earlier)
    if len(history.snapshots) < 2:
        return found
    if history.rows > MAX_ROWS_UNASKED and not found.forecast:
        return replace(found, is_too_large=True)
    with suppress(NotEnoughDataError):
        found = replace(found, cohorts=find_cohorts(db, history, contract, at_most=len(COHORT_STYLES)))
    if value and find_name(value.name, history.newest.columns):
        with suppress(NotEnoughDataError):
            found = replace(found, revenue=revenue_movements(db, history, contract, value, MONTHS_SHOWN))
    return found


def describe_long_run(data: LongRun, t: Formatter) -> dict[str, Part]:
    """Return the parts that have something to show. Each key is the end of a `long_run_` sentence."""
    parts = {}

    def add(name: str, text: Sequence[Message], figures: list[Figure], notes: Sequence[Message] = ()) -> None:
        parts[name] = Part(_worded(text, t), figures, _worded(notes, t))

    checked = [checked_sentence(data.earlier_forecasts, t.month)] if data.earlier_forecasts else []
    if forecast := data.forecast:
        text = [*forecast_sentences(forecast, MONTHS_SHOWN, t.money, t.month), *checked]
        notes = [*map(tested_sentence, forecast.held_out[-1:]), *forecast.notes]
        add("forecast", text, _forecast_figures(forecast, t), notes)
    elif checked:
        add("forecast", checked, [])
    if (cohorts := data.cohorts) and len(_reliable(cohorts.everybody)) > 2:
        add("retention", retention_sentences(cohorts.everybody), [_cohort_figure(cohorts, t)], cohorts.notes)
    if (revenue := data.revenue) and revenue.months[-1].subscribers >= MIN_SHARING:
        add(
            "revenue",
            revenue_sentences(revenue, t.money, t.month),
            [_revenue_figure(revenue, t)],
            revenue.notes,
        )
    if data.is_too_large:
        add("retention", [Message("long_run_too_large")], [])
    return parts


def _worded(messages: Sequence[Message], t: Formatter) -> str:
    return t.join(message.worded(t.language) for message in messages)


def _reliable(cohort: Cohort) -> list[tuple[float, float | None]]:
    """A curve is drawn for as long as enough subscribers are left to say nothing about any one of them."""
    points = [point for point in cohort.curve if point.months <= AGES_SHOWN]
    last = max((point.months for point in points if point.at_risk >= MIN_SHARING), default=-1)
    return [(point.months, point.retention) for point in points if point.months <= last]


def _cohort_figure(cohorts: Cohorts, t: Formatter) -> Figure:
    shown = [cohort for cohort in cohorts.cohorts if len(_reliable(cohort)) > 1]
    lines = [
        Line(cohort.name, style, _reliable(cohort))
        for cohort, style in zip(shown[::-1], COHORT_STYLES[::-1], strict=False)
    ]
    everybody = Line(t("cohorts_everybody"), "reference", _reliable(cohorts.everybody))
    longest = max(line.points[-1][0] for line in (*lines, everybody))
    ages = number_axis(max(longest, 5), "{:g}".format)
    chart = Chart(ages, number_axis(1, "{:.0%}".format), [*lines[::-1], everybody])
    return Figure(chart, t("chart_cohorts"), t("chart_cohorts_note"), t("chart_cohorts_axis"))


def _revenue_figure(revenue: Revenue, t: Formatter) -> Figure:
    months = [month for month in revenue.months if month.subscribers >= MIN_SHARING]
    spans: dict[str, list[tuple[float, float, float]]] = {name: [] for name in MOVEMENTS}
    for place, month in enumerate(months):
        gains = [name for name in MOVEMENTS if name not in LOSSES]
        for names, sign in ((gains, 1), (LOSSES[::-1], -1)):
            edges = [0, *accumulate(sign * vars(month)[name] for name in names)]
            for name, start, end in zip(names, edges, edges[1:], strict=False):
                spans[name].append((place + 0.5, start, end))
    bars = [
        Bars(t(f"movement_{name}"), name, each)
        for name, each in spans.items()
        if any(a != b for _, a, b in each)
    ]
    ends = [end for each in spans.values() for _, _, end in each]
    net = [(place + 0.5, month.end - month.start) for place, month in enumerate(months)]
    x, y = label_axis([month.month for month in months]), signed_axis(min(ends), max(ends), t.short_number)
    chart = Chart(x, y, [Line(t("chart_net_change"), "ink", net, has_dots=True)], bars=bars)
    return Figure(
        chart, in_currency(t("chart_movements"), t.currency).worded(t.language), t("chart_movements_note")
    )


def _forecast_figures(forecast: Forecast, t: Formatter) -> list[Figure]:
    months = forecast.months[:MONTHS_SHOWN]
    x = label_axis([forecast.month, *(month.month for month in months)])

    def chart(today: float, estimates: Sequence[Range]) -> Chart:
        ranges = [*enumerate([Range(today, today, today), *estimates])]
        points, last = [(place + 0.5, each.expected) for place, each in ranges], forecast.supported_months
        lines = [Line(t("chart_expected"), "first", points[: last + 1])]
        if last < len(months):
            lines.append(Line(t("forecast_mark_extrapolated"), "first dashed", points[last:]))
        outline = [(place + 0.5, each.high) for place, each in ranges]
        outline += [(place + 0.5, each.low) for place, each in ranges[::-1]]
        return Chart(x, number_axis(today, t.short_number), lines, Band(t("header_range"), outline))

    counts = chart(forecast.subscribers, [month.subscribers for month in months])
    figures = [Figure(counts, t("chart_forecast"), t("chart_forecast_note"))]
    if forecast.revenue:
        money = chart(forecast.revenue, [month.revenue for month in months if month.revenue])
        title = in_currency(t("chart_forecast_revenue"), t.currency).worded(t.language)
        figures.append(Figure(money, title, t("chart_forecast_revenue_note")))
    return figures

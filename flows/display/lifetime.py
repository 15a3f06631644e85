"""Cohorts, revenue movements and the forecast, in words and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from c45core.lifetime.cohorts import Cohort, Cohorts, Retention
from c45core.lifetime.record import Forecast, HorizonMetrics, Range, forecast_records
from c45core.lifetime.revenue import MOVEMENTS, Revenue
from c45core.lifetime.sentences import (
    Money,
    checked_sentence,
    forecast_sentences,
    in_currency,
    retention_sentences,
    revenue_sentences,
    tested_sentence,
)
from c45core.report.formatting import Formatter
from c45core.wording import Message, tr, user_language
from flows.display.summary import Summary, Table, headers, paragraph

MAX_ROWS = 24
SHOWN_AGES = (1, 3, 6, 12, 24)


def cohorts_summary(cohorts: Cohorts) -> Summary:
    everybody = cohorts.everybody
    ages = [age for age in SHOWN_AGES if everybody.after(age)]
    rows = [
        [
            cohort.name,
            f"{cohort.subscribers:,}",
            *(_retention(cohort.after(age)) for age in ages),
            "" if cohort.median_months is None else str(cohort.median_months),
        ]
        for cohort in (*cohorts.cohorts, everybody)
    ]
    names = [cohorts.by or tr("header_joined"), tr("header_subscribers")]
    names += [*(tr("lifetime_n_months", count=age) for age in ages), tr("header_median_months")]
    data = _cohort_record(everybody) | {"by": cohorts.by, "cohorts": [*map(_cohort_record, cohorts.cohorts)]}
    del data["cohort"]
    return Summary(
        [("retention", _worded(retention_sentences(everybody)))],
        [Table(tr("cohorts_title"), names, rows, (0,))],
        [*cohorts.notes],
        data=data,
    )


def revenue_summary(revenue: Revenue, currency: str | None) -> Summary:
    amounts = ("start", *MOVEMENTS, "end")
    rows = [
        [
            month.month,
            *(f"{vars(month)[name]:,.0f}" for name in amounts),
            *(
                "" if share is None else f"{share:.1%}"
                for share in (month.gross_retention, month.net_retention)
            ),
        ]
        for month in revenue.months
    ]
    title = in_currency(tr("revenue_title"), currency).worded()
    names = [
        tr("header_month"),
        *(tr(f"movement_{name}") for name in amounts),
        *headers("gross", "net_retention"),
    ]
    facts = [("revenue", _worded(revenue_sentences(revenue, _money(currency))))]
    return Summary(facts, [Table(title, names, rows, (0,))], [*revenue.notes])


def forecast_summary(forecast: Forecast, months: int, currency: str | None) -> Summary:
    facts = [("forecast", _worded(forecast_sentences(forecast, months, _money(currency))))]
    if forecast.held_out:
        facts.append(("forecast_test", tested_sentence(forecast.held_out[-1]).worded()))
    names = [*headers("month", "subscribers", "range")]
    names += [in_currency(tr("forecast_revenue_header"), currency).worded(), tr("header_range")]
    names = names[: 3 if forecast.revenue is None else 5]
    marks = {True: tr("forecast_mark_extrapolated"), False: ""}
    rows = [
        [
            month.month,
            *_spread(month.subscribers),
            *_spread(month.revenue),
            marks[ahead > forecast.supported_months],
        ]
        for ahead, month in enumerate(forecast.months[:months], 1)
    ]
    table = Table(tr("forecast_title"), [*names, ""], rows, (0, len(names)))
    record = {name: value for name, value in vars(forecast).items() if name not in ("notes", "fingerprint")}
    record |= {"months": forecast_records(forecast, months), "held_out": _metric_records(forecast.held_out)}
    del record["realised"]
    return Summary(facts, [table], [*forecast.notes], data={"forecast": record})


def checked_summary(forecasts: Sequence[Forecast]) -> Summary:
    """Word the forecast that has been followed for longest, up to a year."""
    if not forecasts:
        return Summary()
    records = [
        {
            "month": forecast.month,
            "months": forecast_records(forecast, len(forecast.checked)),
            "metrics": _metric_records(forecast.realised),
        }
        for forecast in forecasts
    ]
    facts = [("forecast_result", checked_sentence(forecasts).worded())]
    return Summary(facts, data={"past_forecasts": records})


def _money(currency: str | None) -> Money:
    return Formatter(user_language.get(), currency=currency).money


def _worded(sentences: Sequence[Message]) -> str:
    return paragraph(*(sentence.worded() for sentence in sentences))


def _retention(point: Retention | None) -> str:
    if point is None:
        return ""
    interval = f" ({100 * point.low:.0f}–{100 * point.high:.0f})" if point.low < point.high else ""
    return f"{point.retention:.0%}{interval}"


def _spread(estimate: Range | None) -> list[str]:
    if estimate is None:
        return []
    return [f"{estimate.expected:,.0f}", f"{estimate.low:,.0f} – {estimate.high:,.0f}"]


def _cohort_record(cohort: Cohort) -> dict[str, Any]:
    record = {"cohort": cohort.name, "subscribers": cohort.subscribers, "median_months": cohort.median_months}
    return record | {"retention": [*map(asdict, cohort.curve)]}


def _metric_records(metrics: Sequence[HorizonMetrics]) -> list[dict[str, Any]]:
    return [*map(asdict, metrics)]

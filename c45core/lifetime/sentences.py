"""The main findings as sentences, which the terminal and the report share."""

from collections.abc import Callable, Sequence

from c45core.lifetime.cohorts import Cohort
from c45core.lifetime.record import HORIZONS, Forecast, HorizonMetrics
from c45core.lifetime.revenue import Revenue
from c45core.wording import Message

# How a sum of money is written, and a month. The terminal leaves a month as it is.
Money = Callable[[float], str]
Month = Callable[[str], str]


def in_currency(title: str, currency: str | None) -> Message:
    return (
        Message("in_currency", {"title": title, "currency": currency})
        if currency
        else Message("text", {"text": title})
    )


def retention_sentences(everybody: Cohort) -> list[Message]:
    if not (points := [point for point in everybody.curve if 0 < point.months <= max(HORIZONS)]):
        return [Message("retention_unknown")]
    if everybody.median_months is None:
        median = Message("retention_no_median", {"months": everybody.curve[-1].months})
    else:
        median = Message("retention_median", {"months": everybody.median_months})
    return [median, Message("retention_after", vars(points[-1]))]


def revenue_sentences(revenue: Revenue, money: Money, month: Month = str) -> list[Message]:
    newest = revenue.months[-1]
    totals = {
        "month": month(newest.month),
        "end": money(newest.end),
        "start": money(newest.start),
    }
    if newest.net_retention is None:
        return [Message("revenue_now", totals), Message("revenue_no_retention")]
    shares = {"gross": newest.gross_retention, "net": newest.net_retention}
    return [Message("revenue_now", totals), Message("revenue_retention", shares)]


def forecast_sentences(forecast: Forecast, months: int, money: Money, month: Month = str) -> list[Message]:
    last = forecast.months[months - 1]
    about = {"count": forecast.subscribers, "month": month(forecast.month), "later": month(last.month)}
    sentences = [Message("forecast_subscribers", about | vars(last.subscribers))]
    if last.revenue and forecast.revenue is not None and forecast.lifetime_value is not None:
        amounts = vars(last.revenue) | {"today": forecast.revenue, "total": forecast.lifetime_value}
        values = {name: money(amount) for name, amount in amounts.items()}
        period = {"months": forecast.lifetime_months, "rate": forecast.discount_rate}
        sentences += [Message("forecast_revenue", values), Message("forecast_value", values | period)]
    return sentences


def tested_sentence(metrics: HorizonMetrics) -> Message:
    shares = {
        "expected": metrics.expected_stayers / metrics.subscribers,
        "actual": metrics.stayers / metrics.subscribers,
    }
    return Message("forecast_tested", {"months": metrics.months, "auc": metrics.auc or 0.5, **shares})


def checked_sentence(forecasts: Sequence[Forecast], month: Month = str) -> Message:
    """Describe the newest forecast that has been followed for a year, or else the oldest."""
    year = max(HORIZONS)
    forecast = max(reversed(forecasts), key=lambda each: min(len(each.checked), year))
    last = forecast.checked[:year][-1]
    actual = last.actual_subscribers or 0
    values = {
        "month": month(forecast.month),
        "later": month(last.month),
        "actual": actual,
        **vars(last.subscribers),
    }
    return Message("forecast_held" if last.subscribers.holds(actual) else "forecast_missed", values)

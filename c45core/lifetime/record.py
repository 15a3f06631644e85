"""A month's stored forecast. It holds totals and metrics; each subscriber's figures are in `lifetimes`."""

import json
from dataclasses import asdict, dataclass

from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.records import parsed
from c45core.wording import Message

HORIZONS = (3, 6, 12)


@dataclass(frozen=True)
class Range:
    expected: float
    low: float
    high: float

    def holds(self, actual: float) -> bool:
        return self.low <= actual <= self.high


@dataclass(frozen=True)
class ForecastMonth:
    month: str
    subscribers: Range
    revenue: Range | None  # of that one month, at today's prices
    actual_subscribers: int | None = None  # once it is known


@dataclass(frozen=True)
class HorizonMetrics:
    """How well the chance of staying this many months was predicted."""

    months: int
    subscribers: int
    expected_stayers: float
    stayers: int
    brier: float
    auc: float | None


@dataclass(frozen=True)
class Forecast:
    month: str
    fingerprint: str  # of the data and the settings
    subscribers: int
    value_column: str | None
    revenue: float | None  # monthly, of those subscribers
    expected_months: float  # their mean
    lifetime_value: float | None  # their total
    lifetime_months: int
    discount_rate: float
    supported_months: int  # Later months are extrapolated.
    version: str | None  # the model version whose scores give the first month
    parameters: dict[str, int | float | str]
    months: tuple[ForecastMonth, ...]
    held_out: tuple[HorizonMetrics, ...]
    notes: tuple[Message, ...]
    realised: tuple[HorizonMetrics, ...] = ()

    @property
    def checked(self) -> list[ForecastMonth]:
        """The months whose actual subscribers are known."""
        return [month for month in self.months if month.actual_subscribers is not None]


def list_forecasts(db: Database) -> dict[str, Forecast]:
    records = db.local.records("lifetime_forecasts", order="month")
    return {row["month"]: parsed(Forecast, json.loads(row["summary"])) for row in records}


def save_forecast(db: Database, forecast: Forecast) -> None:
    summary = json.dumps(asdict(forecast))
    db.local.store_records("lifetime_forecasts", {"month": forecast.month}, [{"summary": summary}])


def lifetimes_select(month: str) -> str:
    """Return the query for the file of each subscriber's lifetime, most valuable first."""
    return render("lifetime/forecast.file", month=month, horizons=HORIZONS)


def forecast_records(forecast: Forecast, months: int | None = None) -> list[dict[str, object]]:
    """Return a flat row for each coming month."""

    def spread(name: str, estimate: Range | None) -> dict[str, float | None]:
        numbers = (estimate.expected, estimate.low, estimate.high) if estimate else (None,) * 3
        return dict(zip((name, f"{name}_low", f"{name}_high"), numbers, strict=True))

    return [
        {
            "month": month.month,
            **spread("subscribers", month.subscribers),
            **spread("revenue", month.revenue),
            "is_extrapolated": ahead > forecast.supported_months,
            "actual_subscribers": month.actual_subscribers,
        }
        for ahead, month in enumerate(forecast.months[:months], 1)
    ]

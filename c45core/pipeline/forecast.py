"""`churn forecast`: how long a month's subscribers will stay, and what they are worth."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from c45core.atomic import atomic_path
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.lifetime.history import History, NotEnoughDataError, require_history
from c45core.lifetime.metrics import check_forecasts
from c45core.lifetime.record import lifetimes_select, list_forecasts
from c45core.lifetime.settings import MAX_MONTHS, LifetimeSettings
from c45core.models.document import ChurnModel, load_model
from c45core.outcomes.months import is_known
from c45core.outcomes.settings import Period
from c45core.pipeline.context import Request, RunContext
from c45core.pipeline.outcomes import OutcomeUpdate
from c45core.pipeline.registry import read_model, require_champion
from c45core.pipeline.score import CheckedForecasts, MadeForecast, Report, ScoredMonth, choose_folder
from c45core.pipeline.validation import require_writable_output
from c45core.scores.score_snapshot import score_snapshot
from c45core.scores.scorings import Scoring, latest_scoring, scorings_by_month
from c45core.scores.writers import write_table
from c45core.warehouse.snapshots import snapshot_named
from c45core.wording import Message, tr

SHOWN_MONTHS = 12


@dataclass(frozen=True)
class ForecastRequest(Request):
    needs = "analyses"

    months: int = SHOWN_MONTHS
    out: str | None = None
    month: str | None = None

    def validate(self, context: RunContext) -> None:
        if not 1 <= self.months <= MAX_MONTHS:
            raise InputError("forecast_months_invalid", most=MAX_MONTHS)
        require_writable_output(self.out)
        context.workspace.require_data()
        with context.open() as db:
            require_history(_history_as_of(context, db, self.month))
        require_champion(context.tracker.registry)


class ForecastResult(NamedTuple):
    outcomes: OutcomeUpdate
    made: MadeForecast
    checked: CheckedForecasts
    report: Report | None


def forecast_lifetimes(context: RunContext, request: ForecastRequest) -> MadeForecast:
    from c45core.lifetime.forecast import ForecastPlan, make_forecast  # imports LightGBM

    settings = context.settings
    with context.open() as db:
        history = _history_as_of(context, db, request.month)
        require_history(history)
        month = history.newest.name
        context.progress(tr("progress_forecast", month=month))
        model, scoring = _scores_in_time(context, db, month)
        value, lifetime = (
            settings.campaign.revenue_value(settings.data),
            settings.lifetime or LifetimeSettings(),
        )
        plan = ForecastPlan(history, model, scoring, settings.data, value, lifetime, request.months)
        forecast = make_forecast(db, plan)
        stored = context.workspace.out(month) / f"lifetimes.{settings.scores_format}"
        requested = Path(request.out).resolve() if request.out else stored
        for path in {requested.suffix: requested, stored.suffix: stored}.values():
            write_table(db, path, lifetimes_select(month), settings.data.id)
    if requested != stored and requested.suffix == stored.suffix:
        with atomic_path(requested) as partial:
            shutil.copyfile(stored, partial)
    context.tracker.connect().log_forecast(forecast)
    return MadeForecast(forecast, request.months, requested, settings.data.currency, settings.wants_lifetimes)


def forecast_if_possible(context: RunContext, scored: ScoredMonth) -> MadeForecast | Message | None:
    """In a monthly run, a history that is still too short only earns a note."""
    if scored.scoring.is_retrospective:
        return None
    try:
        return forecast_lifetimes(context, ForecastRequest(month=scored.month))
    except NotEnoughDataError as error:
        return Message(error.message.key, error.message.values)


def has_forecasts(context: RunContext) -> bool:
    with context.open() as db:
        return bool(list_forecasts(db))


def check_earlier_forecasts(context: RunContext) -> CheckedForecasts:
    with context.open() as db:
        changed = check_forecasts(db, History.read(db, Period.of(context.settings.outcomes)))
        checked = [forecast for forecast in list_forecasts(db).values() if forecast.checked]
    for forecast in changed:
        context.tracker.connect().log_forecast(forecast)
    return CheckedForecasts(checked)


def report_to_renew(context: RunContext, month: str) -> ScoredMonth | None:
    """Return the month's scores if it has a report that is still current, which can show the forecast."""
    folder = context.workspace.out(month)
    if not (folder / "report.html").exists() or choose_folder(context, month) != folder:
        return None
    with context.open() as db:
        if (scoring := latest_scoring(db, month)) is None or scoring.is_stale:
            return None
        horizon = load_model(db, scoring.version).horizon
    return ScoredMonth(scoring, Period.of(context.settings.outcomes).with_horizon(horizon))


def _history_as_of(context: RunContext, db: Database, month: str | None) -> History:
    history = History.read(db, Period.of(context.settings.outcomes))
    snapshot = snapshot_named(db, month) if month else history.newest
    if snapshot not in history.snapshots.values():
        raise NotEnoughDataError("history_no_ids" if snapshot.month else "history_undated")
    return history.as_of(snapshot.name)


def _scores_in_time(context: RunContext, db: Database, month: str) -> tuple[ChurnModel, Scoring | None]:
    """Return the model whose attributes are used, and its scores unless it has seen what came next."""
    registry, scoring = context.tracker.registry, scorings_by_month(db).get(month)
    if scoring and not scoring.is_stale:
        model = load_model(db, scoring.version)
    else:
        model, scoring = read_model(registry, db, version := require_champion(registry)), None
        if not is_known(db, month):
            scoring = score_snapshot(db, model, version, month, context.settings.data)
    has_seen_later = any((source.month or "") >= month for source in model.training.sources)
    is_same_period = model.horizon in (None, context.settings.outcomes.horizon)
    return model, scoring if is_same_period and not has_seen_later else None

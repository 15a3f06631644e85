"""Forecasting a month's subscribers: each one's chance of staying and value, and the totals by month."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import reduce
from operator import add

import numpy as np
import pyarrow as pa

from c45core.attributes.derived import read_fingerprints, sources_of
from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.lifetime.history import History, NotEnoughDataError, month_name
from c45core.lifetime.ranges import Sums, forecast_ranges
from c45core.lifetime.record import HORIZONS, Forecast, ForecastMonth, list_forecasts, save_forecast
from c45core.lifetime.revenue import month_ends
from c45core.lifetime.settings import LifetimeSettings
from c45core.lifetime.training import LifetimeModel, train_lifetime_model
from c45core.models.document import ChurnModel
from c45core.models.features import by_name, encode
from c45core.progress import stage
from c45core.records import digest
from c45core.scores.scorings import Scoring
from c45core.warehouse.contract import Contract
from c45core.warehouse.named_columns import ValueColumn
from c45core.wording import Message

BATCH_ROWS = 16_384


@dataclass(frozen=True)
class ForecastPlan:
    history: History  # as of the month to forecast from
    champion: ChurnModel  # Its attributes have been screened for leaks and personal values.
    scoring: Scoring | None  # Its probabilities give the first month, if it was made before the outcomes.
    contract: Contract
    value: ValueColumn | None
    settings: LifetimeSettings
    min_months: int

    @property
    def month(self) -> str:
        return self.history.newest.name

    @property
    def months(self) -> int:
        return max(self.settings.months, self.min_months, *HORIZONS)

    def fingerprint(self, db: Database) -> str:
        history, inputs = self.history, self.champion.training_inputs
        months = [history.snapshots[month] for month in history.training_months]
        return digest(
            [(each.fingerprint, history.outcomes[each.name].fingerprint) for each in months],
            [
                history.newest.fingerprint,
                read_fingerprints(db, self.month, sources_of(inputs.derived.values())),
            ],
            [self.champion.training.fingerprint, self.scoring and self.scoring.scoring_id],
            [self.value and self.value.name, self.settings.model_dump()],
        )


def make_forecast(db: Database, plan: ForecastPlan) -> Forecast:
    """Return the month's forecast, which is made and stored unless the same one is stored already."""
    history, inputs = plan.history, plan.champion.training_inputs
    inputs.require(history.newest)
    stored, fingerprint = list_forecasts(db).get(plan.month), plan.fingerprint(db)
    if stored and stored.fingerprint == fingerprint and len(stored.months) >= plan.months:
        return stored
    with stage(0.5):
        model = train_lifetime_model(db, history, inputs, plan.champion.training.split_groups)
    now, predictor, key = max(history.snapshots), _Predictor(model, plan), {"month": plan.month}
    with (
        month_ends(db, history, plan.contract, plan.value) if plan.value else nullcontext() as ends,
        inputs.create_view(db, [history.newest]) as subscribers,
        stage(0.4, units=history.newest.rows),
    ):
        revenue = ends.select(now) if ends and now in ends.months else None
        context = {"subscribers": subscribers, "columns": inputs.attributes, "revenue": revenue}
        scoring_id = plan.scoring and plan.scoring.scoring_id
        select = render("lifetime/forecast.to_predict", scoring_id=scoring_id, **context, **key)
        predicted = db.map_batches(select, predictor.predict, BATCH_ROWS)
    with predicted, db.local.transaction():
        if not predictor.counts:
            raise NotEnoughDataError("forecast_nobody", month=plan.month)
        db.store("lifetimes", key, "lifetime/forecast.stored", predicted=predicted, **key)
        totals = db.row("lifetime/forecast.totals", **key)
        counts, money = reduce(add, predictor.counts), reduce(add, predictor.money)
        ranges = (forecast_ranges(sums, model.past, model.supported_months) for sums in (counts, money))
        forecast = Forecast(
            month=plan.month,
            fingerprint=fingerprint,
            subscribers=round(counts.today),
            value_column=plan.value.name if plan.value and revenue else None,
            revenue=round(money.today, 2) if revenue else None,
            expected_months=round(totals["expected_months"], 4),
            lifetime_value=round(totals["lifetime_value"], 2) if revenue else None,
            lifetime_months=plan.settings.months,
            discount_rate=plan.settings.discount_rate,
            supported_months=model.supported_months,
            version=plan.scoring.version if plan.scoring else None,
            parameters=model.parameters,
            months=tuple(
                ForecastMonth(month_name(now + ahead), count, value if revenue else None)
                for ahead, (count, value) in enumerate(zip(*ranges, strict=True), 1)
            ),
            held_out=model.held_out,
            notes=(*_cautions(model, plan), *history.gaps(), *(ends.notes if ends else ())),
        )
        save_forecast(db, forecast)
    return forecast


def _cautions(model: LifetimeModel, plan: ForecastPlan) -> Iterator[Message]:
    if model.supported_months < plan.months:
        yield Message("forecast_extrapolated", {"months": model.supported_months})
    if not model.held_out:
        yield Message("forecast_untested")
    if plan.value is None:
        is_table = plan.history.newest.is_from_subscriptions
        yield Message("forecast_no_price" if is_table else "forecast_no_value")


@dataclass
class _Predictor:
    """Turns batches of subscribers into their lifetimes, and collects each batch's sums."""

    model: LifetimeModel
    plan: ForecastPlan
    counts: list[Sums] = field(default_factory=list)
    money: list[Sums] = field(default_factory=list)

    def predict(self, batch: pa.Table) -> pa.Table:
        plan, wait = self.plan, self.plan.history.months_to_wait
        matrix = encode(self.model.features, by_name(batch, plan.champion.training_inputs.attributes))
        hazards = self.model.hazard.hazards(matrix, max(plan.history.snapshots), max(plan.months, wait))
        self._agree_with_scores(hazards, batch["risk"].to_numpy())
        staying, value = np.cumprod(1 - hazards, axis=1)[:, : plan.months], batch["value"].to_numpy()
        if batch.num_rows:
            self.counts.append(Sums.of(staying, np.ones(batch.num_rows)))
            self.money.append(Sums.of(staying, np.nan_to_num(value)))
        counted = plan.settings.months
        discount = (1 + plan.settings.discount_rate) ** (-np.arange(1, counted + 1) / 12)
        # A call can only save someone who would have left within the horizon, so that risk is not counted.
        hazards[:, :wait] = 0
        if_kept = (np.cumprod(1 - hazards[:, :counted], axis=1) * discount)[:, min(wait, counted) - 1 :]
        numbers = {
            **{f"p_stay_{months}": staying[:, months - 1] for months in HORIZONS},
            "expected_months": staying[:, :counted].sum(axis=1),
            "lifetime_value": value * (staying[:, :counted] * discount).sum(axis=1),
            "months_if_kept": if_kept.sum(axis=1),
        }
        columns = {name: pa.array(each.round(4), from_pandas=True) for name, each in numbers.items()}
        return pa.table({"subscriber_id": batch["id"], **columns})

    def _agree_with_scores(self, hazards: np.ndarray, risk: np.ndarray) -> None:
        """Scale the hazards of the months that the scores cover, so that together they give the same risk."""
        period = self.plan.history.period
        covered, is_scored = slice(period.gap, period.gap + period.horizon), ~np.isnan(risk)
        logs = np.log1p(-hazards[is_scored, covered])
        shares = logs / logs.sum(axis=1, keepdims=True)
        hazards[is_scored, covered] = 1 - (1 - risk[is_scored, None]) ** shares

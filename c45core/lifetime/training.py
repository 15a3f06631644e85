"""Training and testing the lifetime model, on what was known at a month's end."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.lifetime.ageing import Ageing, with_subscription_clocks
from c45core.lifetime.clocks import Clock, find_clocks
from c45core.lifetime.follow_ups import SAMPLE_ROWS, FollowUps, sample_follow_ups
from c45core.lifetime.hazard import HazardModel, fit_hazard
from c45core.lifetime.history import History, month_name
from c45core.lifetime.metrics import horizon_metrics
from c45core.lifetime.ranges import PastMonths
from c45core.lifetime.record import HORIZONS, HorizonMetrics
from c45core.models.features import Feature
from c45core.models.training_set import SplitGroups

# A month ahead is supported, and a horizon is tested, if this many subscribers show it.
MIN_LEAVERS_AHEAD = 10


@dataclass(frozen=True)
class LifetimeModel:
    hazard: HazardModel
    features: tuple[Feature, ...]
    past: PastMonths
    held_out: tuple[HorizonMetrics, ...]
    parameters: dict[str, int | float | str]
    supported_months: int  # the furthest month ahead that the history shows


def train_lifetime_model(
    db: Database, history: History, inputs: Inputs, groups: SplitGroups | None
) -> LifetimeModel:
    rows, features = sample_follow_ups(db, history, inputs, groups)
    clocks = find_clocks(db, history, inputs)
    if history.newest.is_from_subscriptions:
        clocks = with_subscription_clocks(clocks, inputs.names)
    return fit_lifetime_model(
        rows, features, clocks, max(history.snapshots), history.newest.rows > SAMPLE_ROWS
    )


def fit_lifetime_model(
    rows: FollowUps, features: tuple[Feature, ...], clocks: Sequence[Clock], now: int, is_large: bool = False
) -> LifetimeModel:
    names = tuple(feature.name for feature in features)
    ageing = Ageing.of(names, clocks, rows)
    categorical = [position for position, feature in enumerate(features) if feature.categories is not None]
    is_tested = rows.fold == "test"
    tested = fit_hazard(rows.only(~is_tested), ageing, categorical, is_large)
    # Unless subscribers are plentiful, the forecast learns from the test set too, after it has been tested.
    model = tested if is_large else fit_hazard(rows, ageing, categorical, is_large)
    parameters: dict[str, int | float | str] = {
        "first_month": month_name(int(rows.month.min())),
        "rows": len(rows.month),
        "leavers": len(rows.departure_months()),
        "trees": model.booster.num_trees(),
        "aged_attributes": ", ".join(clock.name for clock in ageing.clocks),
    }
    held_out = _test(tested, rows.only(is_tested), set(rows.month))
    return LifetimeModel(
        model, features, _past_months(model, rows, now), held_out, parameters, _supported_months(rows)
    )


def _supported_months(rows: FollowUps) -> int:
    ahead = range(rows.followed.max(), 0, -1)
    return next((k for k in ahead if len(rows.departure_months(at_least=k)) >= MIN_LEAVERS_AHEAD), 1)


def _test(model: HazardModel, rows: FollowUps, months: set[int]) -> tuple[HorizonMetrics, ...]:
    """A horizon is tested on the months that are at least that old. Of later ones, only leavers show."""
    staying = np.cumprod(1 - model.hazards(rows.matrix, rows.month, max(HORIZONS)), axis=1)
    metrics = []
    for ahead in (1, *HORIZONS):
        old = [month for month in months if months.issuperset(range(month, month + ahead))]
        is_known = np.isin(rows.month, old) & (rows.has_left | (rows.followed >= ahead))
        stayed = ~(rows.has_left & (rows.followed <= ahead))[is_known]
        if len(set(rows.subscriber[is_known][~stayed])) >= MIN_LEAVERS_AHEAD:
            metrics.append(horizon_metrics(ahead, staying[is_known, ahead - 1], stayed, np.ones(len(stayed))))
    return tuple(metrics)


def _past_months(model: HazardModel, rows: FollowUps, now: int) -> PastMonths:
    months = np.unique(rows.month)
    position = np.searchsorted(months, rows.month)
    mean_risk = np.bincount(position, model.hazards(rows.matrix, rows.month, 1)[:, 0]) / np.bincount(position)
    return PastMonths(
        ago=now - months - 1,
        leavers=np.bincount(position, rows.has_left & (rows.followed == 1)),
        expected=mean_risk * np.bincount(position),
        sampled_leavers=(rows.departure_months()[:, None] == months + 1).sum(axis=0),
        longest_ahead=np.array(
            [rows.followed[rows.month + rows.followed == m + 1].max(initial=1) for m in months]
        ),
    )

"""The lifetime model's training data: a sample of past subscribers, each followed from one month onwards."""

from contextlib import nullcontext
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pyarrow as pa

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.lifetime.history import History
from c45core.models.features import Feature, by_name, encode, fit_features
from c45core.models.training_set import SplitGroups

# Rows of one subscriber repeat one departure, so a few rows each of many subscribers say the most.
SAMPLE_ROWS, ROWS_TO_FOLLOW = 100_000, 1_000_000


@dataclass(frozen=True)
class FollowUps:
    """Each field has one entry for each subscriber and starting month."""

    matrix: np.ndarray  # the attributes at the end of that month
    month: np.ndarray
    followed: np.ndarray  # for this many months
    has_left: np.ndarray  # in the last of them
    subscriber: np.ndarray  # a hash of the id
    fold: np.ndarray

    def only(self, is_chosen: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[is_chosen] for field in fields(self)))

    def departure_months(self, at_least: int = 1) -> np.ndarray:
        """Return the month of each distinct departure that came at least this long after a starting month."""
        leavers = self.only(self.has_left & (self.followed >= at_least))
        months = (leavers.month + leavers.followed).astype(np.uint64)
        return np.unique(np.column_stack([leavers.subscriber, months]), axis=0)[:, 1].astype(int)


def sample_follow_ups(
    db: Database, history: History, inputs: Inputs, groups: SplitGroups | None
) -> tuple[FollowUps, tuple[Feature, ...]]:
    months, columns, parts = history.training_months, inputs.attributes, []
    rows = sum(history.snapshots[month].rows for month in months)
    with db.create_temp_table(
        "lifetime/forecast.follow_ups",
        departures=history.departures_select(months),
        subscriber_share=ROWS_TO_FOLLOW / rows,
        row_share=SAMPLE_ROWS / min(rows, ROWS_TO_FOLLOW),
    ) as everybody:
        for month in months:
            snapshot = history.snapshots[month]
            grouped = groups if groups and groups.applies_to(snapshot) else None
            with (
                db.create_temp_table("lifetime/forecast.of_month", follow_ups=everybody, month=month) as ids,
                inputs.create_view(db, [snapshot], among=ids) as subscribers,
                grouped.create_unit_table(db, [snapshot], inputs.contract)
                if grouped
                else nullcontext() as units,
            ):
                tables = {"follow_ups": ids, "subscribers": subscribers, "units": units}
                parts.append(db.fetch("lifetime/forecast.training_rows", columns=columns, **tables))
    table = pa.concat_tables(parts, promote_options="permissive")
    attributes = by_name(table, columns)
    features = fit_features(attributes, columns)
    others = (table[field.name].to_numpy() for field in fields(FollowUps)[1:])
    return FollowUps(encode(features, attributes), *others), features

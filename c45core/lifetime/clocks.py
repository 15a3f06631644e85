"""Attributes that move with the calendar, such as tenure or the days to renewal, so their future is known."""

from dataclasses import dataclass

import numpy as np

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.lifetime.history import History
from c45core.reading.months import month_end

SAMPLE_ROWS = 5000
# A clock may stand still, as the months left of no contract do, and it may be reset, as at a renewal.
MIN_TICKING, MIN_TICKS_OF_CHANGES = 0.2, 0.8


@dataclass(frozen=True)
class Clock:
    name: str
    direction: int  # 1 if it counts up, and -1 if it counts down
    counts_days: bool  # or else months
    ticking: float = 1  # the share of the subscribers for whom it moved by exactly a month
    on_joining: float | None = None  # its median among newcomers


def find_clocks(db: Database, history: History, inputs: Inputs) -> list[Clock]:
    """Compare the newest two consecutive months. The steadiest clocks come first."""
    months = [number for number in history.snapshots if number - 1 in history.snapshots]
    columns = [column for column in inputs.attributes if column.is_numeric]
    if not (months and columns):
        return []
    earlier, later = history.snapshots[months[-1] - 1], history.snapshots[months[-1]]
    share = SAMPLE_ROWS / later.rows
    with (
        db.create_temp_table("lifetime/history.sampled_ids", snapshot=later, share=share) as sample,
        inputs.only(column.name for column in columns).create_view(db, [earlier, later], sample) as table,
    ):
        names = {"earlier": earlier.name, "later": later.name}
        rows = db.fetch("lifetime/history.two_months", table=table, sample=sample, columns=columns, **names)
    is_new, clocks = rows["is_new"].to_numpy(), []
    for column in columns:
        values = rows[column.source].to_numpy()
        changes = values - rows[f"{column.source}_before"].to_numpy()
        changes, of_newcomers = changes[~np.isnan(changes)], values[is_new & ~np.isnan(values)]
        on_joining = float(np.median(of_newcomers)) if len(of_newcomers) else None
        days = month_end(later.name).day
        for step in (1, -1, days, -days):
            ticks = np.count_nonzero(changes == step)
            if ticks > max(MIN_TICKING * len(changes), MIN_TICKS_OF_CHANGES * np.count_nonzero(changes)):
                direction, ticking = int(np.sign(step)), ticks / len(changes)
                clocks.append(Clock(column.name, direction, abs(step) > 1, float(ticking), on_joining))
    return sorted(clocks, key=lambda clock: -clock.ticking)

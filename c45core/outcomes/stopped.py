"""Finding who has stopped for good, although their silence is still shorter than `silent_months`.

Where everybody pays once a month, one missed month is final. Such subscribers are too late to call, and
would count as leavers again in each month of their silence. Past returns show whether a silence is final.
"""

from dataclasses import dataclass
from typing import Self

from c45core.engine.database import Database, Record
from c45core.engine.queries import render
from c45core.outcomes.activity import Activity, months_to
from c45core.outcomes.sources import LabelContext
from c45core.reading.months import add_months

# The history consists of the silences that began within this many months.
HISTORY_MONTHS = 6
# A silence is final if at most this share came back from it. With none seen among n, the share may still be
# 3 / n (the rule of three), so three are added.
MAX_RETURNED, UNSEEN_RETURNS = 0.05, 3


@dataclass(frozen=True)
class SilenceHistory:
    context: LabelContext
    activity: Activity
    months: list[str]  # consecutive, and all covered by the activity data

    @classmethod
    def of(cls, context: LabelContext, has_outcomes: bool) -> Self | None:
        """Return the history up to when the month's outcomes were due or, without any, up to its end."""
        activity, name, settings = context.activity, context.snapshot.name, context.settings
        if activity is None or settings.horizon == 1 or not context.can_match:
            return None
        last = add_months(name, settings.months_to_wait) if has_outcomes else name
        months = months_to(last, settings.horizon + HISTORY_MONTHS)
        while months and not activity.covers(months):
            months = months[1:]
        return cls(context, activity, months) if len(months) > settings.horizon else None

    @property
    def basis(self) -> list[object]:
        stored = self.context.months
        return [
            self.activity.basis(self.months),
            [(month, stored[month].fingerprint) for month in self.months if month in stored],
        ]

    def final_silence(self, db: Database) -> Record | None:
        """Return the `length` of the shortest final silence, and how many were `silent` and `returned`."""
        stored = self.context.months
        tables = {month: snapshot.table for month, snapshot in stored.items()}
        months = [{"active": self.activity.select([m]), "table": tables.get(m)} for m in self.months]
        unstored = [place for place, month in enumerate(self.months) if month not in stored]
        horizon = self.context.settings.horizon
        for row in db.rows("outcomes/silence.returns", months=months, unstored=unstored, horizon=horizon):
            if row["returned"] + UNSEEN_RETURNS <= MAX_RETURNED * row["silent"]:
                return row
        return None

    def stopped(self, length: int, steps: int) -> str | None:
        """Return a query for who has been silent for `length` months, `steps` months after the snapshot."""
        snapshot = self.context.snapshot
        months = months_to(add_months(snapshot.name, steps), length)
        if not self.activity.covers(months) or self.activity.falsely_silent(months) >= 1:
            return None  # Missing events would be mistaken for silence.
        earlier = self.context.months.get(add_months(months[0], -1))  # A newcomer may not have started yet.
        active = self.activity.select(months)
        return render("outcomes/silence.silent", snapshot=snapshot, active=active, earlier=earlier)

"""Who has stopped for good, although their silence is still shorter than `silent_months`.

Where everybody pays once a month, one missed month is final. Such subscribers are too late to call, and
would count as leavers again in each month of their silence. The history of returns tells whether this is so.
"""

from dataclasses import dataclass
from typing import Self

from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.outcomes.activity import Activity, months_to
from c45core.outcomes.sources import Evidence
from c45core.reading.months import add_months

# The silences that began in so many months are looked at.
HISTORY_MONTHS = 6
# A silence is final if at most this share came back from it. With none seen among n, the share may still be
# 3 / n (the rule of three), so three are added.
MAX_RETURNED, UNSEEN_RETURNS = 0.05, 3


@dataclass(frozen=True)
class FinalSilence:
    """The shortest silence from which next to nobody came back."""

    length: int  # in months
    silent: int
    returned: int


@dataclass(frozen=True)
class SilenceHistory:
    evidence: Evidence
    activity: Activity
    months: list[str]  # in a row, and all covered

    @classmethod
    def of(cls, evidence: Evidence, is_answered: bool) -> Self | None:
        """What was known when the month's outcomes became due or, until then, at the month's end."""
        activity, name, settings = evidence.activity, evidence.snapshot.name, evidence.settings
        if activity is None or settings.horizon == 1 or name not in evidence.months:
            return None
        last = add_months(name, settings.months_to_wait) if is_answered else name
        months = months_to(last, settings.horizon + HISTORY_MONTHS)
        while months and not activity.covers(months):
            months = months[1:]
        return cls(evidence, activity, months) if len(months) > settings.horizon else None

    @property
    def basis(self) -> list[object]:
        stored = self.evidence.months
        return [
            self.activity.basis(self.months),
            [(month, stored[month].fingerprint) for month in self.months if month in stored],
        ]

    def final_silence(self, db: Database) -> FinalSilence | None:
        stored = self.evidence.months
        months = [
            {
                "active": self.activity.select([month]),
                "table": stored[month].table if month in stored else None,
            }
            for month in self.months
        ]
        unstored = [place for place, month in enumerate(self.months) if month not in stored]
        horizon = self.evidence.settings.horizon
        for row in db.rows("outcomes/stopped.returns", months=months, unstored=unstored, horizon=horizon):
            if row["returned"] + UNSEEN_RETURNS <= MAX_RETURNED * row["silent"]:
                return FinalSilence(**row)
        return None

    def stopped(self, silence: FinalSilence, steps: int) -> str | None:
        """A query for those who have been silent for that long, `steps` months after the snapshot."""
        snapshot = self.evidence.snapshot
        months = months_to(add_months(snapshot.name, steps), silence.length)
        if not self.activity.covers(months) or self.activity.hidden(months) >= 1:
            return None  # Missing events would pass for silence.
        earlier = self.evidence.months.get(add_months(months[0], -1))
        active = self.activity.select(months)
        return render("outcomes/stopped.subscribers", snapshot=snapshot, active=active, earlier=earlier)

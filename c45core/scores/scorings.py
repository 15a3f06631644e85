"""The record of which version scored which month, and when."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from c45core.attributes.derived import read_fingerprints
from c45core.engine.database import Database
from c45core.records import parsed
from c45core.warehouse.logs import list_logs
from c45core.warehouse.snapshots import list_snapshots


@dataclass(frozen=True)
class Scoring:
    scoring_id: int
    month: str  # the snapshot's name
    version: str
    issued_at: str  # UTC
    rows: int
    expected_leavers: float
    is_retrospective: bool  # the outcomes were known already
    is_stale: bool  # the month has been replaced since, or events have arrived for it
    condition: str | None = None  # of eligibility
    eligible: int | None = None  # those who met it
    expected_low: int | None = None  # the range of the expected leavers; format 1 had none
    expected_high: int | None = None
    left_already: int = 0  # of the eligible

    @property
    def counted(self) -> int:
        """The eligible, or everybody if there is no condition."""
        return self.rows if self.eligible is None else self.eligible

    @property
    def at_risk(self) -> int:
        """The subscribers whom the forecast is about."""
        return self.counted - self.left_already


def list_scorings(db: Database) -> list[Scoring]:
    """In the order in which they were last issued."""
    rows = db.local.rows("scores/scorings.scorings")
    logs = list_logs(db) if any(row["reads"] for row in rows) else {}
    for row in (row for row in rows if row["reads"]):
        reads = json.loads(row["reads"])
        row["is_stale"] |= read_fingerprints(db, row["dated"], reads, logs) != reads
    return parsed(list[Scoring], rows)


def scorings_by_month(db: Database) -> dict[str, Scoring]:
    """Each month's last scoring. One that was issued in time goes before hindsight."""
    return {one.month: one for one in sorted(list_scorings(db), key=lambda one: not one.is_retrospective)}


def latest_scoring(db: Database, month: str | None = None) -> Scoring | None:
    """The last scoring of a month, by default of the newest one."""
    return newest_of(db, [one for one in list_scorings(db) if month in (None, one.month)])


def newest_of(db: Database, scorings: Sequence[Scoring]) -> Scoring | None:
    """Scoring an old month again does not make it the newest. An undated file is, if it came last."""
    dated = {snapshot.name for snapshot in list_snapshots(db) if snapshot.month}
    if not scorings or scorings[-1].month not in dated:
        return scorings[-1] if scorings else None
    return max((one for one in reversed(scorings) if one.month in dated), key=lambda one: one.month)

"""The record of which model version scored which month, and when. Each such event is a scoring."""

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
    is_retrospective: bool  # The outcomes were already known.
    is_stale: bool  # The month has been replaced since, or events have arrived for it.
    condition: str | None = None  # the eligibility condition
    eligible: int | None = None  # the subscribers who met it
    expected_low: int | None = None  # the prediction interval of the leavers; format 1 had none
    expected_high: int | None = None
    left_already: int = 0  # eligible subscribers who were known to have left

    @property
    def eligible_rows(self) -> int:
        """The eligible subscribers, or everybody if there is no condition."""
        return self.rows if self.eligible is None else self.eligible

    @property
    def at_risk(self) -> int:
        """The subscribers whom the forecast is about."""
        return self.eligible_rows - self.left_already


def list_scorings(db: Database) -> list[Scoring]:
    """Return all scorings, in the order in which they were last issued."""
    rows = db.local.rows("scores/scorings.scorings")
    with_derived = [row for row in rows if row["reads"]]
    logs = list_logs(db) if with_derived else {}
    for row in with_derived:
        reads = json.loads(row["reads"])
        row["is_stale"] |= read_fingerprints(db, row["calendar_month"], reads, logs) != reads
    return parsed(list[Scoring], rows)


def scorings_by_month(db: Database) -> dict[str, Scoring]:
    """Return each month's last scoring. A retrospective one counts only if the month has no other."""
    scorings = sorted(list_scorings(db), key=lambda scoring: not scoring.is_retrospective)
    return {scoring.month: scoring for scoring in scorings}


def latest_scoring(db: Database, month: str | None = None) -> Scoring | None:
    """Return the last scoring of a month, by default of the newest month."""
    return newest_of(db, [scoring for scoring in list_scorings(db) if month in (None, scoring.month)])


def newest_of(db: Database, scorings: Sequence[Scoring]) -> Scoring | None:
    """Return the last scoring if it is of an undated file, and otherwise the newest month's last one."""
    dated = {snapshot.name for snapshot in list_snapshots(db, with_dropped=True) if snapshot.month}
    if not scorings or scorings[-1].month not in dated:
        return scorings[-1] if scorings else None
    return max((each for each in reversed(scorings) if each.month in dated), key=lambda each: each.month)

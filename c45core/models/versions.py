"""What is on record about each version of the model. The registry names the champion."""

import json
from dataclasses import dataclass

from c45core.data.snapshots import Snapshot, list_snapshots
from c45core.engine.database import ROWS, Database
from c45core.outcomes.months import ELSEWHERE, list_outcomes
from c45core.records import parsed


@dataclass(frozen=True)
class TrainedMonth:
    """A snapshot and its outcomes, as they were when a model learnt from them."""

    name: str
    month: str | None
    snapshot_fingerprint: str
    outcome_fingerprint: str

    def is_of(self, snapshot: Snapshot) -> bool:
        """A corrected month still holds the same people. An undated file is known by its content."""
        if self.month and snapshot.month:
            return self.month == snapshot.month
        return self.snapshot_fingerprint == snapshot.fingerprint


@dataclass(frozen=True)
class Decision:
    """The result of holding a new model against the champion.

    The comparison favours the challenger, which saw other rows of the month: never show it as a gain.
    """

    promote: bool
    reason: str
    metric: str
    month: str
    rows: int  # the test subscribers of that month
    challenger: float | None
    champion: float | None
    warning: str | None = None


@dataclass(frozen=True)
class StoredVersion:
    version: str
    fingerprint: str
    trained_at: str  # UTC
    months: tuple[str, ...]
    is_stale: bool  # a month that it learnt from, or that month's outcomes, have been corrected since
    decision: Decision | None


def list_versions(db: Database) -> dict[str, StoredVersion]:
    """Oldest first."""
    snapshots = {snapshot.name: snapshot.fingerprint for snapshot in list_snapshots(db)}
    outcomes = {outcome.month: outcome.fingerprint for outcome in list_outcomes(db) if outcome.is_accepted}
    columns, versions = ["version", "fingerprint", "trained_at", "sources", "decision"], {}
    for row in db.local.rows(ROWS, table="models", columns=columns, order="length(version), version"):
        sources = parsed(list[TrainedMonth], json.loads(row["sources"]))
        is_stale = any(
            snapshots.get(source.name) != source.snapshot_fingerprint
            or outcomes.get(source.name) != source.outcome_fingerprint
            for source in sources
            if not source.outcome_fingerprint.startswith(ELSEWHERE)
        )
        months = tuple(source.name for source in sources)
        decision = row["decision"] and parsed(Decision, json.loads(row["decision"]))
        versions[row["version"]] = StoredVersion(
            row["version"], row["fingerprint"], str(row["trained_at"]), months, is_stale, decision
        )
    return versions

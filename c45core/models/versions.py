"""The warehouse's record of each model version. Which one is the champion is for the registry to say."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from c45core.attributes.derived import read_fingerprints
from c45core.engine.database import ROWS, Database
from c45core.outcomes.months import outcomes_by_month
from c45core.records import parsed
from c45core.warehouse.cluster import UNRECORDED_PREFIX
from c45core.warehouse.logs import list_logs
from c45core.warehouse.snapshots import Snapshot, list_snapshots, own_fingerprint
from c45core.wording import Message


@dataclass(frozen=True)
class TrainedMonth:
    """A snapshot and its outcomes, as they were when a model was trained on them."""

    name: str
    month: str | None
    snapshot_fingerprint: str
    outcome_fingerprint: str
    horizon: int | None = None  # format 1 did not store it
    reads: dict[str, str] = field(default_factory=dict)  # see `read_fingerprints`

    def is_of(self, snapshot: Snapshot) -> bool:
        """Whether `snapshot` is this month, even if corrected. An undated file is matched by its content."""
        if self.month and snapshot.month:
            return self.month == snapshot.month
        return own_fingerprint(self.snapshot_fingerprint) == own_fingerprint(snapshot.fingerprint)


@dataclass(frozen=True)
class Decision:
    """The result of comparing a new model, the challenger, with the champion.

    The challenger was trained on other rows of the month, which favours it. Never show this as a gain.
    """

    promote: bool
    reason: str
    metric: str
    month: str
    rows: int  # the test subscribers of that month
    challenger: float | None
    champion: float | None
    warning: str | None = None
    # The same two texts, for either language. Decisions that earlier releases stored have only the English.
    reason_message: Message | None = None
    warning_message: Message | None = None
    rival: str | None = None  # the version that was the champion


@dataclass(frozen=True)
class StoredVersion:
    version: str
    fingerprint: str
    trained_at: str  # UTC
    months: tuple[str, ...]
    is_stale: bool  # The horizon, a training month or that month's outcomes have changed since.
    decision: Decision | None
    horizon: int | None


def list_versions(db: Database) -> dict[str, StoredVersion]:
    """Return the stored versions, oldest first."""
    why_stale = staleness(db)
    columns, versions = ["version", "fingerprint", "trained_at", "sources", "decision"], {}
    for row in db.local.rows(ROWS, table="models", columns=columns, order="length(version), version"):
        sources = parsed(list[TrainedMonth], json.loads(row["sources"]))
        versions[row["version"]] = StoredVersion(
            version=row["version"],
            fingerprint=row["fingerprint"],
            trained_at=str(row["trained_at"]),
            months=tuple(source.name for source in sources),
            is_stale=why_stale(sources) is not None,
            decision=row["decision"] and parsed(Decision, json.loads(row["decision"])),
            horizon=sources[-1].horizon,
        )
    return versions


def staleness(db: Database) -> Callable[[Sequence[TrainedMonth]], Message | None]:
    """Return a function that says why a model of some training months is out of date, or gives None.

    The reason completes the sentence "Version N ...".
    """
    snapshots = {snapshot.name: snapshot.fingerprint for snapshot in list_snapshots(db, with_dropped=True)}
    outcomes, logs = outcomes_by_month(db), list_logs(db)
    # A dropped month keeps the horizon that it had.
    horizon = next(
        (outcomes[each.name].horizon for each in list_snapshots(db) if each.name in outcomes), None
    )

    def why_stale(sources: Sequence[TrainedMonth]) -> Message | None:
        if horizon and (trained_for := sources[-1].horizon) not in (None, horizon):
            return Message("outdated_horizon", {"trained_for": trained_for, "horizon": horizon})
        for source in sources:
            fingerprints = (source.snapshot_fingerprint, source.outcome_fingerprint)
            is_unrecorded = any(fingerprint.startswith(UNRECORDED_PREFIX) for fingerprint in fingerprints)
            if is_unrecorded or not db.keeps_records or source.name not in snapshots:
                continue  # This warehouse has nothing to compare the month with.
            if own_fingerprint(snapshots[source.name]) != own_fingerprint(source.snapshot_fingerprint):
                return Message("outdated_snapshot", {"month": source.name})
            if snapshots[source.name] != source.snapshot_fingerprint:
                return Message("outdated_joins", {"month": source.name})
            if read_fingerprints(db, source.month, source.reads, logs) != source.reads:
                return Message("outdated_history", {"month": source.name})
            outcome = outcomes.get(source.name)
            if not (outcome and outcome.is_accepted and outcome.fingerprint == source.outcome_fingerprint):
                return Message("outdated_outcomes", {"month": source.name})
        return None

    return why_stale

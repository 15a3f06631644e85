"""What the user should do when a command needs outcomes that are not known."""

from collections.abc import Sequence

from c45core.engine.database import Database
from c45core.outcomes.months import outcomes_by_month
from c45core.warehouse.snapshots import Snapshot
from c45core.wording import Message

# Each of these notes says why a month has no outcomes, and has its own remedy.
OBSTACLES = (
    "note_no_id_matches",
    "note_nobody_absent",
    "note_other_horizon",
    "note_gap_undated",
    "note_unpaired_labels",
)


def how_to_get_outcomes(db: Database, snapshots: Sequence[Snapshot]) -> Message:
    """Return the next step toward the outcomes of these snapshots."""
    if obstacle := find_obstacle(db, snapshots):
        return obstacle
    if any(snapshot.is_from_logs for snapshot in snapshots):
        return Message("outcomes_need_events")
    if any(snapshot.is_from_subscriptions for snapshot in snapshots):
        return Message("outcomes_need_later_export")
    if not any(snapshot.month and snapshot.has_ids for snapshot in snapshots):
        return Message("outcomes_need_label_or_months")
    has_labels = any(snapshot.labelled for snapshot in snapshots)
    return Message("outcomes_need_later_months" if has_labels else "outcomes_need_any_source")


def find_obstacle(db: Database, snapshots: Sequence[Snapshot]) -> Message | None:
    """Return what keeps these snapshots from having outcomes, if loading later months would not mend it."""
    names = {snapshot.name for snapshot in snapshots}
    months = [outcome for name, outcome in outcomes_by_month(db).items() if name in names]
    suspicions = [month.awaiting_confirmation for month in months if month.awaiting_confirmation]
    notes = [note for month in months if not month.source for note in month.notes if note.key in OBSTACLES]
    return next(reversed(suspicions or notes), None)

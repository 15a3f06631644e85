"""Keeping the months that `data.keep_months` has dropped from being loaded again."""

from collections.abc import Sequence

from c45core.engine.database import Database, TempTable
from c45core.errors import InputError
from c45core.ingest.snapshot_rows import SnapshotRows
from c45core.warehouse.retention import first_kept_month, is_dropped
from c45core.wording import Message


def without_dropped_months(
    db: Database, groups: Sequence[SnapshotRows]
) -> tuple[list[SnapshotRows], list[Message]]:
    kept = [group for group in groups if not is_dropped(db, group.month)]
    if len(kept) == len(groups):
        return kept, []
    return kept, [_skipped(db, groups[0].month_rows[0].typed.part.title, has_others=bool(kept))]


def without_dropped_events(db: Database, events: TempTable, source: str) -> tuple[TempTable, list[Message]]:
    """Return a view of the later events, or `events` itself if all are."""
    if not (first := first_kept_month(db)):
        return events, []
    counts = db.row("ingest/events.count_before", events=events, month=first)
    if not counts["earlier"]:
        return events, []
    note = _skipped(db, source, has_others=counts["earlier"] < counts["events"])
    return db.create_temp_view("ingest/events.since", events=events, month=first), [note]


def _skipped(db: Database, source: str, has_others: bool) -> Message:
    if not has_others:
        raise InputError("retention_only_dropped", source=source, first=first_kept_month(db))
    return Message("retention_rows_skipped", {"source": source, "first": first_kept_month(db)}, "info")

"""Recognising a file that is given as an extract, but holds further columns of known subscribers."""

from collections.abc import Sequence

from c45core.engine.database import Database
from c45core.warehouse.contract import source_of
from c45core.warehouse.joins import count_matches
from c45core.warehouse.snapshots import Snapshot
from c45core.wording import Message


def advise_join(db: Database, new: Snapshot, others: Sequence[Snapshot]) -> Message | None:
    """Advise a join if another snapshot, which may be of the same month, shares most ids and few columns."""
    columns = {*map(source_of, new.columns)}
    for other in reversed(others):
        if not (new.has_ids and other.has_ids) or (new.month and other.month and new.month != other.month):
            continue
        shared = columns.intersection(map(source_of, other.columns))
        has_other_columns = 2 * len(shared) < min(len(columns), len(other.columns))
        if has_other_columns and 2 * count_matches(db, other, new) > min(new.rows, other.rows):
            return Message("load_looks_like_join", {"source": new.source, "other": other.source})
    return None

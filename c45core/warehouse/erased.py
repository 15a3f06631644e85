"""Keeping erased subscribers out of the warehouse, which knows them only by a keyed hash of their id."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa

from c45core.engine.database import NO_ROWS, Database, TempTable
from c45core.engine.queries import render
from c45core.wording import Message

# Shorter ids, such as 1234, also occur as amounts, dates and codes. So they count only in a column of ids.
MIN_DISTINCTIVE, MIN_DISTINCTIVE_WITH_LETTERS = 9, 5


class Remaining(NamedTuple):
    """New rows, of which some name an erased subscriber."""

    select: str  # for the rows to store
    skipped: int


def erasure_key(db: Database) -> str | None:
    """Return None unless somebody has been erased."""
    return next((row["key"] for row in db.local.records("erasure_key")), None)


def erased_hashes(db: Database) -> list[str]:
    return [row["keyed_hash"] for row in db.local.records("erased_subscribers")] if erasure_key(db) else []


def keyed_hash(key: str, subscriber: str) -> str:
    return hashlib.sha256(f"{key}{subscriber}".encode()).hexdigest()


def stand_in(key: str, subscriber: str) -> str:
    """Return what replaces an id in other subscribers' rows, as where it is the key of their household.

    It is the same in every load, and has 15 digits, so that a column of numbers can hold it exactly.
    """
    return str(9 * 10**14 + int(keyed_hash(key, subscriber), 16) % 10**14)


def is_distinctive(subscriber: str) -> bool:
    """Whether a value that equals this id must be the id, in whatever column it is."""
    is_mixed = re.search(r"\d", subscriber) and re.search(r"[^\W\d]", subscriber)
    return len(subscriber) >= (MIN_DISTINCTIVE_WITH_LETTERS if is_mixed else MIN_DISTINCTIVE)


def note_erased_values(db: Database, ids: Sequence[str], replacements: Mapping[str, str]) -> None:
    """Tell the queries of this connection which ids to leave out, and which other values to replace."""
    listed = set(ids)
    values = [*listed.union(replacements)]
    columns = {
        "value": pa.array(values, pa.string()),
        "is_id": pa.array([value in listed for value in values], pa.bool_()),
        "replacement": pa.array([*map(replacements.get, values)], pa.string()),
    }
    with db.local.register(pa.table(columns)) as rows:
        db.local.execute("warehouse/erased.note_values", rows=rows)


def erased_ids_met(db: Database) -> list[str]:
    """Return the erased ids that the loads of this connection have found in their files."""
    note_erased_values(db, [], {})
    return [row["value"] for row in db.local.rows("warehouse/erased.ids")]


def find_erased(db: Database, rows: TempTable) -> Remaining | None:
    """Look for erased ids among new rows, which have an `id`. Return None if there are none."""
    if not db.can.use("other_sources") or (key := erasure_key(db)) is None:
        return None
    schema = db.fetch(NO_ROWS, table=rows).schema
    numbers = [field.name for field in schema if pa.types.is_float64(field.type)]
    texts = [field.name for field in schema if field.type in (pa.string(), pa.large_string())]
    is_view = rows.kind == "view"
    found = db.rows(
        "warehouse/erased.hashed_cells", table=rows, texts=texts, numbers=numbers, is_view=is_view, key=key
    )
    if not (found := [cell for cell in found if cell["name"] == "id" or is_distinctive(cell["value"])]):
        return None
    ids = [cell["value"] for cell in found]
    note_erased_values(db, ids, {each: stand_in(key, each) for each in ids if is_distinctive(each)})
    replaced = {cell["name"]: cell["name"] in numbers for cell in found if cell["name"] != "id"}
    return Remaining(
        render("warehouse/erased.remaining", table=rows, id="id", replaced=replaced),
        db.row("warehouse/erased.count", table=rows, id="id")["count"],
    )


def remove_erased(db: Database, table: TempTable, source: str) -> list[Message]:
    """Remove erased subscribers from a table of new rows. Return a note if there were any."""
    if (remaining := find_erased(db, table)) is None:
        return []
    table.replace("engine/tables.selected", select=remaining.select)
    return skipped_note(remaining, source)


def skipped_note(remaining: Remaining | None, source: str) -> list[Message]:
    if remaining is None or not remaining.skipped:
        return []
    return [Message("erased_rows_skipped", {"count": remaining.skipped, "source": source}, "info")]

"""Checking that a snapshot has one row for each subscriber, and saying what to do if it has not."""

from typing import Literal, NamedTuple

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.snapshot_rows import SnapshotRows
from c45core.reading.parts import LINES_PER_FILE
from c45core.wording import Message

TableKind = Literal["extract", "trial", "join"]


class _Occurrence(NamedTuple):
    place: Message
    file: tuple[str, int]  # the part's path, and which of its merged files holds the row


def check_ids(db: Database, table: str, group: SnapshotRows, column: str, *, kind: TableKind) -> None:
    """Refuse blank, rounded and repeated ids in `table`, which holds the rows of `group`."""
    faults = db.row("warehouse/ids.faults", table=table)
    if faults["blank"]:
        place = _occurrences(db, group, None)[0].place
        raise InputError("load_blank_ids", place=place, column=column, count=faults["blank"])
    if faults["rounded"]:
        raise rounded_id_error(_occurrences(db, group, faults["rounded_id"])[0].place, faults["rounded_id"])
    if faults["repeated"]:
        conflicting_id = _conflicting_id(db, group)
        subscriber = conflicting_id or faults["repeated_id"]
        first, second = _occurrences(db, group, subscriber)[:2]
        raise InputError(
            "load_repeated_ids",
            quote_id(subscriber),
            first=first.place,
            second=second.place,
            column=column,
            count=faults["repeated"],
            remedy=_remedy_for_repeats(
                group,
                are_copies=conflicting_id is None,
                in_one_file=first.file == second.file,
                kind=kind,
            ),
        )


def rounded_id_error(place: str | Message, subscriber: str) -> InputError:
    return InputError("load_rounded_id", quote_id(subscriber), place=place)


def quote_id(subscriber: str) -> Message:
    return Message("quote_id", {"id": subscriber})


def _occurrences(db: Database, group: SnapshotRows, subscriber: str | None) -> list[_Occurrence]:
    return [
        _Occurrence(rows.typed.part.place(row["line"]), (rows.typed.part.path, row["line"] // LINES_PER_FILE))
        for rows in group.month_rows
        for row in db.rows("ingest/extracts.lines_of_id", cells=rows.select(), id=subscriber)
    ]


def _conflicting_id(db: Database, group: SnapshotRows) -> str | None:
    """Find an id with different rows. The cells are compared, since a snapshot does not keep a row's day."""
    for rows in group.month_rows:
        fields = [field for name, field in rows.typed.part.fields.items() if name != rows.typed.keys.id]
        if subscriber := db.row("ingest/extracts.conflicting_id", cells=rows.select(), fields=fields)["id"]:
            return str(subscriber)
    return None


def _remedy_for_repeats(
    group: SnapshotRows, *, are_copies: bool, in_one_file: bool, kind: TableKind
) -> Message:
    """Only exact copies may be removed. Rows that differ are usually months, periods or events."""
    if not in_one_file and kind == "join" and not group.month_column:
        return Message("join_repeats_overlap")
    if not in_one_file:
        return Message("load_repeats_overlap" if group.month_column else "load_repeats_overlap_or_months")
    if are_copies:
        return Message("load_repeats_are_copies")
    if kind == "trial":
        return Message("load_repeats_in_trial")
    if group.month_column:
        key = "join_repeats_within_month" if kind == "join" else "load_repeats_within_month"
        return Message(key, {"month": group.month, "column": group.month_column})
    return Message("join_repeats_differ" if kind == "join" else "load_repeats_differ")

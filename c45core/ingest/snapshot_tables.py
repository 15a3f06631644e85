"""Storing the rows of a snapshot as a table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.id_checks import TableKind, check_ids
from c45core.ingest.schema_inference import TypedPart
from c45core.ingest.snapshot_rows import SnapshotRows
from c45core.reading.options import convert_query
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.erased import Remaining, erasure_key, find_erased, skipped_note
from c45core.warehouse.snapshots import Snapshot, StoredColumn
from c45core.wording import Message


def store_snapshot(
    db: Database,
    table: str,
    group: SnapshotRows,
    contract: Contract,
    load: int,
    *,
    kind: TableKind = "extract",
) -> Snapshot:
    """Create the stored `table` and return its snapshot, which the caller may record."""
    name, month, month_rows = group.name, group.month, group.month_rows
    parts = [rows.typed for rows in month_rows]
    _refuse_different_columns(parts, month)
    columns = tuple(
        StoredColumn(column, first.type, any(typed.conversions[column].keeps_unparsed for typed in parts))
        for column, first in parts[0].conversions.items()
    )
    count, skipped = 0, list[Message]()
    for position, rows in enumerate(month_rows):
        conversions = [
            replace(rows.typed.conversions[column.name], keeps_unparsed=column.has_strays)
            for column in columns
        ]
        select = convert_query(rows.select(count), ["id", "label"], conversions, contract.reading)
        with (
            _without_erased(db, select, contract) as (select, remaining),
            db.local.reporting_progress(0.85 / len(month_rows)),
        ):
            count += db.local.execute(
                "ingest/extracts.store_part", table=table, select=select, is_first=position == 0
            )
        skipped += skipped_note(remaining, rows.typed.part.title)
    if skipped and not count:
        raise InputError("erased_rows_only", source=parts[0].part.title)
    if contract.id:
        check_ids(db, table, group, contract.id, kind=kind)
    notices = [notice for typed in parts for notice in typed.notices] + skipped
    if month is None and contract.month_column:
        notices.append(Message("load_no_month", {"snapshot": name, "column": contract.month_column}))
    stayer_labels = {cell for typed in parts for cell, left in typed.keys.labels.items() if not left}
    return Snapshot(
        name=name,
        month=month,
        table=table,
        has_ids=contract.id is not None,
        label_column=parts[0].keys.label,
        stored_columns=columns,
        notices=tuple(notices),
        source=", ".join(typed.part.title for typed in parts),
        loaded_at=datetime.now(UTC).replace(tzinfo=None),
        load=load,
        stayer_labels=tuple(sorted(stayer_labels)),
        **db.row("warehouse/loads.summary", table=table, sources=[*map(source_of, parts[0].conversions)]),
    )


@contextmanager
def _without_erased(db: Database, select: str, contract: Contract) -> Iterator[tuple[str, Remaining | None]]:
    """Rows that were stored and then deleted would stay in the file's blocks, so they are never stored."""
    if not (contract.id and erasure_key(db)):
        yield select, None
        return
    with db.create_temp_view("engine/tables.selected", select=select) as rows:
        remaining = find_erased(db, rows)
        yield remaining.select if remaining else select, remaining


def _refuse_different_columns(parts: Sequence[TypedPart], month: str | None) -> None:
    def absent(lacking: TypedPart, having: TypedPart) -> list[str]:
        label = [having.keys.label] if having.keys.label and not lacking.keys.label else []
        return sorted([*(having.conversions.keys() - lacking.conversions.keys()), *label])

    for other in parts[1:]:
        for lacking, having in ((other, parts[0]), (parts[0], other)):
            if names := absent(lacking, having):
                # Undated files can be loaded one by one. The parts of a month would replace each other.
                raise InputError(
                    "load_parts_differ" if month else "load_undated_parts_differ",
                    source=lacking.part.title,
                    other=having.part.title,
                    month=month,
                    columns=", ".join(names),
                )

"""Dividing the rows of typed parts into snapshots, storing each as a table, and checking its ids."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from c45core.engine.database import Database
from c45core.engine.queries import literal, render
from c45core.errors import InputError, QuotingError
from c45core.ingest.month_columns import months_of
from c45core.ingest.schema_inference import TypedPart
from c45core.reading.options import convert_query
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import Snapshot, StoredColumn
from c45core.wording import Message


@dataclass(frozen=True)
class MonthRows:
    """The rows of a part that have one of `month_cells` in the month column, or else all its rows."""

    typed: TypedPart
    month_cells: Sequence[str]
    zone: str

    def select(self, rows_before: int = 0) -> str:
        """Return a query for the cells. Without an id column, rows are numbered on from `rows_before`."""
        part, keys = self.typed.part, self.typed.keys
        return render(
            "ingest/part_cells",
            rows=f"read_parquet({literal(part.path)})",
            id=part.fields.get(keys.id or ""),
            label=part.fields.get(keys.label or ""),
            month_fields=[part.fields[name] for name in keys.months],
            labels=keys.labels,
            month_cells=self.month_cells,
            zone=self.zone,
            rows_before=rows_before,
        )


@dataclass(frozen=True)
class SnapshotRows:
    """The rows of one snapshot, which may come from several parts."""

    name: str
    month: str | None
    month_rows: list[MonthRows]


def group_by_snapshot(
    db: Database,
    parts: Sequence[TypedPart],
    contract: Contract,
    zone: str,
    month: str | None,
    default_month: str | None = None,
) -> list[SnapshotRows]:
    """Return the undated snapshots, and then the months in calendar order."""
    groups: dict[tuple[str, str | None], list[MonthRows]] = {}
    for typed in parts:
        for part_month, cells in months_of(db, typed.part, typed.keys.months, contract, month, zone).items():
            part_month = part_month or default_month
            name = part_month or typed.part.origin.group
            groups.setdefault((name, part_month), []).append(MonthRows(typed, cells, zone))
    snapshots = [SnapshotRows(*key, rows) for key, rows in groups.items()]
    return sorted(snapshots, key=lambda snapshot: snapshot.month or "")


def store_snapshot(db: Database, table: str, group: SnapshotRows, contract: Contract, load: int) -> Snapshot:
    """Create the stored `table` and return its snapshot, which the caller may record."""
    name, month, month_rows = group.name, group.month, group.month_rows
    parts = [rows.typed for rows in month_rows]
    _refuse_different_columns(parts)
    columns = tuple(
        StoredColumn(column, first.type, any(typed.conversions[column].keeps_unparsed for typed in parts))
        for column, first in parts[0].conversions.items()
    )
    count = 0
    for position, rows in enumerate(month_rows):
        conversions = [
            replace(rows.typed.conversions[column.name], keeps_unparsed=column.has_strays)
            for column in columns
        ]
        select = convert_query(rows.select(count), ["id", "label"], conversions, contract.reading)
        with db.local.reporting_progress(0.85 / len(month_rows)):
            count += db.local.execute(
                "ingest/extracts.store_part", table=table, select=select, is_first=position == 0
            )
    if contract.id:
        _check_ids(db, table, month_rows, contract)
    notices = [notice for typed in parts for notice in typed.notices]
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


def _refuse_different_columns(parts: Sequence[TypedPart]) -> None:
    def names(typed: TypedPart) -> set[str]:
        return {*typed.conversions, *(["the label"] if typed.keys.label else [])}

    for other in parts[1:]:
        for lacking, having in ((other, parts[0]), (parts[0], other)):
            if absent := sorted(names(having) - names(lacking)):
                raise InputError(
                    f"{lacking.part.title} and {having.part.title} are parts of one snapshot, but the first "
                    f"lacks these columns: {', '.join(absent)}. Export the parts alike, or load them apart."
                )


def _check_ids(db: Database, table: str, month_rows: Sequence[MonthRows], contract: Contract) -> None:
    faults = db.row("warehouse/ids.faults", table=table)

    def places(subscriber: str | None) -> list[str]:
        return [
            rows.typed.part.place(row["line"])
            for rows in month_rows
            for row in db.rows("ingest/extracts.lines_of_id", cells=rows.select(), id=subscriber)
        ]

    if faults["blank"]:
        raise InputError(
            f"{places(None)[0]}: the id ('{contract.id}') is blank, in {faults['blank']:,} row(s) in all. "
            "Fill it in or delete the row, such as one of units, notes or totals."
        )
    if faults["rounded"]:
        raise rounded_id_error(places(faults["rounded_id"])[0], faults["rounded_id"])
    if faults["repeated"]:
        first, second = places(faults["repeated_id"])[:2]
        raise QuotingError(
            f"Duplicate ids: {first} and {second} have the same '{contract.id}' ({faults['repeated']:,} "
            "repeated in all). A snapshot has one row for each subscriber. Remove the duplicates, check "
            "--id, or, if the file holds several months, name their column with --month-column "
            "(two columns as year,month).",
            f"The id is '{faults['repeated_id']}'.",
        )


def rounded_id_error(place: str, subscriber: str) -> InputError:
    return QuotingError(
        f"{place}: the id was saved as a number and has lost digits. Export it again with the id column "
        "as text, and do not save the file from Excel in between.",
        f"The id is '{subscriber}'.",
    )

"""The stored snapshots, and the query through which everything else reads them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from c45core.engine.database import Database, Record
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.reading.months import month_of
from c45core.reading.options import ColumnType, convert_query
from c45core.records import parsed
from c45core.tree.cases import Column
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.retention import first_kept_month, is_dropped
from c45core.wording import Message


@dataclass(frozen=True)
class StoredColumn:
    name: str
    type: ColumnType
    has_strays: bool  # Cells that did not fit the type are stored too, in case the user corrects the type.


@dataclass(frozen=True)
class Snapshot:
    name: str  # the month, or an undated file's name
    month: str | None
    table: str
    rows: int
    labelled: int
    churned: int
    has_ids: bool
    fingerprint: str  # of ids and attributes
    label_fingerprint: str
    label_column: str | None
    stored_columns: tuple[StoredColumn, ...]
    notices: tuple[Message, ...]  # the warnings of its load
    source: str
    loaded_at: datetime
    load: int  # its position in the order of loading
    stayer_labels: tuple[str, ...] = ()  # the cells of the label column that were read as "stayed"
    is_from_logs: bool | None = None  # It has no extract, and lists everyone recently active in a log.
    is_from_subscriptions: bool | None = None  # It lists everyone whom a subscription covered.

    @property
    def is_mostly_labelled(self) -> bool:
        return 2 * self.labelled > self.rows

    @property
    def columns(self) -> dict[str, ColumnType]:
        return {column.name: column.type for column in self.stored_columns}


def list_snapshots(db: Database, *, with_dropped: bool = False) -> list[Snapshot]:
    """Return the undated snapshots in the order of loading, and then the months in calendar order.

    A snapshot with joined columns has them in its `table`, which is then a view, and in its fingerprint.
    `with_dropped` adds the months that `data.keep_months` has dropped. Their tables are empty.
    """
    joined = {
        (row["own_table"], own_fingerprint(row["fingerprint"])): row
        for row in db.local.records("joined_snapshots")
    }
    return [
        _snapshot_from(row | joined.get((row["table"], row["fingerprint"]), {}) | emptied)
        for row in _snapshot_records(db, with_dropped)
        for emptied in [{"table": row["table"]} if is_dropped(db, row["month"]) else {}]
    ]


def list_own_snapshots(db: Database) -> list[Snapshot]:
    """Return the snapshots without joined columns. A loader compares, replaces and drops only these."""
    return [*map(_snapshot_from, _snapshot_records(db))]


def _snapshot_records(db: Database, with_dropped: bool = False) -> list[Record]:
    records = db.local.records("snapshots", order="month nulls first, load")
    return [row for row in records if with_dropped or not is_dropped(db, row["month"])]


def _snapshot_from(row: Record) -> Snapshot:
    return parsed(Snapshot, row | {"notices": [*map(Message.from_json, row["notices"])]})


def joined_fingerprint(own: str, joined: str) -> str:
    return f"{own}+{joined}"


def own_fingerprint(fingerprint: str) -> str:
    """Return the part of a snapshot's fingerprint that no joined table changes."""
    return fingerprint.partition("+")[0]


def get_snapshot(db: Database, name: str) -> Snapshot:
    snapshots = {snapshot.name: snapshot for snapshot in list_snapshots(db)}
    if not snapshots:
        raise InputError("warehouse_no_snapshots", month=name)
    if name not in snapshots and is_dropped(db, month_of(name)):
        raise InputError("retention_month_dropped", month=name, first=first_kept_month(db))
    if name not in snapshots:
        raise InputError(
            "warehouse_unknown_snapshot",
            month=name,
            stored=", ".join(snapshots),
        )
    return snapshots[name]


def snapshot_named(db: Database, month: str | None) -> Snapshot:
    """Find a month in any spelling, or an undated file by its name. None means the snapshot to score."""
    snapshots = list_snapshots(db)
    if month is not None:
        is_exact = any(snapshot.name == month for snapshot in snapshots)
        return get_snapshot(db, month if is_exact else month_of(month) or month)
    if not snapshots:
        raise InputError("warehouse_no_extract")
    return current_snapshot(snapshots)


def current_snapshot(snapshots: Sequence[Snapshot]) -> Snapshot:
    """Return the snapshot to score: the latest month, unless an undated file was loaded after it."""
    dated = [snapshot for snapshot in snapshots if snapshot.month is not None]
    undated = [snapshot for snapshot in snapshots if snapshot.month is None]
    latest_month = sorted(dated, key=lambda snapshot: snapshot.name)[-1:]
    return max(latest_month + undated, key=lambda snapshot: snapshot.load)


def current_series(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """Return the months in order. An undated file loaded last stands alone, as it may repeat their rows."""
    last = max(snapshots, key=lambda snapshot: snapshot.load, default=None)
    if last is not None and last.month is None:
        return [last]
    return [snapshot for snapshot in snapshots if snapshot.month]


def next_load(db: Database) -> int:
    return 1 + max((snapshot.load for snapshot in list_snapshots(db, with_dropped=True)), default=0)


def drop_snapshot(db: Database, snapshot: Snapshot) -> None:
    """Drop a snapshot and its outcomes. Only snapshots that were made from logs are ever dropped."""
    db.local.execute("engine/tables.drop", table=snapshot.table)
    db.local.store_records("snapshots", {"name": snapshot.name}, [])
    for table in ("outcome_months", "outcomes", "known_leavers", "set_aside"):
        db.local.store_records(table, {"month": snapshot.name}, [])


def record_snapshot(db: Database, snapshot: Snapshot, action: str) -> None:
    record = asdict(snapshot) | {"notices": [notice.to_json() for notice in snapshot.notices]}
    db.local.store_records("snapshots", {"name": snapshot.name}, [record])
    db.local.execute("warehouse/loads.record", name=snapshot.name, action=action)


def snapshots_select(
    db: Database, snapshots: Sequence[Snapshot], contract: Contract, names: Sequence[str] | None
) -> str:
    """Return a query for `snapshot`, `month`, `id`, `label` and `contract.typed_columns(names)`."""
    columns = contract.typed_columns(names)
    selects = [
        {"name": each.name, "month": each.month, "select": typed_select(db, each, contract, columns)}
        for each in snapshots
    ]
    types = {column.source: contract.type_of(column.name) for column in columns}
    ranges = contract.ranges_by_source(column.name for column in columns)
    return render(
        "warehouse/snapshot_rows", snapshots=selects, carried=["id", "label"], types=types, ranges=ranges
    )


def typed_select(db: Database, snapshot: Snapshot, contract: Contract, columns: Sequence[Column]) -> str:
    """Return a query for one snapshot's columns, converting those whose type the user has since corrected."""
    stored = {source_of(column.name): column for column in snapshot.stored_columns}
    conversions = []
    for column in columns:
        conversion, stored_column = contract.conversion(column.name), stored.get(column.source)
        if stored_column is not None and stored_column.type == "number":
            conversion = replace(conversion, format=None)
        has_stored_type = stored_column is None or stored_column.type == conversion.type
        conversions.append(replace(conversion, is_clean=has_stored_type))
    select = render("warehouse/stored_cells", table=snapshot.table, conversions=conversions, stored=stored)
    select = convert_query(select, ["id", "label"], conversions, contract.reading)
    return (
        select if all(each.is_clean for each in conversions) else db.from_duckdb_only(select, snapshot.table)
    )

"""The stored snapshots, and the view through which everything else reads them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import singledispatch
from typing import Any

from c45core.data.contract import ColumnType, Contract, name_key, source_of
from c45core.engine.duck import Database
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.reading.notices import Notice
from c45core.tree.cases import Column


@dataclass(frozen=True)
class StoredColumn:
    name: str
    type: ColumnType
    has_strays: bool  # text that did not fit the type lies beside it, in case the type is corrected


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
    notices: tuple[Notice, ...]
    source: str
    loaded_at: datetime
    load: int
    stayer_labels: Sequence[str] = ()  # the cells of the label column that were read as "stayed"

    @property
    def columns(self) -> dict[str, ColumnType]:
        return {column.name: column.type for column in self.stored_columns}


def list_snapshots(db: Database) -> list[Snapshot]:
    """The undated snapshots in the order of loading, then the months in theirs."""
    snapshots = []
    for row in db.fetch("data/snapshots").to_pylist():
        row["stored_columns"] = tuple(StoredColumn(**column) for column in row["stored_columns"])
        row["notices"] = tuple(Notice(**notice) for notice in row["notices"])
        row["stayer_labels"] = tuple(row["stayer_labels"])
        snapshots.append(Snapshot(**row))
    return snapshots


def get_snapshot(db: Database, name: str) -> Snapshot:
    snapshots = {snapshot.name: snapshot for snapshot in list_snapshots(db)}
    if name not in snapshots:
        stored = f"Stored: {', '.join(snapshots)}." if snapshots else "Nothing is loaded yet."
        raise InputError(f"There is no snapshot of {name}. {stored} Load it with `churn ingest FILE`.")
    return snapshots[name]


def ledger(db: Database) -> list[dict[str, Any]]:
    return db.fetch("data/ledger").to_pylist()


def record_snapshot(db: Database, snapshot: Snapshot, action: str) -> None:
    db.connection.execute(render("data/forget_snapshot"), {"name": snapshot.name})
    row = asdict(snapshot) | {
        "stored_columns": [asdict(column) for column in snapshot.stored_columns],
        "notices": [asdict(notice) for notice in snapshot.notices],
        "stayer_labels": list(snapshot.stayer_labels),
    }
    db.connection.execute(render("data/record_snapshot", fields=row), row)
    db.connection.execute(render("data/loads.record"), {"name": snapshot.name, "action": action})


def snapshot_view(
    db: Database,
    view: str,
    snapshots: Sequence[Snapshot],
    contract: Contract,
    names: Sequence[str] | None = None,
) -> tuple[Column, ...]:
    """Show snapshots as `snapshot`, `month`, `id`, `label` and the attributes, typed by today's contract."""
    columns = contract.attributes(names)
    selects = [
        {"name": one.name, "month": one.month, "select": _typed_select(db, one, contract, columns)}
        for one in snapshots
    ]
    types = {column.source: contract.type_of(column.name) for column in columns}
    db.view(view, "data/snapshot_rows", snapshots=selects, carried=["id", "label"], types=types)
    return columns


def require_columns(snapshot: Snapshot, contract: Contract, names: Sequence[str]) -> None:
    """Refuse to score a snapshot that lacks what the model needs."""
    present = {name_key(name) for name in snapshot.columns}
    if absent := [name for name in names if name_key(name) not in present]:
        raise InputError(
            f"{snapshot.name} cannot be scored: it lacks {_listed(absent)}, which the model needs. Load the "
            "extract again with all its columns, or set those to ignore in churn.yml and run `churn train`."
        )
    require_month(snapshot.name, snapshot.month, contract, names, "Load it with --month.")


def require_month(
    source: str, month: str | None, contract: Contract, names: Sequence[str], remedy: str
) -> None:
    dates = [name for name in names if contract.type_of(name) == "date"]
    if dates and month is None:
        raise InputError(
            f"{source} cannot be scored without a month: the model counts the days from {_listed(dates)} "
            f"to the month's end. {remedy}"
        )


def _listed(names: Sequence[str]) -> str:
    return f"the column{'s' * (len(names) > 1)} " + ", ".join(f"'{name}'" for name in names)


def _typed_select(db: Database, snapshot: Snapshot, contract: Contract, columns: Sequence[Column]) -> str:
    # Converting needs Arrow's readers, which `churn status` should not wait for.
    from c45core.reading.conversions import convert_query, remembered_conversion

    stored = {source_of(column.name): column for column in snapshot.stored_columns}
    cells, conversions = [], []
    for column in columns:
        conversion, found = remembered_conversion(column.name, contract), stored.get(column.source)
        if found is not None and found.type == "number":
            conversion = replace(conversion, format=None)
        is_settled = found is None or found.type == conversion.type
        conversions.append(replace(conversion, is_clean=is_settled))
        cells.append({"source": column.source, "type": conversion.type, "stored": found})
    select = render("data/stored_cells", table=snapshot.table, columns=cells)
    select = convert_query(select, ["id", "label"], conversions, contract.reading)
    return select if all(one.is_clean for one in conversions) else retyping(db, snapshot.table, select)


@singledispatch
def retyping(db: Database, table: str, select: str) -> str:
    """Return a query that `db` can run for `select`, which converts the cells of `table` in DuckDB's way."""
    return select

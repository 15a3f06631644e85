"""Tables that are joined to the snapshots by id, and the view that shows each snapshot with their columns.

No row is copied, and a snapshot's own table and record never change. `list_snapshots` returns the view in
place of the table, so everything that reads a snapshot treats joined columns like the snapshot's own.
"""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, replace

from c45core.engine.database import Database
from c45core.errors import SettingsError
from c45core.reading.months import month_end
from c45core.reading.names import find_name
from c45core.records import adapter, digest
from c45core.warehouse.contract import source_of
from c45core.warehouse.retention import is_dropped
from c45core.warehouse.snapshots import (
    Snapshot,
    StoredColumn,
    joined_fingerprint,
    list_own_snapshots,
    list_snapshots,
)
from c45core.wording import Message


@dataclass(frozen=True)
class JoinedTable:
    """One month of a monthly join, or one export of a join without months."""

    content: Snapshot
    # An export leaves alone what was stored before it: the months up to `after`, and these undated files.
    after: str | None = None
    earlier_files: tuple[str, ...] = ()  # their fingerprints

    def is_newer_than(self, snapshot: Snapshot) -> bool:
        if snapshot.month is None:
            return snapshot.fingerprint in self.earlier_files
        return self.after is not None and snapshot.month <= self.after


@dataclass(frozen=True)
class Join:
    name: str
    is_monthly: bool
    tables: tuple[JoinedTable, ...]  # oldest first
    attributes: dict[str, str]  # the name under `data.columns` of each of its columns
    screened: str = ""  # the fingerprint of what the test for columns of the day of export last read
    export_day_columns: tuple[str, ...] = ()  # what that test has found

    @property
    def months(self) -> list[str]:
        return [table.content.month for table in self.tables if table.content.month]

    def latest_table(self, snapshot: Snapshot) -> Snapshot | None:
        """Return the table whose columns a snapshot gets. It is never the table of a later month."""
        if not snapshot.has_ids:
            return None
        if self.is_monthly:
            usable = [table for table in self.tables if (table.content.month or "") <= (snapshot.month or "")]
        else:
            usable = [table for table in self.tables if not table.is_newer_than(snapshot)] or [self.tables[0]]
        return usable[-1].content if usable else None

    def table_for(self, snapshot: Snapshot) -> Snapshot | None:
        """Return the table whose values a snapshot gets. An earlier month's values are not carried on."""
        table = self.latest_table(snapshot)
        return table if table and table.month in (None, snapshot.month) else None


@dataclass(frozen=True)
class _Columns:
    """What one join adds to one snapshot. Without a `table`, every value is missing."""

    table: str | None
    fingerprint: str
    columns: dict[str, StoredColumn]  # by their names in the table's SQL
    known_through: str | None  # A later date was not known yet.


def list_joins(db: Database) -> dict[str, Join]:
    rows = db.local.records("joins", order="name")
    return {row["name"]: adapter(Join).validate_json(row["summary"]) for row in rows}


def record_join(db: Database, join: Join) -> None:
    db.local.store_records(
        "joins", {"name": join.name}, [{"summary": adapter(Join).dump_json(join).decode()}]
    )


def drop_join(db: Database, join: Join) -> None:
    db.local.store_records("joins", {"name": join.name}, [])
    update_joined_snapshots(db)
    for table in join.tables:
        db.local.execute("engine/tables.drop", table=table.content.table)


def update_joined_snapshots(db: Database) -> None:
    """Bring the views in line with the stored snapshots and joins."""
    joins = list_joins(db).values()
    stored = {row["name"]: row for row in db.local.records("joined_snapshots")}
    # A dropped month has no view, but its scores and models are still compared with its fingerprint.
    dropped = {each.name for each in list_snapshots(db, with_dropped=True) if is_dropped(db, each.month)}
    stored = {name: row for name, row in stored.items() if name not in dropped}
    if not (joins or stored):
        return
    records, parts_by_name = {}, {}
    for snapshot in list_own_snapshots(db):
        if parts := [part for join in joins if (part := _columns_for(join, snapshot))]:
            added = [column for part in parts for column in part.columns.values()]
            parts_by_name[snapshot.name] = parts
            records[snapshot.name] = {
                "name": snapshot.name,
                "own_table": snapshot.table,
                # The name changes with the tables that the view reads, even if their content is the same.
                "table": f"joined_{digest(snapshot.table, [part.table for part in parts])}",
                "fingerprint": joined_fingerprint(
                    snapshot.fingerprint, digest(sorted(part.fingerprint for part in parts))
                ),
                "stored_columns": [*map(asdict, (*snapshot.stored_columns, *added))],
            }
    for name, record in stored.items():
        if record != records.get(name):
            db.local.execute("warehouse/joins.drop_view", view=record["table"])
            db.local.store_records("joined_snapshots", {"name": name}, [])
    for name, record in records.items():
        if record != stored.get(name):
            parts = parts_by_name[name]
            sources = {c.name: source_of(c.name) for part in parts for c in part.columns.values()}
            names = {"view": record["table"], "own": record["own_table"]}
            db.local.execute("warehouse/joins.create_view", parts=parts, sources=sources, **names)
            db.local.store_records("joined_snapshots", {"name": name}, [record])


def _columns_for(join: Join, snapshot: Snapshot) -> _Columns | None:
    if (latest := join.latest_table(snapshot)) is None:
        return None
    own = {*map(source_of, snapshot.columns)}
    columns = {
        source_of(column.name): replace(column, name=join.attributes[column.name])
        for column in latest.stored_columns
        if source_of(join.attributes[column.name]) not in own
    }
    table = join.table_for(snapshot)
    known_through = str(month_end(snapshot.month)) if snapshot.month and not join.is_monthly else None
    # Finding a column of the day of export makes the models that were trained with it out of date.
    names = sorted(column.name for column in columns.values())
    fingerprint = digest(table and table.fingerprint, names, join.export_day_columns)
    return _Columns(table.table if table else None, fingerprint, columns, known_through) if columns else None


def count_matches(db: Database, snapshot: Snapshot, table: Snapshot) -> int:
    """Count the snapshot's subscribers who have a row in a joined table."""
    return int(
        db.row("ingest/id_spellings.matches", listed=table.table, subscribers=snapshot.table)["matched"]
    )


def unjoined_warnings(db: Database, month: str, *, with_absent: bool = True) -> Iterator[Message]:
    """Warn of each join that gives a snapshot no value. `with_absent` includes a month that it lacks."""
    for join in list_joins(db).values():
        snapshot = next(each for each in list_own_snapshots(db) if each.name == month)
        about = {"join": join.name, "month": month}
        if not snapshot.has_ids:
            yield Message("join_unused_without_ids", about)
        elif join.is_monthly and snapshot.month is None:
            yield Message("join_unused_without_month", about)
        elif table := join.table_for(snapshot):
            if not count_matches(db, snapshot, table):
                yield Message("join_month_unmatched", about)
        elif with_absent:
            yield Message("join_month_absent", about)


def require_joined_rows(db: Database, month: str, needed: Collection[str]) -> None:
    """Refuse to score a month that lacks a table with `needed` attributes.

    The model has seen missing values only for a few subscribers, and would take everybody for one of those.
    """
    for join in list_joins(db).values():
        snapshot = next(each for each in list_own_snapshots(db) if each.name == month)
        is_needed = any(find_name(name, needed) for name in join.attributes.values())
        if is_needed and snapshot.month and snapshot.has_ids and not join.table_for(snapshot):
            raise SettingsError("join_needed_for_scoring", join=join.name, month=month)

"""Erasing subscribers from the warehouse.

A deleted row stays in the blocks of DuckDB's file. So the other rows are copied to a new file, which replaces
the old one in a single step.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from c45core.engine.database import Database, LocalDatabase, Record
from c45core.engine.queries import render
from c45core.privacy.aggregates import Aggregates
from c45core.privacy.ids import ErasedIds
from c45core.warehouse.erased import erased_hashes, keyed_hash, note_erased_values, stand_in
from c45core.warehouse.published import Results, keep_published
from c45core.warehouse.snapshots import list_own_snapshots
from c45core.warehouse.trials import list_trials

ID_COLUMNS = ("subscriber_id", "id")
# These hold digests of ids, and nothing else of a subscriber.
UNSEARCHED = ("erasure_key", "erased_subscribers")


@dataclass(frozen=True)
class StoredTable:
    name: str
    types: dict[str, str]  # by column
    id: str | None
    unless: str | None  # SQL for the rows whose id is only a row number


@dataclass
class TableErasure:
    """All that the new warehouse needs to know about the old one."""

    erased: ErasedIds
    tables: list[StoredTable]
    rows: Counter[str]  # by table
    published: Results
    stays: list[Record]
    replacements: dict[str, str] = field(default_factory=dict)  # for each value that mentions an id
    replaced: dict[str, dict[str, bool]] = field(
        default_factory=dict
    )  # by table, whether a column is numeric
    not_reached: list[str] = field(default_factory=list)  # tables that mention an id in a list or a struct


def list_tables(db: Database) -> list[StoredTable]:
    """Read the catalogue, so that no table is forgotten."""
    snapshots = [*list_own_snapshots(db), *(month for trial in list_trials(db) for month in trial.draws)]
    numbered_tables = {snapshot.table for snapshot in snapshots if not snapshot.has_ids}
    numbered_months = [snapshot.name for snapshot in list_own_snapshots(db) if not snapshot.has_ids]
    scorings = [row["scoring_id"] for row in db.local.records("scorings") if row["month"] in numbered_months]
    numbered, tables = {"month": numbered_months, "scoring_id": scorings}, []
    for row in db.local.rows("privacy/erase.stored_tables"):
        types = {column["name"]: column["type"] for column in row["columns"]}
        id = next((name for name in ID_COLUMNS if name in types and row["name"] not in numbered_tables), None)
        unless = None
        if column := next((name for name, values in numbered.items() if values and name in types), None):
            unless = render("privacy/erase.is_among", column=column, values=numbered[column])
        tables.append(StoredTable(row["name"], types, id, unless))
    return tables


def count_rows(db: Database, ids: Collection[str]) -> tuple[set[str], Counter[str]]:
    """Return those of the ids that have rows, and the number of their rows in each table."""
    found, rows = set(), Counter[str]()
    db.local.execute("privacy/erase.forget_values")
    note_erased_values(db, [*ids], {})
    for table in filter(lambda table: table.id, list_tables(db)):
        for row in db.local.rows(
            "privacy/erase.rows_by_id", table=table.name, id=table.id, unless=table.unless
        ):
            found.add(row["id"])
            rows[table.name] += row["count"]
    return found, rows


def find_mentioned(db: Database, erased: ErasedIds) -> set[str]:
    """Return the ids that other subscribers' rows mention. The payer of a household may have no row."""
    tables = list_tables(db) if erased.ids else []
    replacements = [new for table in tables for _, _, new in _find_mentions(db, table, erased)]
    return {each for each in erased.ids if any(stand_in(erased.key, each) in new for new in replacements)}


def plan_erasure(db: Database, erased: ErasedIds, rows: Counter[str], aggregates: Aggregates) -> TableErasure:
    """Read the old warehouse, on the connection on which `count_rows` has counted `rows`."""
    stays = []
    if table := aggregates.create_stays(db):
        with table:
            stays = db.rows("privacy/erase.erased_stays", stays=table)
    plan = TableErasure(erased, list_tables(db), rows, aggregates.read(db), stays)
    for stored in plan.tables:
        for column, value, replacement in _find_mentions(db, stored, erased):
            if stored.types[column] in ("VARCHAR", "DOUBLE"):
                plan.replacements[value] = replacement
                plan.replaced.setdefault(stored.name, {})[column] = stored.types[column] == "DOUBLE"
            elif stored.name not in plan.not_reached:
                plan.not_reached.append(stored.name)
    return plan


def _find_mentions(db: Database, table: StoredTable, erased: ErasedIds) -> Iterator[tuple[str, str, str]]:
    """Yield each value outside the column of ids that names an id, such as the key of a household."""
    texts = [name for name, kind in table.types.items() if "VARCHAR" in kind and name not in ID_COLUMNS]
    numbers = [name for name, kind in table.types.items() if kind == "DOUBLE" and erased.has_long_numbers]
    if table.name in UNSEARCHED or not (erased.mentions.patterns and (texts or numbers)):
        return
    context = {"texts": texts, "numbers": numbers, "patterns": erased.mentions.patterns}
    for cell in db.local.rows("privacy/erase.mentions", table=table.name, **context):
        if (replacement := erased.mentions.replace(cell["value"])) != cell["value"]:
            yield cell["name"], cell["value"], replacement


def copy_remaining(new: LocalDatabase, old: Path, plan: TableErasure, aggregates: Aggregates) -> None:
    """Fill an empty database with the old warehouse's tables, without the erased subscribers."""
    (file,) = new.rows("engine/catalog.writable_file")
    new.execute("privacy/erase.copy_schema", path=str(old), database=Path(file["path"]).stem)
    note_erased_values(new, [*plan.erased.ids], plan.replacements)
    for table in plan.tables:
        select = render(
            "warehouse/erased.remaining",
            database="old",
            table=table.name,
            id=table.id if plan.rows[table.name] else None,
            unless=table.unless,
            replaced=plan.replaced.get(table.name, {}),
        )
        new.execute("privacy/erase.copy_rows", table=table.name, select=select)
    new.execute("privacy/erase.detach")
    key = plan.erased.key
    hashes = {*erased_hashes(new), *(keyed_hash(key, each) for each in plan.erased.ids)}
    new.store_records("erasure_key", {}, [{"key": key}])
    new.store_records("erased_subscribers", {}, [{"keyed_hash": each} for each in sorted(hashes)])
    new.store_records("removed_stays", {}, [*new.records("removed_stays"), *plan.stays])
    keep_published(new, plan.published, aggregates.read)
    new.execute("engine/catalog.checkpoint")

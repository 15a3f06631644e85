"""Removing subscribers' rows from a cluster, by replacing or dropping the partitions that hold them."""

import json
from collections import Counter
from collections.abc import Collection, Iterator

import pyarrow as pa

from c45core.engine.database import NO_ROWS, PARTITIONS, Database, Record, TempTable
from c45core.warehouse.retention import is_dropped
from c45core.warehouse.snapshots import list_snapshots


def count_in_partitions(db: Database, ids: Collection[str]) -> tuple[set[str], Counter[str]]:
    """Return those of the ids that have rows, and the number of their rows in each table."""
    found, rows = set(), Counter[str]()
    with _register(db, ids) as listed:
        for table, _, row in _rows_by_id(db, listed):
            found.add(row["id"])
            rows[table] += row["count"]
    return found, rows


def erase_from_partitions(db: Database, ids: Collection[str]) -> None:
    with _register(db, ids) as listed:
        affected = {(table, json.dumps(key)): key for table, key, _ in _rows_by_id(db, listed)}
        for (table, _), key in affected.items():
            context = {"table": table, "key": key, "id": _id_column(key), "ids": listed}
            db.store(table, key, "privacy/erase.others_in_partition", **context)


def drop_old_partitions(db: Database) -> int:
    """Drop the partitions of the months that the warehouse has dropped, and return their number of rows."""
    old = [each for each in list_snapshots(db, with_dropped=True) if is_dropped(db, each.month)]
    months, tables, rows = [each.name for each in old], [each.table for each in old], 0
    scorings = [row["scoring_id"] for row in db.local.records("scorings") if row["month"] in months]
    for partition in db.local.records(PARTITIONS):
        table, key = partition["table_name"], json.loads(partition["key"])
        if table in tables or key.get("month") in months or key.get("scoring_id") in scorings:
            rows += db.count_rows(table, key)
            db.store(table, key, NO_ROWS, table=table)
    return rows


def _register(db: Database, ids: Collection[str]) -> TempTable:
    return db.register(pa.table({"id": pa.array([*ids], pa.string())}))


def _rows_by_id(db: Database, ids: TempTable) -> Iterator[tuple[str, Record, Record]]:
    """Yield a table, the key of one of its partitions, and an id with its number of rows there."""
    keys = {row["table_name"]: json.loads(row["key"]) for row in db.local.records(PARTITIONS)}
    for table, key in keys.items():
        context = {"table": table, "columns": [*key], "id": _id_column(key), "ids": ids}
        for row in db.rows("privacy/erase.rows_by_partition", **context):
            yield table, {name: row[name] for name in key}, row


def _id_column(key: Record) -> str:
    """Only a snapshot is a table of one partition."""
    return "subscriber_id" if key else "id"

"""Dropping the subscribers' rows of old months. Every record stays, so fingerprints do not change."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from c45core.engine.database import ROWS, LocalDatabase, TempTable
from c45core.engine.queries import render
from c45core.lifetime.history import month_number
from c45core.privacy.aggregates import Aggregates
from c45core.privacy.tables import list_tables
from c45core.warehouse.joins import list_joins
from c45core.warehouse.log_summaries import list_summaries
from c45core.warehouse.logs import list_logs
from c45core.warehouse.published import keep_published
from c45core.warehouse.retention import first_kept_month
from c45core.warehouse.snapshots import Snapshot, list_own_snapshots
from c45core.warehouse.subscriptions import FIRST_PERIODS, stored_export

SUBSCRIPTION_TABLES = {
    "subscription_spells": "subscriber_id",
    "subscription_revenue": "subscriber_id",
    FIRST_PERIODS: "id",
}


def has_old_rows(db: LocalDatabase, first: str) -> bool:
    """Each export of subscriptions brings the former customers back, so the month alone does not tell."""
    months = [snapshot.month for snapshot in list_own_snapshots(db) if snapshot.month]
    months += [month for log in list_logs(db).values() for month in log.months]
    months += [month for join in list_joins(db).values() for month in join.months]
    if any(first_kept_month(db) <= month < first for month in months):
        return True
    return bool(db.count_selected(render("privacy/retention.former_customers", month=first)))


def drop_old_rows(db: LocalDatabase, first: str, aggregates: Aggregates) -> int:
    """Drop all rows before the month `first` in one transaction, and return their number."""
    snapshots = list_own_snapshots(db)
    old = [snapshot for snapshot in snapshots if snapshot.month and snapshot.month < first]
    kept = [snapshot for snapshot in snapshots if snapshot not in old]
    with db.transaction():
        published, rows = aggregates.read(db), 0
        with _create_gone(db, first, old, kept) or nullcontext() as gone:
            if gone:
                _keep_stays(db, first, old, gone, aggregates)
            for table, condition in [*_old_rows(db, first, old, kept, gone)]:
                rows += db.execute("privacy/retention.delete", table=table, condition=condition)
        for view in db.records("joined_snapshots"):
            if any(view["name"] == snapshot.name for snapshot in old):
                db.execute("warehouse/joins.drop_view", view=view["table"])
        db.store_records("retention", {}, [{"first_month": first, "is_compacted": False}])
        keep_published(db, published, aggregates.read)
    return rows


def _create_gone(
    db: LocalDatabase, first: str, old: Sequence[Snapshot], kept: Sequence[Snapshot]
) -> TempTable | None:
    """Return the subscribers of whom no row will be left."""
    if stored_export(db):
        return db.create_temp_table("privacy/retention.former_customers", month=first)
    if _with_ids(old) and _with_ids(kept):
        return db.create_temp_table("privacy/retention.only_in", tables=_with_ids(old), kept=_with_ids(kept))
    return None


def _with_ids(snapshots: Sequence[Snapshot]) -> list[str]:
    return [snapshot.table for snapshot in snapshots if snapshot.month and snapshot.has_ids]


def _keep_stays(
    db: LocalDatabase, first: str, old: Sequence[Snapshot], gone: TempTable, aggregates: Aggregates
) -> None:
    """Cohorts need the counts of those who are gone, and when each of the others joined."""
    if (stays := aggregates.create_stays(db)) is None:
        return
    with stays:
        db.execute("privacy/retention.keep_removed_stays", stays=stays, gone=gone)
        if not stored_export(db):
            context = {
                "stays": stays,
                "tables": _with_ids(old),
                "gone": gone,
                "first_kept": month_number(first),
            }
            with db.create_temp_table("privacy/retention.earlier_stays", **context) as earlier:
                db.store("earlier_stays", {}, ROWS, table=earlier)


def _old_rows(
    db: LocalDatabase, first: str, old: Sequence[Snapshot], kept: Sequence[Snapshot], gone: TempTable | None
) -> Iterator[tuple[str, str]]:
    """Yield each table with the condition for its old rows."""
    months = [snapshot.name for snapshot in old]
    scorings = [row["scoring_id"] for row in db.records("scorings") if row["month"] in months]
    for table in list_tables(db):
        for column, values in (("month", months), ("scoring_id", scorings)):
            if table.id and values and column in table.types:
                yield table.name, render("privacy/erase.is_among", column=column, values=values)
    yield from ((snapshot.table, "true") for snapshot in old)
    for log in list_logs(db).values():
        if log.table:
            yield log.table, render("privacy/retention.is_before", month=first)
        yield from (
            (each.table, "true") for month, each in list_summaries(db, log.name).items() if month < first
        )
    for join in list_joins(db).values():
        # The newest export of a table without months serves the months to come.
        needed = [join.tables[-1].content, *map(join.table_for, kept)]
        for content in (each.content for each in join.tables):
            if content.month < first if content.month else content not in needed:
                yield content.table, "true"
    if gone and stored_export(db):
        for name, id in SUBSCRIPTION_TABLES.items():
            yield name, render("privacy/retention.is_listed", id=id, ids=gone)

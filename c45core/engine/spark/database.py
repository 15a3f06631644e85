"""The queries of `sql/`, run on a Spark session."""

from contextlib import AbstractContextManager
from functools import partial
from itertools import accumulate
from typing import Any
from uuid import uuid4

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

from c45core.engine.database import ROWS, Database, LocalDatabase, Record, Transform
from c45core.engine.queries import render
from c45core.engine.spark import SPARK_CAPABILITIES
from c45core.engine.spark.batches import CONVERTED_ROWS, convert_batch, in_batches
from c45core.engine.spark.dialect import to_spark

PARTITION_SHIFT = 33  # Spark's row ids hold the partition above this many bits
LEVEL_SETTINGS = {
    # A walk down a tree recurs once for each level, and carries every case that is sent.
    "spark.sql.cteRecursionLevelLimit": "-1",
    "spark.sql.cteRecursionRowLimit": "-1",
    # Inferring constraints over long arithmetic takes far longer than running it.
    "spark.sql.constraintPropagation.enabled": "false",
}


class SparkDatabase(Database):
    """A kept result is a Parquet table in the session's current database, behind a temporary view.

    Files cut the lineage between levels and, unlike cached blocks, outlive an executor.
    """

    dialect = "spark"
    can = SPARK_CAPABILITIES

    def __init__(self, session: SparkSession, local: LocalDatabase) -> None:
        self.session = session
        self._local = local
        self._stored: dict[str, list[str]] = {}
        self._views: set[str] = set()

    @property
    def local(self) -> LocalDatabase:
        return self._local

    def frame(self, query: str, /, **context: Any) -> DataFrame:
        return self.session.sql(to_spark(render(query, **context)))

    def fetch(self, query: str, /, **context: Any) -> pa.Table:
        return self.frame(query, **context).toArrow()

    def keep(self, table: str, query: str, /, **context: Any) -> None:
        self.keep_frame(table, self.frame(query, **context))

    def keep_frame(self, table: str, rows: DataFrame) -> None:
        outdated = list(self._stored.get(table, []))
        self.view_frame(table, self.session.table(self._write(table, rows)))
        self._release(table, outdated)

    def append(self, table: str, query: str, /, **context: Any) -> None:
        [stored] = self._stored[table]
        self.frame(query, **context).write.insertInto(stored)
        self.view_frame(table, self.session.table(stored))

    def view(self, view: str, query: str, /, **context: Any) -> None:
        self.view_frame(view, self.frame(query, **context))

    def view_frame(self, view: str, rows: DataFrame) -> None:
        rows.createOrReplaceTempView(_quoted(view))
        self._views.add(view)

    def put(self, view: str, rows: pa.Table) -> None:
        self.view_frame(view, self.session.createDataFrame(rows).hint("broadcast"))

    def drop(self, *names: str) -> None:
        self.local.drop(*names)
        for name in names:
            self.session.catalog.dropTempView(name)
            self._views.discard(name)
            self._release(name, list(self._stored.get(name, [])))

    def close(self) -> None:
        """Drop all that was made. The session is the caller's."""
        self.drop(*self._views, *self._stored)

    def store(self, table: str, key: Record, query: str, /, **context: Any) -> None:
        """The cluster has no warehouse: these rows stand for the table until the command ends."""
        self.keep(table, query, **context)

    def keep_local(self, table: str, query: str, /, **context: Any) -> None:
        self.local.put(table, self.fetch(query, **context))

    def share(self, table: str) -> None:
        self.put(table, self.local.fetch(ROWS, table=table))

    def keep_mapped(self, table: str, select: str, transform: Transform, batch_rows: int) -> None:
        self.keep_frame(table, in_batches(self.session.sql(to_spark(select)), transform, batch_rows))

    def view_ranked(self, view: str, table: str, *, highest: str, ties: str) -> None:
        # A window over all rows would run on one executor; a sort runs on all.
        ordered = self.session.table(table).orderBy(f.desc(highest), ties)
        self.keep_frame(view, ordered.withColumn("place", f.monotonically_increasing_id()))
        rows = self.session.table(view).withColumn("part", f.shiftright("place", PARTITION_SHIFT))
        sizes = {row["part"]: row["count"] for row in rows.groupBy("part").count().collect()}
        starts = accumulate((sizes.get(part, 0) for part in range(max(sizes))), initial=1)
        start = f.get(f.array(*map(f.lit, starts)), f.col("part").cast("int"))
        self.view_frame(view, rows.withColumn("rank", start + f.col("place") % 2**PARTITION_SHIFT))

    def from_own_dialect(self, sql: str) -> str:
        return self._selected(self.session.sql(sql), "own_dialect")

    def from_duckdb_only(self, sql: str, table: str) -> str:
        converted = in_batches(self.session.table(table), partial(convert_batch, table, sql), CONVERTED_ROWS)
        return self._selected(converted, f"{table}_converted")

    def tuned_for_levels(self, rows: int) -> AbstractContextManager[None]:
        return self.tuned(LEVEL_SETTINGS)

    def _setting(self, name: str) -> Any:
        return self.session.conf.get(name)

    def _set(self, settings: dict[str, Any]) -> None:
        for name, value in settings.items():
            self.session.conf.set(name, value)

    def _selected(self, rows: DataFrame, view: str) -> str:
        self.view_frame(view, rows)
        return render(ROWS, table=view)

    def _write(self, table: str, rows: DataFrame) -> str:
        stored = f"c45_scratch_{uuid4().hex}"
        self._stored.setdefault(table, []).append(stored)
        rows.write.saveAsTable(stored, format="parquet")
        return stored

    def _release(self, table: str, outdated: list[str]) -> None:
        for stored in outdated:
            self.session.sql(f"drop table if exists {stored} purge")
            self._stored[table].remove(stored)


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"

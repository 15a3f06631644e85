"""The queries of `sql/`, run on a Spark session."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any
from uuid import uuid4

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

from c45core.engine.database import (
    ROWS,
    Database,
    LocalDatabase,
    Record,
    Relation,
    TableKind,
    TempTable,
    Transform,
)
from c45core.engine.queries import render
from c45core.engine.spark import SPARK_CAPABILITIES
from c45core.engine.spark.dialect import STORED, to_spark
from c45core.engine.spark.frames import map_frame, map_with_duckdb
from c45core.engine.spark.stored_tables import StoredTables

PARTITION_SHIFT = 33  # Spark's row ids hold the partition above this many bits
SETTINGS = {
    "spark.sql.variable.substitute": "false",  # A category may hold ${text}.
    # A long target list is cut by a sort, which can spill to disk, and not in one executor's memory.
    "spark.sql.execution.topKSortFallbackThreshold": "100000",
}
TRAINING_SETTINGS = {
    # The recursive query that sends cases down a tree has a step for each level, and may carry every case.
    "spark.sql.cteRecursionLevelLimit": "-1",
    "spark.sql.cteRecursionRowLimit": "-1",
    # Inferring constraints over long arithmetic takes far longer than running it.
    "spark.sql.constraintPropagation.enabled": "false",
}


class SparkDatabase(Database):
    """A temporary table is a Parquet table in the session's current database, behind a temporary view.

    Files cut the lineage between levels and, unlike cached blocks, outlive an executor.
    """

    dialect = "spark"
    can = SPARK_CAPABILITIES

    def __init__(self, session: SparkSession, local: LocalDatabase, workspace: Path = Path()) -> None:
        self.session = session
        self._local = local
        self._stored = StoredTables(session, workspace)
        self._files: dict[str, list[str]] = {}  # the Parquet tables behind each view
        self._views: set[str] = set()
        self._states: dict[str, str] = {}  # of each stored table, when its view was made
        # A run asks for the same counts many times, and each costs Spark several jobs.
        self._results: dict[object, pa.Table] = {}
        self._reused: dict[object, TempTable] = {}

    @property
    def local(self) -> LocalDatabase:
        return self._local

    @contextmanager
    def beside(self, warehouse: LocalDatabase) -> Iterator[None]:
        """Work with a workspace's records, whose connection may be a new one."""
        self._local = warehouse
        with self.tuned(SETTINGS):
            yield
        if not warehouse.is_in_transaction:
            self._stored.delete_unrecorded(warehouse)

    def frame(self, select: str) -> DataFrame:
        translated = to_spark(select)
        for table in translated.stored:
            if self._states.get(table) != (state := self._stored.state(self.local, table)):
                self._name_frame(STORED + table, self._stored.read(self.local, table))
                self._states[table] = state
        return self.session.sql(translated.sql)

    def fetch(self, query: str, /, **context: Any) -> pa.Table:
        if to_spark(select := render(query, **context)).reads_temporary:
            return self.frame(select).toArrow()
        if (key := self._with_states(select)) not in self._results:
            self._results[key] = self.frame(select).toArrow()
        return self._results[key]

    def store(self, table: str, key: Record, query: str, /, **context: Any) -> None:
        self._stored.write(self.local, table, key, self.frame(render(query, **context)))

    def create_reused_view(self, query: str, /, **context: Any) -> TempTable:
        if (key := self._with_states(render(query, **context))) not in self._reused:
            self._reused[key] = self.create_temp_table(query, **context)
        return self.create_temp_view(ROWS, table=self._reused[key])

    def create_frame_table(self, rows: DataFrame) -> TempTable:
        table = TempTable(self, "frame")
        self._write_frame(table.name, rows)
        return table

    def create_frame_view(self, rows: DataFrame) -> TempTable:
        view = TempTable(self, "frame", "view")
        self._name_frame(view.name, rows)
        return view

    def create_local_table(self, query: str, /, **context: Any) -> TempTable:
        with self.local.register(self.fetch(query, **context)) as rows:
            return self.local.create_temp_table(ROWS, table=rows)

    def broadcast(self, table: TempTable) -> TempTable:
        return self.register(self.local.fetch(ROWS, table=table)).owning(table)

    def create_ranked_view(self, table: Relation, *, highest: str, ties: str) -> TempTable:
        # A window over all rows would run on one executor; a sort runs on all.
        ordered = self.session.table(str(table)).orderBy(f.desc(highest), ties)
        numbered = self.create_frame_table(ordered.withColumn("row_id", f.monotonically_increasing_id()))
        rows = self.session.table(numbered.name).withColumn("part", f.shiftright("row_id", PARTITION_SHIFT))
        sizes = {row["part"]: row["count"] for row in rows.groupBy("part").count().collect()}
        starts = accumulate((sizes.get(part, 0) for part in range(max(sizes))), initial=1)
        start = f.get(f.array(*map(f.lit, starts)), f.col("part").cast("int"))
        ranked = rows.withColumn("rank", start + f.col("row_id") % 2**PARTITION_SHIFT)
        return self.create_frame_view(ranked).owning(numbered)

    def register(self, rows: pa.Table) -> TempTable:
        return self.create_frame_view(self.session.createDataFrame(rows).hint("broadcast"))

    def map_batches(self, select: str, transform: Transform, batch_rows: int) -> TempTable:
        return self.create_frame_table(map_frame(self.frame(select), transform, batch_rows))

    def from_own_dialect(self, sql: str) -> str:
        return render(ROWS, table=self.create_frame_view(self.session.sql(sql)))

    def from_duckdb_only(self, sql: str, table: Relation) -> str:
        converted = map_with_duckdb(self.frame(render(ROWS, table=table)), str(table), sql)
        return render(ROWS, table=self.create_frame_view(converted))

    def tuned_for_short_queries(self, rows: int) -> AbstractContextManager[None]:
        return self.tuned(TRAINING_SETTINGS)

    def close(self) -> None:
        """Drop every table and view that is left. The session stays open, since it is the caller's."""
        for name in {*self._views, *self._files}:
            self._drop(name, "view")

    def _write(self, name: str, select: str) -> None:
        self._write_frame(name, self.frame(select))

    def _append(self, name: str, select: str) -> None:
        [stored] = self._files[name]
        self.frame(select).write.insertInto(stored)
        self._name_frame(name, self.session.table(stored))

    def _create_view(self, name: str, select: str) -> None:
        self._name_frame(name, self.frame(select))

    def _drop(self, name: str, kind: TableKind) -> None:
        self.session.catalog.dropTempView(name)
        self._views.discard(name)
        self._delete_files(self._files.pop(name, []))

    def _setting(self, name: str) -> Any:
        return self.session.conf.get(name)

    def _set(self, settings: dict[str, Any]) -> None:
        for name, value in settings.items():
            self.session.conf.set(name, value)

    def _with_states(self, select: str) -> object:
        return select, *(self._stored.state(self.local, table) for table in to_spark(select).stored)

    def _name_frame(self, name: str, rows: DataFrame) -> None:
        rows.createOrReplaceTempView(_quoted(name))
        self._views.add(name)

    def _write_frame(self, name: str, rows: DataFrame) -> None:
        # The new table is listed before it is written, so that `close` removes it after a failed write.
        outdated, stored = self._files.get(name, []), f"c45_scratch_{uuid4().hex}"
        self._files[name] = [*outdated, stored]
        rows.write.saveAsTable(stored, format="parquet")
        self._name_frame(name, self.session.table(stored))
        self._delete_files(outdated)
        self._files[name] = [stored]

    def _delete_files(self, tables: list[str]) -> None:
        for table in tables:
            self.session.sql(f"drop table if exists {table} purge")


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"

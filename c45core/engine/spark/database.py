"""The queries of `sql/`, run on a Spark session."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import pyarrow as pa

from c45core.engine.duck import Database
from c45core.engine.queries import render
from c45core.engine.spark.dialect import to_spark

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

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

    def __init__(self, session: "SparkSession") -> None:
        self.session = session
        self._stored: dict[str, list[str]] = {}
        self._views: set[str] = set()

    def frame(self, query: str, /, **context: Any) -> "DataFrame":
        return self.session.sql(to_spark(render(query, **context)))

    def fetch(self, query: str, /, **context: Any) -> pa.Table:
        return self.frame(query, **context).toArrow()

    def keep(self, table: str, query: str, /, **context: Any) -> None:
        self.keep_frame(table, self.frame(query, **context))

    def keep_frame(self, table: str, rows: "DataFrame") -> None:
        outdated = list(self._stored.get(table, []))
        self.view_frame(table, self.session.table(self._store(table, rows)))
        self._release(table, outdated)

    def append(self, table: str, query: str, /, **context: Any) -> None:
        [stored] = self._stored[table]
        self.frame(query, **context).write.insertInto(stored)
        self.view_frame(table, self.session.table(stored))

    def view(self, view: str, query: str, /, **context: Any) -> None:
        self.view_frame(view, self.frame(query, **context))

    def view_frame(self, view: str, rows: "DataFrame") -> None:
        rows.createOrReplaceTempView(_quoted(view))
        self._views.add(view)

    def put(self, view: str, rows: pa.Table) -> None:
        self.view_frame(view, self.session.createDataFrame(rows).hint("broadcast"))

    def drop(self, *names: str) -> None:
        for name in names:
            self.session.catalog.dropTempView(name)
            self._views.discard(name)
            self._release(name, list(self._stored.get(name, [])))

    def drop_all(self) -> None:
        self.drop(*self._views, *self._stored)

    def tuned_for_levels(self) -> AbstractContextManager[None]:
        return self.tuned(LEVEL_SETTINGS)

    def _setting(self, name: str) -> Any:
        return self.session.conf.get(name)

    def _set(self, settings: dict[str, Any]) -> None:
        for name, value in settings.items():
            self.session.conf.set(name, value)

    def _store(self, table: str, rows: "DataFrame") -> str:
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

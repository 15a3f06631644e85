"""The small interface through which the library runs the queries of `sql/`."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from c45core.engine.queries import identifier, render

if TYPE_CHECKING:
    import pyarrow as pa

# These find nothing to gain in the tree's queries, and on few rows planning takes most of the time.
IDLE_OPTIMIZERS = [
    "aggregate_reuse",
    "common_subexpressions",
    "common_subplan",
    "compressed_materialization",
    "expression_rewriter",
    "filter_pullup",
    "join_filter_pushdown",
    "partial_aggregate_pushdown",
    "projection_placement",
    "projection_pullup",
    "statistics_propagation",
]


class Database:
    """Runs named queries on one DuckDB connection. Kept tables are temporary: they end with it."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    def fetch(self, query: str, /, **context: Any) -> "pa.Table":
        """Return a query's result, which must be small."""
        return self._run(render(query, **context)).to_arrow_table()

    def keep(self, table: str, query: str, /, **context: Any) -> None:
        """Store a query's result as `table`, which the query itself may read."""
        self._execute(f"create or replace temporary table {identifier(table)} as {render(query, **context)}")

    def append(self, table: str, query: str, /, **context: Any) -> None:
        """Add a query's result to a kept table, which the query itself may read."""
        self._execute(f"insert into {identifier(table)} {render(query, **context)}")

    def view(self, view: str, query: str, /, **context: Any) -> None:
        """Name a query without running it."""
        self._execute(f"create or replace temporary view {identifier(view)} as {render(query, **context)}")

    def put(self, view: str, rows: "pa.Table") -> None:
        """Make a small table from Python visible to queries."""
        self.connection.register(view, rows)

    def drop(self, *names: str) -> None:
        """Release what `keep`, `view` or `put` made. Unknown names are passed over."""
        kinds = dict(self._run(render("engine/catalog.temporary_objects")).fetchall())
        for name in kinds.keys() & names:
            self._run(f"drop {kinds[name]} temp.{identifier(name)}")

    def tuned_for_levels(self) -> AbstractContextManager[None]:
        """Suit the engine, for a while, to many short queries whose row order does not matter."""
        return self.tuned(
            {"preserve_insertion_order": False, "disabled_optimizers": ",".join(IDLE_OPTIMIZERS)}
        )

    @contextmanager
    def tuned(self, settings: dict[str, Any]) -> Iterator[None]:
        before = {name: self._setting(name) for name in settings}
        try:
            self._set(settings)
            yield
        finally:
            self._set(before)

    def _setting(self, name: str) -> Any:
        return self._run(f"select current_setting('{name}')").fetchall()[0][0]

    def _set(self, settings: dict[str, Any]) -> None:
        for name, value in settings.items():
            self._run(f"set {name} = {value!r}")

    def _run(self, sql: str) -> Any:
        return self.connection.sql(sql)

    def _execute(self, sql: str) -> None:
        # `sql` would parse the statement twice.
        self.connection.execute(sql)


class RelationDatabase(Database):
    """Runs them on the connection of a user's relation, which DuckDB offers only through the relation."""

    def __init__(self, relation: duckdb.DuckDBPyRelation, view: str) -> None:
        """Queries know the relation as `view`."""
        self._relation, self._view = relation, view

    def put(self, view: str, rows: "pa.Table") -> None:
        # DuckDB finds `rows` among the variables of its caller.
        self._relation.query(self._view, f"create or replace temporary table {identifier(view)} as from rows")

    def _run(self, sql: str) -> Any:
        return self._relation.query(self._view, sql)

    def _execute(self, sql: str) -> None:
        self._run(sql)


def connect(
    path: Path | str = ":memory:",
    *,
    read_only: bool = False,
    memory_limit: str | None = None,
    spill_folder: Path | None = None,
) -> duckdb.DuckDBPyConnection:
    """Open DuckDB so that it downloads nothing and draws no progress bar of its own."""
    config: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    if memory_limit is not None:
        config["memory_limit"] = memory_limit
    if spill_folder is not None:
        config["temp_directory"] = str(spill_folder)
    connection = duckdb.connect(str(path), read_only=read_only, config=config)
    connection.execute("set enable_progress_bar = false")
    return connection

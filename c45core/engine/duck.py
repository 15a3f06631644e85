"""DuckDB, the default engine. It holds the records even when Spark holds the rows."""

import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from c45core.engine.database import (
    ROWS,
    Capabilities,
    LocalDatabase,
    Record,
    Relation,
    TableKind,
    TempTable,
    Transform,
)
from c45core.engine.queries import identifier, literal, render
from c45core.engine.threads import map_in_threads, repeating
from c45core.progress import reach, stage

# These optimizers find little to gain in the tree's queries, and on few rows planning takes most of the time.
MIN_ROWS_TO_OPTIMIZE = 2_000_000
SKIPPED_OPTIMIZERS = [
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

BYTES_PER_CELL = 12  # in an uncompressed table
CACHED_TABLES = (
    "snapshots",
    "joins",
    "joined_snapshots",
    "outcome_months",
    "logs",
    "log_days",
    "log_summaries",
    "models",
    "realised",
    "drift",
    "subscription_export",
    "erasure_key",
    "retention",
    "published_results",
    "cluster_partitions",
)


class DuckDatabase(LocalDatabase):
    """Runs the queries on one DuckDB connection. Its temporary tables end when the connection closes."""

    dialect = "duckdb"
    can = Capabilities()

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        # A run asks for the same few records hundreds of times, and nobody else can write them meanwhile.
        self._record_cache: dict[tuple[str, str], pa.Table] = {}

    @property
    def local(self) -> LocalDatabase:
        return self

    def fetch(self, query: str, /, **context: Any) -> pa.Table:
        return self._run(render(query, **context)).to_arrow_table()

    def records(self, table: str, *, order: str | None = None, **key: Any) -> list[Record]:
        if table not in CACHED_TABLES:
            return super().records(table, order=order, **key)
        if (request := (table, repr((order, key)))) not in self._record_cache:
            self._record_cache[request] = self.fetch(ROWS, table=table, key=key, order=order)
        return list(self._record_cache[request].to_pylist())

    def store(self, table: str, key: Record, query: str, /, **context: Any) -> None:
        with self.transaction():
            self.execute("engine/tables.replace", table=table, key=key, select=render(query, **context))

    def create_large_table(self, cells: int, query: str, /, **context: Any) -> TempTable:
        # The table may take half of the memory.
        fits = 2 * BYTES_PER_CELL * cells < self.row("engine/catalog.memory_limit")["bytes"]
        if fits or self.is_in_transaction:
            return self.create_temp_table(query, **context)
        with ExitStack() as on_error:
            table = on_error.enter_context(CompressedTable(self))
            table.replace(query, **context)
            on_error.pop_all()
        return table

    def create_ranked_view(self, table: Relation, *, highest: str, ties: str) -> TempTable:
        return self.create_temp_view("engine/tables.ranked", table=table, highest=highest, ties=ties)

    def register(self, rows: pa.Table) -> TempTable:
        view = TempTable(self, "registered", "view")
        self._connection.register(view.name, rows)
        return view

    def map_batches(self, select: str, transform: Transform, batch_rows: int) -> TempTable:
        # A connection cannot insert while it streams a result, so the batches wait in a temporary file.
        # An unclosed reader would keep the database's file open for as long as an exception is remembered.
        with (
            tempfile.TemporaryFile(dir=self._scratch_folder()) as spool,
            self._run(select).to_arrow_reader(batch_rows) as batches,
        ):
            schema = transform(batches.schema.empty_table()).schema
            options = pa.ipc.IpcWriteOptions(compression="lz4")
            with pa.ipc.new_stream(spool, schema, options=options) as writer:
                rows = 0
                for mapped in map_in_threads(transform, batches):
                    writer.write_table(mapped)
                    reach(rows := rows + mapped.num_rows)
            spool.seek(0)
            with self.register(pa.ipc.open_stream(spool)) as spooled:
                return self.create_temp_table(ROWS, table=spooled)

    def tuned_for_short_queries(self, rows: int) -> AbstractContextManager[None]:
        skipped = SKIPPED_OPTIMIZERS if rows < MIN_ROWS_TO_OPTIMIZE else []
        return self.tuned({"preserve_insertion_order": False, "disabled_optimizers": ",".join(skipped)})

    def execute(self, query: str, /, **context: Any) -> int:
        statements = render(query, **context)
        # A statement cannot change a table without naming it.
        named = {table for table in CACHED_TABLES if table in statements}
        self._record_cache = {key: rows for key, rows in self._record_cache.items() if key[0] not in named}
        counts = self._connection.execute(statements).fetchall()
        return int(counts[0][0]) if counts else 0

    def stream(self, select: str) -> Iterator[tuple[Any, ...]]:
        result = self._connection.execute(select)
        while rows := result.fetchmany(10_000):
            yield from rows

    @contextmanager
    def transaction(self, *, dry_run: bool = False) -> Iterator[None]:
        if self.is_in_transaction:
            assert not dry_run, "DuckDB cannot roll back part of a transaction"
            yield
            return
        self._connection.begin()
        self.is_in_transaction = True
        try:
            yield
        except BaseException:
            self._record_cache.clear()
            # A fatal error has ended the transaction already, and is the one to report.
            with suppress(duckdb.Error):
                self._connection.rollback()
            raise
        finally:
            self.is_in_transaction = False
        kept, self._record_cache = self._record_cache, {}
        if dry_run:
            self._connection.rollback()
        else:
            self._connection.commit()  # It may fail, and roll back.
            self._record_cache = kept

    @contextmanager
    def reporting_progress(self, share: float) -> Iterator[None]:
        self._execute("set enable_progress_bar = true; set enable_progress_bar_print = false")
        try:
            with stage(share, units=100), repeating(lambda: reach(self._connection.query_progress()), 0.5):
                yield
        finally:
            with suppress(duckdb.Error):  # A failed transaction accepts no statement.
                self._execute("set enable_progress_bar = false")

    def interrupt(self) -> None:
        self._connection.interrupt()

    def _write(self, name: str, select: str) -> None:
        self._execute(f"create or replace temporary table {identifier(name)} as {select}")

    def _append(self, name: str, select: str) -> None:
        self._execute(f"insert into {identifier(name)} {select}")

    def _create_view(self, name: str, select: str) -> None:
        self._execute(f"create or replace temporary view {identifier(name)} as {select}")

    def _drop(self, name: str, kind: TableKind) -> None:
        self._execute(f"drop {kind} if exists temp.{identifier(name)}")

    def _scratch_folder(self) -> Path | None:
        """Return the parent of DuckDB's spill folder. The system's temporary folder may be in memory."""
        folder = Path(self._setting("temp_directory"))
        return folder.parent if folder.is_absolute() else None

    def _setting(self, name: str) -> Any:
        return self._run(f"select current_setting('{name}')").fetchall()[0][0]

    def _set(self, settings: dict[str, Any]) -> None:
        for name, value in settings.items():
            self._run(f"set {name} = {value!r}")

    def _run(self, sql: str) -> Any:
        return self._connection.sql(sql)

    def _execute(self, sql: str) -> None:
        # `sql` would parse the statement twice.
        self._connection.execute(sql)


class CompressedTable(TempTable):
    """A view of a table in a temporary database file. DuckDB compresses only the tables of a file."""

    db: DuckDatabase

    def __init__(self, db: DuckDatabase) -> None:
        super().__init__(db, "compressed", "view")
        self._folder = tempfile.TemporaryDirectory(dir=db._scratch_folder())
        self._file = f"{self.name}_file"
        path = literal(str(Path(self._folder.name, "rows.duckdb")))
        db._execute(f"attach {path} as {self._file} (read_write)")

    def replace(self, query: str, /, **context: Any) -> None:
        self.db._execute(f"create or replace table {self._file}.data as {render(query, **context)}")
        self.db._create_view(self.name, f"from {self._file}.data")

    def drop(self) -> None:
        with self._folder:
            super().drop()
            # Dropping the table first saves DuckDB from writing it out when the file is detached.
            self.db._execute(
                f"drop table if exists {self._file}.data; detach database if exists {self._file}"
            )


class RelationDatabase(DuckDatabase):
    """Runs queries on the connection of a user's relation. DuckDB exposes it only through the relation."""

    def __init__(self, relation: duckdb.DuckDBPyRelation) -> None:
        self._relation = relation
        # Every statement creates this view of the relation again, so it must be dropped last.
        self.source = TempTable(self, "relation", "view")

    def register(self, rows: pa.Table) -> TempTable:
        table = TempTable(self, "registered")
        # DuckDB finds `rows` among the variables of its caller.
        self._relation.query(self.source.name, f"create temporary table {table} as from rows")
        return table

    def _run(self, sql: str) -> Any:
        return self._relation.query(self.source.name, sql)

    def _execute(self, sql: str) -> None:
        self._run(sql)


@contextmanager
def open_duckdb(path: Path | str = ":memory:", **options: Any) -> Iterator[DuckDatabase]:
    """Open a database for the block. The options are those of `connect`."""
    with ExitStack() as opened:
        if str(path) == ":memory:" and options.get("spill_folder") is None:
            # DuckDB would spill rows to .tmp in the current folder, where other accounts can read them.
            folder = opened.enter_context(tempfile.TemporaryDirectory(prefix="churn-"))
            options["spill_folder"] = Path(folder, "spill")
        yield DuckDatabase(opened.enter_context(connect(path, **options)))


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

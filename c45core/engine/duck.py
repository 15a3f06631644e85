"""DuckDB, which is the engine unless Spark is asked for, and always holds the records."""

import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from c45core.engine.database import ROWS, Capabilities, LocalDatabase, Record, Transform
from c45core.engine.queries import identifier, literal, render
from c45core.engine.threads import repeating, side_by_side
from c45core.progress import reach, stage

# These find little to gain in the tree's queries, and on few rows planning takes most of the time.
ROWS_WORTH_PLANNING = 2_000_000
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

SPOOL, PACKED = "mapped_batches", "packed_rows"
# Uncompressed. A table may take half of the memory.
BYTES_PER_CELL = 12
OFTEN_READ = (
    "snapshots",
    "outcome_months",
    "logs",
    "log_days",
    "log_summaries",
    "models",
    "realised",
    "drift",
)


class DuckDatabase(LocalDatabase):
    """Runs the queries on one connection, with which its temporary tables end."""

    dialect = "duckdb"
    can = Capabilities(
        stored_months=True, derived_attributes=True, campaign_history=True, scorecard=True, fast_unnest=True
    )
    _packed: str | None = None

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._is_in_transaction = False
        # A run asks for the same few records hundreds of times, and nobody else can write them meanwhile.
        self._records: dict[tuple[str, str], pa.Table] = {}

    @property
    def local(self) -> LocalDatabase:
        return self

    def fetch(self, query: str, /, **context: Any) -> pa.Table:
        return self._run(render(query, **context)).to_arrow_table()

    def records(self, table: str, *, order: str | None = None, **key: Any) -> list[Record]:
        if table not in OFTEN_READ:
            return super().records(table, order=order, **key)
        if (asked := (table, repr((order, key)))) not in self._records:
            self._records[asked] = self.fetch(ROWS, table=table, key=key, order=order)
        return list(self._records[asked].to_pylist())

    def keep(self, table: str, query: str, /, **context: Any) -> None:
        select = render(query, **context)
        if table == self._packed:
            self._execute(f"create or replace table {PACKED}.kept as {select}")
            self._execute(f"create or replace temporary view {identifier(table)} as from {PACKED}.kept")
        else:
            self._execute(f"create or replace temporary table {identifier(table)} as {select}")

    keep_local = keep

    @contextmanager
    def packed(self, table: str, cells: int) -> Iterator[None]:
        """DuckDB spills a temporary table as it is, and compresses only those of a file."""
        fits = 2 * BYTES_PER_CELL * cells < self.row("engine/catalog.memory_limit")["bytes"]
        if fits or self._is_in_transaction:
            yield
            return
        with tempfile.TemporaryDirectory(dir=self._scratch_folder()) as folder:
            self._execute(f"attach {literal(str(Path(folder, 'rows.duckdb')))} as {PACKED} (read_write)")
            self._packed = table
            try:
                yield
            finally:
                self._packed = None
                with suppress(duckdb.Error):  # It would hide the failure that has stopped the database.
                    self._execute(f"drop table if exists {PACKED}.kept; detach {PACKED}")

    def append(self, table: str, query: str, /, **context: Any) -> None:
        self._execute(f"insert into {identifier(table)} {render(query, **context)}")

    def view(self, view: str, query: str, /, **context: Any) -> None:
        self._execute(f"create or replace temporary view {identifier(view)} as {render(query, **context)}")

    def put(self, view: str, rows: pa.Table) -> None:
        self._connection.register(view, rows)

    def drop(self, *names: str) -> None:
        kinds = dict(self._run(render("engine/catalog.temporary_objects")).fetchall())
        if not set(names).isdisjoint(OFTEN_READ):  # They hid the stored ones.
            self._records.clear()
        for name in kinds.keys() & names:
            self._run(f"drop {kinds[name]} temp.{identifier(name)}")

    def store(self, table: str, key: Record, query: str, /, **context: Any) -> None:
        with self.transaction():
            self.execute("engine/tables.replace", table=table, key=key, select=render(query, **context))

    def share(self, table: str) -> None:
        """Queries see it already."""

    def keep_mapped(self, table: str, select: str, transform: Transform, batch_rows: int) -> None:
        # A connection cannot insert while it streams a result, so the batches wait in a nameless file.
        with tempfile.TemporaryFile(dir=self._scratch_folder()) as spool:
            batches = self._run(select).to_arrow_reader(batch_rows)
            schema = transform(batches.schema.empty_table()).schema
            options = pa.ipc.IpcWriteOptions(compression="lz4")
            with pa.ipc.new_stream(spool, schema, options=options) as writer:
                rows = 0
                for mapped in side_by_side(transform, batches):
                    writer.write_table(mapped)
                    reach(rows := rows + mapped.num_rows)
            spool.seek(0)
            with self.temporary(SPOOL):
                self.put(SPOOL, pa.ipc.open_stream(spool))
                self.keep(table, ROWS, table=SPOOL)

    def view_ranked(self, view: str, table: str, *, highest: str, ties: str) -> None:
        self.view(view, "engine/tables.ranked", table=table, highest=highest, ties=ties)

    def from_own_dialect(self, sql: str) -> str:
        return sql

    def from_duckdb_only(self, sql: str, table: str) -> str:
        return sql

    def tuned_for_levels(self, rows: int) -> AbstractContextManager[None]:
        idle = IDLE_OPTIMIZERS if rows < ROWS_WORTH_PLANNING else []
        return self.tuned({"preserve_insertion_order": False, "disabled_optimizers": ",".join(idle)})

    def execute(self, query: str, /, **context: Any) -> int:
        self._records.clear()
        counts = self._connection.execute(render(query, **context)).fetchall()
        return int(counts[0][0]) if counts else 0

    def stream(self, select: str) -> Iterator[tuple[Any, ...]]:
        result = self._connection.execute(select)
        while rows := result.fetchmany(10_000):
            yield from rows

    @contextmanager
    def transaction(self, *, dry_run: bool = False) -> Iterator[None]:
        if self._is_in_transaction:
            assert not dry_run, "DuckDB cannot roll back part of a transaction"
            yield
            return
        self._connection.begin()
        self._is_in_transaction = True
        try:
            yield
        except BaseException:
            # A fatal error has ended the transaction already, and is the one to report.
            with suppress(duckdb.Error):
                self._connection.rollback()
            raise
        finally:
            self._is_in_transaction = False
            self._records.clear()
        (self._connection.rollback if dry_run else self._connection.commit)()

    @contextmanager
    def followed(self, share: float) -> Iterator[None]:
        self._execute("set enable_progress_bar = true; set enable_progress_bar_print = false")
        try:
            with stage(share, units=100), repeating(lambda: reach(self._connection.query_progress()), 0.5):
                yield
        finally:
            with suppress(duckdb.Error):  # A failed transaction takes no statement.
                self._execute("set enable_progress_bar = false")

    def interrupt(self) -> None:
        self._connection.interrupt()

    def _scratch_folder(self) -> Path | None:
        """Beside the spill folder, which DuckDB makes only on need. The system's may be in memory."""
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


class RelationDatabase(DuckDatabase):
    """Grows a tree on the connection of a user's relation, which DuckDB offers only through the relation."""

    def __init__(self, relation: duckdb.DuckDBPyRelation, view: str) -> None:
        """Queries know the relation as `view`."""
        self._relation, self._view, self._records = relation, view, {}

    def put(self, view: str, rows: pa.Table) -> None:
        # DuckDB finds `rows` among the variables of its caller.
        self._relation.query(self._view, f"create or replace temporary table {identifier(view)} as from rows")

    def _run(self, sql: str) -> Any:
        return self._relation.query(self._view, sql)

    def _execute(self, sql: str) -> None:
        self._run(sql)


@contextmanager
def open_duckdb(path: Path | str = ":memory:", **options: Any) -> Iterator[DuckDatabase]:
    """Takes the options of `connect`."""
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

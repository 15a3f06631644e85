"""The interface through which the library runs the queries of `sql/`, on any engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal, Self

import pyarrow as pa

from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.wording import Message

Record = dict[str, Any]
Transform = Callable[[pa.Table], pa.Table]
TableKind = Literal["table", "view"]

ROWS, NO_ROWS = "engine/tables.rows", "engine/tables.no_rows"
PARTITIONS = "cluster_partitions"
# Up to this many rows, one scan that unnests the columns beats a scan for each, which is slow to plan.
FEW_ROWS = 10_000

_table_numbers = count(1)


Feature = Literal["other_sources", "derived_attributes", "custom_models", "analyses", "delivery"]


@dataclass(frozen=True)
class Capabilities:
    """What an engine can do. Code asks here, and never tests which engine it has."""

    lacks: tuple[Feature, ...] = ()  # The wording's `feature_<name>` describes each.
    scorecard: bool = True  # It can train a scorecard.
    store_events: bool = True  # It keeps a log's events, and not only their monthly summaries.
    fast_unnest: bool = True  # One scan that unnests the columns of a small table beats a scan for each.

    def use(self, feature: Feature) -> bool:
        return feature not in self.lacks

    def require(self, feature: Feature) -> None:
        if feature in self.lacks:
            raise InputError("engine_lacks", feature=Message(f"feature_{feature}"))


class TempTable:
    """A uniquely named temporary table or view, which `with` drops. A template renders it as its name."""

    def __init__(self, db: "Database", label: str, kind: TableKind = "table") -> None:
        """`label`, usually the query's name, only makes the table recognisable in a plan or an error."""
        self.db = db
        self.kind = kind
        # The prefix avoids the user's own tables when an estimator trains on their connection.
        self.name = f"c45_{label.replace('/', '.').rpartition('.')[2]}_{next(_table_numbers)}"
        self._inputs: list[TempTable] = []

    def __str__(self) -> str:
        return self.name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        # After a failed statement the database may refuse any other, which would hide the cause.
        with suppress(Exception) if error_type else nullcontext():
            self.drop()

    def owning(self, *inputs: "Relation | None") -> Self:
        """Take over the temporary tables among this view's inputs, so that they are dropped with it."""
        self._inputs += [table for table in inputs if isinstance(table, TempTable)]
        return self

    def replace(self, query: str, /, **context: Any) -> None:
        """Replace a table's rows by the result of a query, which may read the table."""
        self.db._write(self.name, render(query, **context))

    def append(self, query: str, /, **context: Any) -> None:
        """Add the result of a query, which may read this table."""
        self.db._append(self.name, render(query, **context))

    def drop(self) -> None:
        """Drop the table and the inputs that it owns. Dropping it again does nothing."""
        self.db._drop(self.name, self.kind)
        while self._inputs:
            self._inputs.pop().drop()


# What a query can read from: a temporary table, the name of a stored one, or a subquery in parentheses.
Relation = TempTable | str


class Database(ABC):
    """Holds the subscribers' rows. A `query` is a name in `sql/`; a `select` is SQL in DuckDB's dialect."""

    dialect: str
    can: Capabilities
    keeps_records = True  # False if the months, scores and lists last for one command only.

    @property
    @abstractmethod
    def local(self) -> "LocalDatabase":
        """The database on this machine, with the records and small tables. DuckDB is its own `local`."""

    @abstractmethod
    def fetch(self, query: str, /, **context: Any) -> pa.Table:
        """Return a query's result, which must be small."""

    def rows(self, query: str, /, **context: Any) -> list[Record]:
        return list(self.fetch(query, **context).to_pylist())

    def row(self, query: str, /, **context: Any) -> Record:
        (row,) = self.rows(query, **context)
        return row

    def count_rows(self, table: Relation, key: Record | None = None) -> int:
        return int(self.row("engine/tables.count", table=table, key=key or {})["count_rows"])

    def count_selected(self, select: str) -> int:
        return int(self.row("engine/tables.count_selected", select=select)["count_rows"])

    @abstractmethod
    def store(self, table: str, key: Record, query: str, /, **context: Any) -> None:
        """Replace the rows of a warehouse table that match `key` by the result of a query."""

    def create_temp_table(self, query: str, /, **context: Any) -> TempTable:
        table = TempTable(self, query)
        table.replace(query, **context)
        return table

    def create_temp_view(self, query: str, /, **context: Any) -> TempTable:
        view = TempTable(self, query, "view")
        self._create_view(view.name, render(query, **context))
        return view

    def create_reused_view(self, query: str, /, **context: Any) -> TempTable:
        """Create a view of stored tables that many queries read. An engine may compute it only once."""
        return self.create_temp_view(query, **context)

    def create_large_table(self, cells: int, query: str, /, **context: Any) -> TempTable:
        """Create a temporary table that is compressed on disk if that many cells would not fit in memory."""
        return self.create_temp_table(query, **context)

    def create_local_table(self, query: str, /, **context: Any) -> TempTable:
        """Run a query here, and put its result, which is counts or a bounded sample, in `local`."""
        return self.create_temp_table(query, **context)

    def broadcast(self, table: TempTable) -> TempTable:
        """Make a small table of `local` visible to queries here. The result owns `table`."""
        return table

    @abstractmethod
    def create_ranked_view(self, table: Relation, *, highest: str, ties: str) -> TempTable:
        """Add each row's `rank`, from 1, by the column `highest` descending and then by the column `ties`."""

    @abstractmethod
    def register(self, rows: pa.Table) -> TempTable:
        """Make a small table from Python visible to queries."""

    @abstractmethod
    def map_batches(self, select: str, transform: Transform, batch_rows: int) -> TempTable:
        """Apply `transform` to the rows, a batch at a time. It must accept an empty batch."""

    def from_own_dialect(self, sql: str) -> str:
        """Return a select for SQL that is already written in this engine's `dialect`."""
        return sql

    def from_duckdb_only(self, sql: str, table: Relation) -> str:
        """Return a select for SQL that only DuckDB can run, and that reads `table` row by row."""
        return sql

    @abstractmethod
    def tuned_for_short_queries(self, rows: int) -> AbstractContextManager[None]:
        """Tune the engine, within the block, for many short queries whose row order does not matter."""

    @contextmanager
    def tuned(self, settings: dict[str, Any]) -> Iterator[None]:
        """Apply the engine's own settings within the block."""
        before = {name: self._setting(name) for name in settings}
        try:
            self._set(settings)
            yield
        except BaseException:
            # A failed transaction accepts no statement, which would hide the cause.
            with suppress(Exception):
                self._set(before)
            raise
        self._set(before)

    @abstractmethod
    def _write(self, name: str, select: str) -> None:
        """Create or replace a temporary table. The select may read the table that it replaces."""

    @abstractmethod
    def _append(self, name: str, select: str) -> None: ...

    @abstractmethod
    def _create_view(self, name: str, select: str) -> None: ...

    @abstractmethod
    def _drop(self, name: str, kind: TableKind) -> None: ...

    @abstractmethod
    def _setting(self, name: str) -> Any: ...

    @abstractmethod
    def _set(self, settings: dict[str, Any]) -> None: ...


class LocalDatabase(Database):
    """A database on this machine, which also stores the records, and reads and writes files."""

    is_in_transaction = False

    @abstractmethod
    def execute(self, query: str, /, **context: Any) -> int:
        """Run statements that change stored tables or write a file. Return the last one's row count."""

    @abstractmethod
    def stream(self, select: str) -> Iterator[tuple[Any, ...]]:
        """Read a result of any size. No other query may run meanwhile."""

    @abstractmethod
    def transaction(self, *, dry_run: bool = False) -> AbstractContextManager[None]:
        """Commit the block's changes, unless it fails or is a dry run. Nested transactions join this one."""

    @abstractmethod
    def reporting_progress(self, share: float) -> AbstractContextManager[None]:
        """Report the progress of the block's one long query, which is that `share` of the current step."""

    @abstractmethod
    def interrupt(self) -> None:
        """Stop the running query, from another thread."""

    def records(self, table: str, *, order: str | None = None, **key: Any) -> list[Record]:
        """Return the few rows of a stored table that match `key`."""
        return self.rows(ROWS, table=table, key=key, order=order)

    def store_records(self, table: str, key: Record, records: Sequence[Record]) -> None:
        """Replace the rows that match `key` by `records`. The columns of `key` are added to each record."""
        if not records:
            self.execute("engine/tables.replace", table=table, key=key)
            return
        with self.register(pa.Table.from_pylist([key | record for record in records])) as rows:
            self.store(table, key, ROWS, table=rows)

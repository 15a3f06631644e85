"""The interface through which the library runs the queries of `sql/`, on any engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, Self

import pyarrow as pa

Record = dict[str, Any]
Transform = Callable[[pa.Table], pa.Table]

ROWS = "engine/tables.rows"
# Up to so many rows, one scan that unnests the columns beats a scan for each, which is slow to plan.
FEW_ROWS = 10_000


_table_numbers = count(1)


@dataclass(frozen=True)
class Capabilities:
    """What an engine can do. Code asks here, and never tests which engine it has."""

    stored_months: bool  # Its rows are those of the warehouse, so earlier months and logs lie beside them.
    derived_attributes: bool  # trends, and attributes from logs
    campaign_history: bool  # Lists, control groups and trials stay on record.
    scorecard: bool
    fast_unnest: bool  # One scan that unnests the columns of a small table beats a scan for each.


class TempTable:
    """A temporary table or view, which `with` drops. In a query's template it stands for its name."""

    def __init__(self, db: "Database", label: str) -> None:
        self.db = db
        self.name = f"{label.replace('/', '.').rpartition('.')[2]}_{next(_table_numbers)}"
        self._inputs: list[TempTable] = []

    def __str__(self) -> str:
        return self.name

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        # After a failed statement the database may refuse any other, which would hide the cause.
        with suppress(Exception) if error_type else nullcontext():
            self.drop()

    def owning(self, *inputs: "TempTable") -> Self:
        """Take over the tables that this view reads, so that they are dropped with it."""
        self._inputs += inputs
        return self

    def replace(self, query: str, /, **context: Any) -> None:
        """Replace the rows by the result of a query, which may read this table."""
        self.db.keep(self.name, query, **context)

    def append(self, query: str, /, **context: Any) -> None:
        self.db.append(self.name, query, **context)

    def drop(self) -> None:
        self.db.drop(self.name)
        while self._inputs:
            self._inputs.pop().drop()


# What a query can read from: a temporary table, the name of a stored one, or a subquery in parentheses.
Relation = TempTable | str


class Database(ABC):
    """Holds the subscribers' rows. A `query` is a name in `sql/`; a `select` is SQL as DuckDB writes it."""

    dialect: str
    can: Capabilities

    @property
    @abstractmethod
    def local(self) -> "LocalDatabase":
        """Where records and small tables are. An engine on this machine is its own."""

    @abstractmethod
    def fetch(self, query: str, /, **context: Any) -> pa.Table:
        """Return a query's result, which must be small."""

    @abstractmethod
    def keep(self, table: str, query: str, /, **context: Any) -> None:
        """Keep a query's result as the temporary `table`, which the query itself may read."""

    @abstractmethod
    def append(self, table: str, query: str, /, **context: Any) -> None:
        """Add a query's result to a kept table, which the query itself may read."""

    @abstractmethod
    def view(self, view: str, query: str, /, **context: Any) -> None:
        """Name a query without running it."""

    @abstractmethod
    def put(self, view: str, rows: pa.Table) -> None:
        """Make a small table from Python visible to queries."""

    @abstractmethod
    def drop(self, *names: str) -> None:
        """Release temporary tables and views, local ones too. Unknown names are passed over."""

    @abstractmethod
    def store(self, table: str, key: Record, query: str, /, **context: Any) -> None:
        """Make a query's rows the only ones of a warehouse's table that match `key`."""

    @abstractmethod
    def keep_local(self, table: str, query: str, /, **context: Any) -> None:
        """Keep counts or a bounded sample in `local`."""

    @abstractmethod
    def share(self, table: str) -> None:
        """Make a small table of `local` visible to queries."""

    @abstractmethod
    def keep_mapped(self, table: str, select: str, transform: Transform, batch_rows: int) -> None:
        """Keep what `transform` makes of the rows, a batch at a time. It must accept an empty batch."""

    @abstractmethod
    def view_ranked(self, view: str, table: str, *, highest: str, ties: str) -> None:
        """Name a table's rows with their `rank`, from 1, by two of its columns."""

    @abstractmethod
    def from_own_dialect(self, sql: str) -> str:
        """Return a select for a query that is written in this engine's `dialect` already."""

    @abstractmethod
    def from_duckdb_only(self, sql: str, table: str) -> str:
        """Return a select for a query that only DuckDB can run, and that reads `table` row by row."""

    @abstractmethod
    def tuned_for_levels(self, rows: int) -> AbstractContextManager[None]:
        """Suit the engine, for a while, to many short queries whose row order does not matter."""

    def packed(self, table: str, cells: int) -> AbstractContextManager[None]:
        """For a while, `keep` compresses that table if so many cells would not fit memory."""
        return nullcontext()

    def create_temp_table(self, query: str, /, **context: Any) -> TempTable:
        table = TempTable(self, query)
        self.keep(table.name, query, **context)
        return table

    def create_temp_view(self, query: str, /, **context: Any) -> TempTable:
        view = TempTable(self, query)
        self.view(view.name, query, **context)
        return view

    def create_local_table(self, query: str, /, **context: Any) -> TempTable:
        """Bring counts or a bounded sample into `local`."""
        table = TempTable(self.local, query)
        self.keep_local(table.name, query, **context)
        return table

    def create_ranked_view(self, table: Relation, *, highest: str, ties: str) -> TempTable:
        """Add each row's `rank`, from 1, by two of its columns."""
        view = TempTable(self, "ranked")
        self.view_ranked(view.name, str(table), highest=highest, ties=ties)
        return view

    def register(self, rows: pa.Table) -> TempTable:
        """Make a small table from Python visible to queries."""
        view = TempTable(self, "registered")
        self.put(view.name, rows)
        return view

    def map_batches(self, select: str, transform: Transform, batch_rows: int) -> TempTable:
        """Apply `transform` to the rows, a batch at a time. It must accept an empty batch."""
        table = TempTable(self, "mapped")
        self.keep_mapped(table.name, select, transform, batch_rows)
        return table

    def rows(self, query: str, /, **context: Any) -> list[Record]:
        return list(self.fetch(query, **context).to_pylist())

    def row(self, query: str, /, **context: Any) -> Record:
        (row,) = self.rows(query, **context)
        return row

    @contextmanager
    def temporary(self, *names: str) -> Iterator[None]:
        """Whatever the block makes under these names ends with it."""
        try:
            yield
        except BaseException:
            # After a failed statement the database may refuse any other, which would hide the cause.
            with suppress(Exception):
                self.drop(*names)
            raise
        self.drop(*names)

    @contextmanager
    def tuned(self, settings: dict[str, Any]) -> Iterator[None]:
        before = {name: self._setting(name) for name in settings}
        try:
            self._set(settings)
            yield
        finally:
            self._set(before)

    @abstractmethod
    def _setting(self, name: str) -> Any: ...

    @abstractmethod
    def _set(self, settings: dict[str, Any]) -> None: ...


class LocalDatabase(Database):
    """One on this machine, which also keeps the records, and reads and writes files."""

    @abstractmethod
    def execute(self, query: str, /, **context: Any) -> int:
        """Run statements that change stored tables or write a file. Returns the last one's count of rows."""

    @abstractmethod
    def stream(self, select: str) -> Iterator[tuple[Any, ...]]:
        """Read a result of any size. No other query may run meanwhile."""

    @abstractmethod
    def transaction(self, *, dry_run: bool = False) -> AbstractContextManager[None]:
        """Keep all that the block stores, or none of it; of a trial, nothing. Inner ones join it."""

    @abstractmethod
    def followed(self, share: float) -> AbstractContextManager[None]:
        """The block runs one long query, which is that `share` of the step's progress."""

    @abstractmethod
    def interrupt(self) -> None:
        """Stop the running query, from another thread."""

    def records(self, table: str, *, order: str | None = None, **key: Any) -> list[Record]:
        """Return the few rows of a stored table that match `key`."""
        return self.rows(ROWS, table=table, key=key, order=order)

    def store_records(self, table: str, key: Record, records: Sequence[Record]) -> None:
        """Make these, each with the columns of `key`, the only rows that match it."""
        if not records:
            self.execute("engine/tables.replace", table=table, key=key)
            return
        with self.register(pa.Table.from_pylist([key | record for record in records])) as rows:
            self.store(table, key, ROWS, table=rows)

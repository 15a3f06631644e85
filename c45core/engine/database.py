"""The interface through which the library runs the queries of `sql/`, on any engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

import pyarrow as pa

Record = dict[str, Any]
Transform = Callable[[pa.Table], pa.Table]

ROWS = "engine/tables.rows"
# Up to so many rows, one scan that unnests the columns beats a scan for each, which is slow to plan.
FEW_ROWS = 10_000


class Database(ABC):
    """Holds the subscribers' rows. A `query` is a name in `sql/`; a `select` is SQL as DuckDB writes it."""

    dialect: str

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
    def transaction(self, *, is_trial: bool = False) -> AbstractContextManager[None]:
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
        with self.temporary("new_records"):
            self.put("new_records", pa.Table.from_pylist([key | record for record in records]))
            self.store(table, key, ROWS, table="new_records")

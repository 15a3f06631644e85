"""Opening the warehouse: one DuckDB file with a format version."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import duckdb

from c45core.atomic import atomic_path
from c45core.engine.duck import Database, connect
from c45core.engine.queries import query_names, render
from c45core.errors import InputError

FORMAT_VERSION = 1

# For each older format, the step that makes it the next. Tables that are merely new need none.
MIGRATIONS: dict[int, Callable[[Database], None]] = {}


@contextmanager
def open_warehouse(
    path: Path | str,
    *,
    read_only: bool = False,
    memory_limit: str | None = None,
    spill_folder: Path | None = None,
) -> Iterator[Database]:
    """Open the warehouse, creating it or bringing its format up to date where that is needed."""
    if str(path) != ":memory:":
        _prepare(Path(path), read_only)
    with closing(
        connect(path, read_only=read_only, memory_limit=memory_limit, spill_folder=spill_folder)
    ) as connection:
        db = Database(connection)
        if not read_only:
            create_tables(db)
        yield db


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Keep all that the block stores, or none of it."""
    db.connection.begin()
    try:
        yield
    except BaseException:
        # A fatal error has ended the transaction already, and is the one to report.
        with suppress(duckdb.Error):
            db.connection.rollback()
        raise
    db.connection.commit()


def _prepare(path: Path, read_only: bool) -> None:
    if not path.exists():
        if read_only:
            raise InputError(f"There is no warehouse at {path} yet. Load an extract with `churn run FILE`.")
        with atomic_path(path) as partial, closing(connect(partial)) as connection:
            create_tables(Database(connection))
        return
    version = _stored_version(path)
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format {version}, and this release reads up to format {FORMAT_VERSION}. "
            "Upgrade c45churn. The file was not changed."
        )
    for old_version in range(version, FORMAT_VERSION):
        with closing(connect(path)) as connection, transaction(db := Database(connection)):
            MIGRATIONS[old_version](db)
            connection.execute(render("data/set_format", version=old_version + 1))


def _stored_version(path: Path) -> int:
    """Look without writing: a writable connection would replay the log of a newer release's file."""
    try:
        try:
            connection = connect(path, read_only=True)
        except duckdb.ConnectionException:
            connection = connect(path)  # This process has it open for writing already.
        with closing(connection):
            return int(Database(connection).fetch("data/format")["version"][0].as_py())
    except (duckdb.CatalogException, duckdb.IOException) as error:
        if "lock" in str(error).replace("block", ""):
            raise InputError(f"{path} is open in another program. Close it there and try again.") from None
        raise InputError(
            f"{path} is not a warehouse that this release can read, and was not changed: "
            f"{str(error).splitlines()[0]}"
        ) from None


def create_tables(db: Database) -> None:
    with transaction(db):
        for query in query_names("*/schema*.sql"):
            db.connection.execute(render(query))
        if not db.fetch("data/format").num_rows:
            db.connection.execute(render("data/set_format", version=FORMAT_VERSION))

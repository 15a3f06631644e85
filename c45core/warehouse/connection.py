"""Opening the warehouse: one DuckDB file with a format version."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import duckdb

from c45core.atomic import atomic_path
from c45core.engine.database import LocalDatabase
from c45core.engine.duck import open_duckdb
from c45core.errors import InputError

FORMAT_VERSION = 3


@contextmanager
def open_warehouse(
    path: Path | str,
    *,
    read_only: bool = False,
    keep_format: bool = False,
    on_migration: Callable[[LocalDatabase], None] | None = None,
    **options: Any,
) -> Iterator[LocalDatabase]:
    """Open the warehouse, creating or migrating it where that is needed. Takes the options of `connect`.

    A reader migrates a temporary copy if it cannot write the file, or is told to `keep_format`.
    `on_migration` runs inside the migration's transaction, unless only such a copy is migrated.
    """
    with ExitStack() as opened:

        def open_file(file: Path | str, read_only: bool) -> LocalDatabase:
            return opened.enter_context(open_duckdb(file, read_only=read_only, **options))

        if str(path) == ":memory:":
            yield _create_schema(open_file(path, read_only=False))
            return
        path = Path(path)
        if path.exists():
            # A writable connection would replay the write-ahead log of a newer release's file.
            with _explained_errors(path):
                version = _format_version(db := open_file(path, read_only=True))
        elif read_only:
            raise InputError("warehouse_missing", path=str(path))
        else:
            with atomic_path(path) as partial, open_duckdb(partial) as new:
                version = _format_version(_create_schema(new))
        if version > FORMAT_VERSION:
            raise InputError("warehouse_too_new", path=str(path), version=version, limit=FORMAT_VERSION)
        if version < FORMAT_VERSION or not read_only:
            opened.close()
            if read_only and (keep_format or not is_writable(path)):
                folder = opened.enter_context(tempfile.TemporaryDirectory(prefix="churn-"))
                path, on_migration = _copy_into(path, Path(folder)), None
            with _explained_errors(path):
                db = open_file(path, read_only=False)
            if version < FORMAT_VERSION:
                _migrate(db, version, on_migration)
        yield db


def is_writable(path: Path) -> bool:
    """Whether the file and its folder are writable. DuckDB keeps its write-ahead log beside the file."""
    return all(os.access(place, os.W_OK) for place in (path, path.parent) if place.exists())


def _create_schema(db: LocalDatabase) -> LocalDatabase:
    with db.transaction():
        db.execute("warehouse/schema")
        _set_format(db, FORMAT_VERSION)
    return db


def _migrate(db: LocalDatabase, version: int, on_migration: Callable[[LocalDatabase], None] | None) -> None:
    """Migrate in one transaction, so that a killed process leaves the old format intact."""
    with db.transaction():
        for step in range(version + 1, FORMAT_VERSION + 1):
            db.execute(f"warehouse/migrations/to_{step}")
            if step == 3:  # SQL alone cannot alter the tables that the rows of `logs` name.
                for table in filter(None, (log["table"] for log in db.records("logs"))):
                    db.execute("warehouse/events.add_time", table=table)
        _set_format(db, FORMAT_VERSION)
        if on_migration:
            on_migration(db)


def _format_version(db: LocalDatabase) -> int:
    return int(db.records("warehouse_format")[0]["version"])


def _set_format(db: LocalDatabase, version: int) -> None:
    db.store_records("warehouse_format", {}, [{"version": version}])


def _copy_into(path: Path, folder: Path) -> Path:
    for file in (path, path.with_name(f"{path.name}.wal")):
        if file.exists():
            shutil.copyfile(file, folder / file.name)
    return folder / path.name


@contextmanager
def _explained_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (duckdb.CatalogException, duckdb.IOException) as error:
        if "lock" in str(error).replace("block", ""):
            raise InputError("warehouse_open_elsewhere", path=str(path)) from None
        raise InputError("warehouse_unreadable", path=str(path), reason=str(error).splitlines()[0]) from None

"""A look into the warehouse, which changes nothing and cannot make a run fail.

DuckDB refuses a writer while any reader has the file open. So a reader shares the workspace's lock, for
which a run knows how to wait.
"""

import fcntl
import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from c45core.engine.database import LocalDatabase
from c45core.errors import InputError
from c45core.warehouse.connection import open_warehouse
from c45core.workspace.write_lock import LOCK, POLL_SECONDS, is_run_waiting

WAREHOUSE = "warehouse.duckdb"
PATIENT_POLLS = 5

# Connections of one process to one file share their settings, and each look has its own.
_one_at_a_time = threading.RLock()


class BusyError(InputError):
    """A run has the workspace."""

    def __init__(self, root: Path) -> None:
        super().__init__(f"A churn run is using {root}. Try again when it has finished.")


@contextmanager
def look(root: Path, *, gives_way: bool = False, memory_limit: str | None = None) -> Iterator[LocalDatabase]:
    """With `gives_way`, a run that comes meanwhile ends the look. Otherwise the run waits for it."""
    with _shared_lock(root), _one_at_a_time, ExitStack() as opened:
        if is_run_waiting(root):
            raise BusyError(root)
        spill = Path(opened.enter_context(TemporaryDirectory(prefix="churn-")))
        opening = open_warehouse(
            root / WAREHOUSE, read_only=True, keep_format=True, spill_folder=spill, memory_limit=memory_limit
        )
        try:
            db = opened.enter_context(opening)
        except duckdb.ConnectionException:
            raise InputError(f"This program has {root / WAREHOUSE} open. Close that connection.") from None
        if gives_way:
            opened.enter_context(_until_a_knock(root, db))
        yield db


@contextmanager
def _shared_lock(root: Path) -> Iterator[None]:
    """Unlike `FileLock`, this needs no right to write, which an analyst may lack in a live workspace."""
    path = root / LOCK
    if not path.exists():
        if not os.access(root, os.W_OK):
            yield  # a read-only copy, in which nothing has run
            return
        path.touch()
    with path.open("rb") as lock:
        for _ in range(PATIENT_POLLS):
            with suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                break
            time.sleep(POLL_SECONDS)
        else:
            raise BusyError(root)
        yield


@contextmanager
def _until_a_knock(root: Path, db: LocalDatabase) -> Iterator[None]:
    is_over, was_ended = threading.Event(), threading.Event()

    def watch() -> None:
        while not is_over.wait(POLL_SECONDS):
            if is_run_waiting(root):
                was_ended.set()
                db.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except Exception:
        # DuckDB and Arrow report an interruption under several types.
        if was_ended.is_set():
            raise BusyError(root) from None
        raise
    finally:
        is_over.set()
        watcher.join()

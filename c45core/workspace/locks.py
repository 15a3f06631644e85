"""The workspace's lock: one run may write, or any number of pages and notebooks may read.

DuckDB refuses a writer while any reader has the file open. Readers therefore share the lock, for which a run
knows how to wait. A waiting run touches a marker file, so that readers can make way for it.
"""

import fcntl
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from filelock import FileLock, Timeout

from c45core.engine.database import LocalDatabase
from c45core.errors import InputError
from c45core.warehouse.connection import open_warehouse

WAREHOUSE, LOCK, WRITER_PENDING = "warehouse.duckdb", ".lock", ".knock"
POLL_SECONDS = 0.05
READER_POLLS = 5
POLLS_BEFORE_NOTICE = 6
# The marker expires, because the run that touched it may have been killed.
WRITER_PENDING_SECONDS = 1

# A process's connections to one file share their settings, but each read session needs its own.
_one_reader_per_process = threading.RLock()


class BusyError(InputError):
    """A run holds the write lock, or is waiting for it."""


@contextmanager
def write_lock(root: Path, on_long_wait: Callable[[], None]) -> Iterator[None]:
    lock = FileLock(root / LOCK)
    for polls in count():
        with suppress(Timeout):
            acquired = lock.acquire(timeout=0)
            break
        with suppress(OSError):  # On a full disk the run just waits.
            (root / WRITER_PENDING).touch()
        if polls == POLLS_BEFORE_NOTICE:
            on_long_wait()
        time.sleep(POLL_SECONDS)
    with acquired:
        (root / WRITER_PENDING).unlink(missing_ok=True)
        yield


def is_writer_pending(root: Path) -> bool:
    try:
        return abs(time.time() - (root / WRITER_PENDING).stat().st_mtime) < WRITER_PENDING_SECONDS
    except FileNotFoundError:
        return False


@contextmanager
def read_session(
    root: Path, *, interruptible: bool = False, memory_limit: str | None = None
) -> Iterator[LocalDatabase]:
    """Open the warehouse without changing it, and without making a run fail.

    A run that starts meanwhile ends the session if that is `interruptible`, and otherwise waits for it.
    """
    with _read_lock(root), _one_reader_per_process, ExitStack() as stack:
        if is_writer_pending(root):
            raise BusyError("workspace_busy", root=str(root))
        spill = Path(stack.enter_context(TemporaryDirectory(prefix="churn-")))
        opening = open_warehouse(
            root / WAREHOUSE, read_only=True, keep_format=True, spill_folder=spill, memory_limit=memory_limit
        )
        try:
            db = stack.enter_context(opening)
        except duckdb.ConnectionException:
            raise InputError("workspace_open_here", path=str(root / WAREHOUSE)) from None
        if interruptible:
            stack.enter_context(_interrupted_by_writers(root, db))
        yield db


@contextmanager
def _read_lock(root: Path) -> Iterator[None]:
    """Take a shared lock. Unlike `FileLock`, this needs no write permission, which an analyst may lack."""
    path = root / LOCK
    if not path.exists():
        if not os.access(root, os.W_OK):
            yield  # This is a read-only copy, in which nothing has run.
            return
        path.touch()
    with path.open("rb") as lock:
        for _ in range(READER_POLLS):
            with suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                break
            time.sleep(POLL_SECONDS)
        else:
            raise BusyError("workspace_busy", root=str(root))
        yield


@contextmanager
def _interrupted_by_writers(root: Path, db: LocalDatabase) -> Iterator[None]:
    finished, interrupted = threading.Event(), threading.Event()

    def watch() -> None:
        while not finished.wait(POLL_SECONDS):
            if is_writer_pending(root):
                interrupted.set()
                db.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except Exception:
        # DuckDB and Arrow report an interruption under several types.
        if interrupted.is_set():
            raise BusyError("workspace_busy", root=str(root)) from None
        raise
    finally:
        finished.set()
        watcher.join()

"""What a command keeps open while it holds a workspace's write lock. All its flows and steps share this."""

import shutil
import signal
import socket
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from c45core.engine.database import LocalDatabase
from c45core.progress import notify
from c45core.warehouse.connection import is_writable, open_warehouse
from c45core.wording import tr
from c45core.workspace.layers import Layer
from c45core.workspace.locks import LOCK, WAREHOUSE, write_lock
from c45core.workspace.permissions import private_workspace
from c45core.workspace.settings import Settings
from c45core.workspace.settings_reader import read_settings

if TYPE_CHECKING:
    from c45core.ingest.schema_inference import SchemaInferrer

Resource = TypeVar("Resource")

_locked_sessions: ContextVar[tuple["Session", ...]] = ContextVar("locked_sessions", default=())


class Session:
    """Reads each settings file once, infers each extract's schema once, and keeps the warehouse open."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.scratch = root / ".scratch"
        self.lock_file = root / LOCK
        self.settings_by_flags: dict[str, Settings] = {}
        self._files: dict[Path, tuple[object, Layer]] = {}
        self._inferrer: SchemaInferrer | None = None
        self._db: LocalDatabase | None = None
        self._is_read_only = False
        self._kept: dict[str, Any] = {}
        self._resources, self._connection = ExitStack(), ExitStack()

    @classmethod
    def of(cls, root: Path) -> "Session":
        """Return the session in which the caller holds this workspace's lock, or else a new one."""
        locked = {session.root: session for session in _locked_sessions.get()}
        return locked.get(root) or cls(root)

    @property
    def is_locked(self) -> bool:
        return self in _locked_sessions.get()

    def read_file(self, path: Path) -> Layer:
        if path not in self._files:
            self._files[path] = _file_stamp(path), read_settings(path, Settings.model_fields)
        return self._files[path][1]

    def update_cached_file(self, path: Path, section: Layer) -> None:
        """Record a section that this session has just written to the file."""
        self._files[path] = _file_stamp(path), self.read_file(path) | section
        self.settings_by_flags.clear()

    def forget_file(self, path: Path) -> None:
        self._files.pop(path, None)
        self.settings_by_flags.clear()

    @property
    def inferrer(self) -> "SchemaInferrer":
        from c45core.ingest.schema_inference import SchemaInferrer  # `churn status` should not wait for this

        if self._inferrer is None:
            # A first run's input is validated before there is a workspace, and may yet be refused.
            parent = self.scratch if self.is_locked else None
            folder = tempfile.TemporaryDirectory(prefix="churn-", dir=parent)
            self._inferrer = SchemaInferrer(Path(self._resources.enter_context(folder)))
        return self._inferrer

    def keep_open(self, name: str, opener: Callable[[], AbstractContextManager[Resource]]) -> Resource:
        """Open something at its first use, and close it when the command ends."""
        if name not in self._kept:
            self._kept[name] = self._resources.enter_context(opener())
        return self._kept[name]

    @contextmanager
    def connection(self, *, read_only: bool, **options: Any) -> Iterator[LocalDatabase]:
        """Yield the warehouse, opened with `options`. The caller holds the lock, whose release closes it."""
        if self._db is None or (self._is_read_only and not read_only):
            self.disconnect()
            path, spill = self.root / WAREHOUSE, self.scratch / "spill"
            opening = open_warehouse(path, read_only=read_only, spill_folder=spill, **options)
            self._db, self._is_read_only = self._connection.enter_context(opening), read_only
        try:
            yield self._db
        except BaseException:
            self.disconnect()  # After a full disk, DuckDB refuses all else on that connection.
            raise

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Hold the write lock. Calls may nest, and a killed process releases the lock."""
        if self.is_locked:
            yield
            return
        acquiring = self._acquire() if is_writable(self.lock_file) else self._without_lock()
        with private_workspace(self.root), acquiring:
            # The run that held the lock before may have added columns to churn.yml.
            for path in [path for path, (stamp, _) in self._files.items() if stamp != _file_stamp(path)]:
                self.forget_file(path)
            token = _locked_sessions.set((*_locked_sessions.get(), self))
            try:
                yield
            finally:
                _locked_sessions.reset(token)
                self.close()

    def close(self) -> None:
        self._inferrer = None
        self._kept.clear()
        with self._resources:
            self.disconnect()

    def disconnect(self) -> None:
        self._db = None
        self._connection.close()

    @contextmanager
    def _acquire(self) -> Iterator[None]:
        waiting = tr("workspace_waiting", root=self.root)
        with write_lock(self.root, on_long_wait=lambda: notify(waiting)):
            shutil.rmtree(self.scratch, ignore_errors=True)
            self.scratch.mkdir(exist_ok=True)
            try:
                yield
            finally:
                shutil.rmtree(self.scratch, ignore_errors=True)

    @contextmanager
    def _without_lock(self) -> Iterator[None]:
        """Use a temporary scratch folder and no lock, since a read-only workspace can hold neither."""
        with tempfile.TemporaryDirectory(prefix="churn-") as folder:
            self.scratch = Path(folder)
            yield


@contextmanager
def interrupted_by_signals(db: LocalDatabase) -> Iterator[None]:
    """Make Ctrl-C stop a query. Python's handler runs only once DuckDB returns, which may take minutes."""
    if threading.current_thread() is not threading.main_thread():
        yield  # Signals go to the main thread.
        return
    listener, sender = socket.socketpair()
    sender.setblocking(False)
    received: set[int] = set()

    def watch() -> None:
        with listener:
            while signals := listener.recv(64):
                received.update(signals)
                if {signal.SIGINT, signal.SIGTERM}.intersection(signals):
                    db.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    # Python writes a signal's number there as it arrives, whatever the main thread is doing.
    previous = signal.set_wakeup_fd(sender.fileno())
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous)
        sender.close()
        watcher.join()
        # A library may have swallowed the KeyboardInterrupt, or made it an error that the run survives.
        if signal.SIGINT in received:
            raise KeyboardInterrupt


def _file_stamp(path: Path) -> object:
    return path.exists() and ((status := path.stat()).st_mtime_ns, status.st_size)

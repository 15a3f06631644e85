"""One run's hold on a workspace, which all its flows and steps share."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

from c45core.engine.database import LocalDatabase
from c45core.warehouse.connection import is_writable, open_warehouse
from c45core.workspace.layers import Layer
from c45core.workspace.settings_file import read_settings
from c45core.workspace.write_lock import LOCK, write_lock
from flows.display.console import tell
from flows.workspace.permissions import private_workspace
from flows.workspace.settings import Settings

if TYPE_CHECKING:
    from c45core.ingest.schema_inference import SchemaInferrer

_with_turn: ContextVar[tuple["Visit", ...]] = ContextVar("visits", default=())


class Visit:
    """It reads each settings file once, examines each extract once, and keeps the warehouse open."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.scratch = root / ".scratch"
        self.lock = root / LOCK
        self.resolved: dict[str, Any] = {}  # what has been made of the settings files
        self._written: dict[Path, tuple[object, Layer]] = {}
        self._examiner: SchemaInferrer | None = None
        self._db: LocalDatabase | None = None
        self._is_read_only = False
        self._copies, self._connection = ExitStack(), ExitStack()

    @classmethod
    def of(cls, root: Path) -> "Visit":
        """Return the one whose turn it is, if the caller is part of it, or else a new one."""
        return next((visit for visit in _with_turn.get() if visit.root == root), None) or cls(root)

    @property
    def has_turn(self) -> bool:
        return self in _with_turn.get()

    def written(self, path: Path) -> Layer:
        if path not in self._written:
            self._written[path] = _stamp(path), read_settings(path, Settings.model_fields)
        return self._written[path][1]

    def amend(self, path: Path, section: Layer) -> None:
        """Take note of what this run itself has written."""
        self._written[path] = _stamp(path), self.written(path) | section
        self.resolved.clear()

    def forget(self, path: Path) -> None:
        self._written.pop(path, None)
        self.resolved.clear()

    @property
    def examiner(self) -> "SchemaInferrer":
        from c45core.ingest.schema_inference import (
            SchemaInferrer,  # `churn status` should not wait for the readers
        )

        if self._examiner is None:
            # A first run's input is checked before there is a workspace, and may yet be refused.
            folder = tempfile.TemporaryDirectory(prefix="churn-", dir=self.scratch if self.has_turn else None)
            self._examiner = SchemaInferrer(Path(self._copies.enter_context(folder)))
        return self._examiner

    @contextmanager
    def warehouse(self, path: Path, *, read_only: bool, memory_limit: str | None) -> Iterator[LocalDatabase]:
        """Use it within the turn, which closes it."""
        if self._db is None or (self._is_read_only and not read_only):
            self._disconnect()
            opening = open_warehouse(
                path, spill_folder=self.scratch / "spill", read_only=read_only, memory_limit=memory_limit
            )
            self._db, self._is_read_only = self._connection.enter_context(opening), read_only
        try:
            yield self._db
        except BaseException:
            self._disconnect()  # After a full disk, DuckDB refuses all else on that connection.
            raise

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Have the workspace to this run alone. Turns nest, and a killed process loses its turn."""
        if self.has_turn:
            yield
            return
        with private_workspace(self.root), self._locked() if is_writable(self.lock) else self._unlocked():
            # The run that had the last turn may have learnt new columns.
            for path in [path for path, (stamp, _) in self._written.items() if stamp != _stamp(path)]:
                self.forget(path)
            token = _with_turn.set((*_with_turn.get(), self))
            try:
                yield
            finally:
                _with_turn.reset(token)
                self.close()

    def close(self) -> None:
        self._examiner = None
        with self._copies:
            self._disconnect()

    def _disconnect(self) -> None:
        self._db = None
        self._connection.close()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with write_lock(
            self.root, lambda: tell(f"Waiting for another churn command to finish in {self.root}")
        ):
            shutil.rmtree(self.scratch, ignore_errors=True)
            self.scratch.mkdir(exist_ok=True)
            try:
                yield
            finally:
                shutil.rmtree(self.scratch, ignore_errors=True)

    @contextmanager
    def _unlocked(self) -> Iterator[None]:
        """A workspace that cannot be written has no place for a lock or for scratch files."""
        with tempfile.TemporaryDirectory(prefix="churn-") as folder:
            self.scratch = Path(folder)
            yield


def _stamp(path: Path) -> object:
    return path.exists() and ((status := path.stat()).st_mtime_ns, status.st_size)

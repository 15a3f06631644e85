"""The one folder that holds all state, and the lock by which commands take turns in it."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from pydantic import ByteSize, TypeAdapter

from c45core.data.contract import Contract
from c45core.data.warehouse import open_warehouse
from c45core.engine.duck import Database
from c45core.errors import InputError
from flows.workspace import settings_files
from flows.display.console import tell
from flows.workspace.interrupts import interruptible
from flows.workspace.settings import Layer, Settings, TrackingSettings, resolve

DEFAULT_FOLDER = "churn-workspace"
SQLITE = "sqlite:///"
# What a command holds beside DuckDB: Python, Prefect, MLflow, and the companions' sample and batches.
BYTES_OUTSIDE_DUCKDB = 900_000_000


class Workspace:
    """Paths and settings. `flags` override churn.yml for as long as this object is used."""

    def __init__(self, root: Path, flags: Layer | None = None) -> None:
        self.root = root
        self.flags = flags or {}
        self.churn_yml = root / "churn.yml"
        self.mlflow_yml = root / "mlflow.yml"
        self.warehouse = root / "warehouse.duckdb"
        self.inbox = root / "inbox"
        self.scratch = root / ".scratch"
        self.mlflow = root / "mlflow"
        self.prefect = root / "prefect"

    @classmethod
    def locate(cls, path: str | Path | None = None, flags: Layer | None = None) -> Self:
        root = Path(path or os.environ.get("CHURN_WORKSPACE") or DEFAULT_FOLDER).expanduser().resolve()
        if root.is_file():
            raise InputError(f"The workspace {root} is a file. Name a folder with --workspace.")
        return cls(root, flags)

    @property
    def settings(self) -> Settings:
        written = settings_files.read_settings(self.churn_yml)
        settings = resolve(Settings, str(self.churn_yml), written, self.flags)
        if (excluded := settings.campaign.do_not_contact) is None:
            return settings
        # A scheduled run has no current folder to speak of.
        campaign = settings.campaign.model_copy(update={"do_not_contact": self.root / excluded.expanduser()})
        return settings.model_copy(update={"campaign": campaign})

    @property
    def tracking(self) -> TrackingSettings:
        written = settings_files.read_settings(self.mlflow_yml)
        return resolve(TrackingSettings, str(self.mlflow_yml), written, {})

    @property
    def embedded_uri(self) -> str:
        return SQLITE + (self.mlflow / "mlflow.db").as_posix()

    @property
    def tracking_uri(self) -> str:
        return self._spelt_one_way(self.tracking.tracking_uri) or self.embedded_uri

    @property
    def registry_uri(self) -> str:
        return self._spelt_one_way(self.tracking.registry_uri) or self.tracking_uri

    def _spelt_one_way(self, uri: str | None) -> str | None:
        """So that the workspace's own store is known for what it is when a variable names it."""
        if uri is None or not uri.startswith(SQLITE):
            return uri
        return SQLITE + Path(uri.removeprefix(SQLITE)).resolve().as_posix()

    def out(self, month: str) -> Path:
        return self.root / "out" / month

    def create(self) -> None:
        """Make what is lacking, and leave alone what is there."""
        self.inbox.mkdir(parents=True, exist_ok=True)
        if not self.churn_yml.exists():
            settings_files.write_text(self.churn_yml, settings_files.default_churn_yml())
        if not self.mlflow_yml.exists():
            settings_files.write_text(self.mlflow_yml, settings_files.default_mlflow_yml())

    def require_data(self) -> None:
        if not self.warehouse.exists():
            raise InputError(
                f"There is no data in {self.root} yet. Start with `churn run FILE --id ID --label LABEL`, "
                "or name another folder with --workspace."
            )

    def remember(self, contract: Contract) -> None:
        settings_files.remember_contract(self.churn_yml, contract)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Have the workspace to this process alone. Turns nest, and a killed process loses its turn."""
        self.root.mkdir(parents=True, exist_ok=True)
        lock = _lock(self.root)
        if lock.is_locked:
            yield
            return
        try:
            lock.acquire(timeout=0.3)
        except Timeout:
            tell(f"Waiting for another churn command to finish in {self.root}")
            lock.acquire()
        try:
            shutil.rmtree(self.scratch, ignore_errors=True)
            yield
        finally:
            shutil.rmtree(self.scratch, ignore_errors=True)
            lock.release()

    @contextmanager
    def open(self, *, read_only: bool = False) -> Iterator[Database]:
        """Open the warehouse, in a turn."""
        if read_only:
            self.require_data()
        with (
            self.turn(),
            open_warehouse(
                self.warehouse,
                read_only=read_only,
                memory_limit=duckdb_share(self.settings.memory_limit),
                spill_folder=self.scratch,
            ) as db,
            interruptible(db),
        ):
            yield db

    @contextmanager
    def open_empty(self) -> Iterator[Database]:
        """Open a warehouse in memory, which leaves no trace of the workspace."""
        with (
            tempfile.TemporaryDirectory(prefix="churn-") as spill,
            open_warehouse(
                ":memory:", memory_limit=duckdb_share(self.settings.memory_limit), spill_folder=Path(spill)
            ) as db,
            interruptible(db),
        ):
            yield db


@contextmanager
def working_in(path: str | None, flags: Layer | None = None) -> Iterator[Workspace]:
    """How every flow begins: with its turn in a workspace that exists."""
    ws = Workspace.locate(path, flags)
    with ws.turn():
        ws.create()
        yield ws


def duckdb_share(memory_limit: str | None) -> str | None:
    """`memory_limit` bounds the whole command, of which DuckDB is only a part."""
    if memory_limit is None:
        return None
    limit = TypeAdapter(ByteSize).validate_python(memory_limit)
    return f"{max(limit - BYTES_OUTSIDE_DUCKDB, limit // 4) // 1_000_000}MB"


@cache
def _lock(root: Path) -> FileLock:
    return FileLock(root / ".lock", thread_local=False)

"""The one folder that holds all state."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Self, cast

from pydantic import ByteSize, TypeAdapter

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.warehouse.connection import is_writable, open_warehouse
from c45core.warehouse.contract import Contract
from c45core.workspace.layers import Layer
from flows.tracking.store import MlflowStore
from flows.workspace import settings_files
from flows.workspace.credential import mlflow_login, served_credential
from flows.workspace.interrupts import interruptible
from flows.workspace.served import MLFLOW_ADDRESS, is_served_at
from flows.workspace.settings import MLFLOW_VARIABLES, Settings, TrackingSettings
from flows.workspace.visit import Visit

DEFAULT_FOLDER = "churn-workspace"
# What a command holds beside DuckDB: Python, Prefect, MLflow, and the companions' sample and batches.
BYTES_OUTSIDE_DUCKDB = 900_000_000


class Workspace:
    """Paths and settings. `flags` override churn.yml for as long as this object is used."""

    def __init__(self, root: Path, flags: Layer | None = None, visit: Visit | None = None) -> None:
        self.root = root
        self.flags = flags or {}
        self.visit = visit or Visit.of(root)
        self.churn_yml = root / "churn.yml"
        self.mlflow_yml = root / "mlflow.yml"
        self.warehouse = root / "warehouse.duckdb"
        self.inbox = root / "inbox"
        self.prefect = root / "prefect"
        self.demo_extracts = root / "synthetic"

    @classmethod
    def locate(cls, path: str | Path | None = None, flags: Layer | None = None) -> Self:
        root = Path(path or os.environ.get("CHURN_WORKSPACE") or DEFAULT_FOLDER).expanduser().resolve()
        if root.is_file():
            raise InputError(f"The workspace {root} is a file. Name a folder with --workspace.")
        return cls(root, flags)

    def out(self, month: str) -> Path:
        return self.root / "out" / month

    @property
    def unflagged(self) -> "Workspace":
        """As a later run without this one's flags would find it."""
        return Workspace(self.root, visit=self.visit)

    @property
    def settings(self) -> Settings:
        key = f"churn.yml under {self.flags}"
        if key not in self.visit.resolved:
            settings = Settings.resolve(str(self.churn_yml), self.visit.written(self.churn_yml), self.flags)
            if (excluded := settings.campaign.do_not_contact) is not None:
                # A scheduled run has no current folder to speak of.
                campaign = settings.campaign.model_copy(
                    update={"do_not_contact": self.root / excluded.expanduser()}
                )
                settings = settings.model_copy(update={"campaign": campaign})
            self.visit.resolved[key] = settings
        return cast(Settings, self.visit.resolved[key])

    @property
    def tracking(self) -> TrackingSettings:
        if "mlflow.yml" not in self.visit.resolved:
            own = {key: os.environ.get(variable) or None for variable, key in MLFLOW_VARIABLES.items()}
            written = self.visit.written(self.mlflow_yml)
            self.visit.resolved["mlflow.yml"] = TrackingSettings.resolve(str(self.mlflow_yml), written, own)
        return cast(TrackingSettings, self.visit.resolved["mlflow.yml"])

    @property
    def mlflow(self) -> MlflowStore:
        given = self.tracking
        store = MlflowStore(
            self.root / "mlflow",
            self.visit.scratch,
            given.experiment,
            given.model_name,
            given.tracking_uri,
            given.registry_uri,
        )
        self._log_in_if_served(store)
        return store

    def _log_in_if_served(self, store: MlflowStore) -> None:
        """MLflow's client sends one login to all its servers, so each must be that of `churn serve`."""
        servers = {uri for uri in (store.tracking_uri, store.registry_uri) if uri.startswith("http")}
        if not servers or "mlflow login" in self.visit.resolved:
            return
        self.visit.resolved["mlflow login"] = True
        is_served = all(is_served_at(self.root, MLFLOW_ADDRESS, uri) for uri in servers)
        if is_served and (credential := served_credential(self.root)):
            os.environ.update(mlflow_login(credential))

    def create(self) -> None:
        """Make what is lacking, and leave alone what is there."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.inbox.mkdir(exist_ok=True)
        if not self.churn_yml.exists():
            settings_files.write_text(self.churn_yml, settings_files.default_churn_yml())
        if not self.mlflow_yml.exists():
            settings_files.write_text(self.mlflow_yml, settings_files.default_mlflow_yml())
            self.visit.forget(self.mlflow_yml)  # The user may have edited the one that was copied.

    def require_data(self) -> None:
        if not self.warehouse.exists():
            raise InputError(
                f"There is no data in {self.root} yet. Start with `churn run FILE --id ID --label LABEL`, "
                "or name another folder with --workspace."
            )

    def require_writable(self) -> None:
        if not (is_writable(self.warehouse) and is_writable(self.visit.lock)):
            raise InputError(
                f"{self.root} is read-only, so it can only be looked at. Copy it, or name another folder "
                "with --workspace."
            )

    def remember(self, contract: Contract) -> None:
        written = self.visit.written(self.churn_yml).get("data", {})
        before, after = (one.model_dump(mode="json") for one in (Contract.model_validate(written), contract))
        if before != after:
            settings_files.remember_section(self.churn_yml, "data", before, after)
            self.visit.amend(self.churn_yml, {"data": after})

    def remember_flag(self, key: str, name: str) -> None:
        """Write a flag of this run to churn.yml, if it was given."""
        if self.flags.get(key, {}).get(name) is not None:
            self.remember_values(key, {name: getattr(getattr(self.settings, key), name)})

    def remember_values(self, key: str, values: Layer) -> None:
        written = self.visit.written(self.churn_yml).get(key, {})
        settings_files.remember_section(
            self.churn_yml, key, {name: written.get(name) for name in values}, values
        )
        self.visit.amend(self.churn_yml, {key: written | values})

    def turn(self) -> AbstractContextManager[None]:
        return self.visit.turn()

    @contextmanager
    def open(self, *, read_only: bool = False) -> Iterator[Database]:
        """Use the warehouse, in a turn."""
        (self.require_data if read_only else self.require_writable)()
        with (
            self.turn(),
            self.visit.warehouse(self.warehouse, read_only=read_only, memory_limit=self.duckdb_memory) as db,
            interruptible(db),
        ):
            yield db

    @contextmanager
    def open_for_trial(self) -> Iterator[Database]:
        """Whatever the block stores is taken back."""
        with (
            self.open() if self.warehouse.exists() else self.open_empty() as db,
            db.local.transaction(dry_run=True),
        ):
            yield db

    @contextmanager
    def open_empty(self) -> Iterator[Database]:
        """Open a warehouse in memory, which leaves no trace of the workspace."""
        with (
            tempfile.TemporaryDirectory(prefix="churn-") as spill,
            open_warehouse(":memory:", memory_limit=self.duckdb_memory, spill_folder=Path(spill)) as db,
            interruptible(db),
        ):
            yield db

    @property
    def duckdb_memory(self) -> str | None:
        """`memory_limit` bounds the whole command, of which DuckDB is only a part."""
        if self.settings.memory_limit is None:
            return None
        limit = TypeAdapter(ByteSize).validate_python(self.settings.memory_limit)
        return f"{max(limit - BYTES_OUTSIDE_DUCKDB, limit // 4) // 1_000_000}MB"

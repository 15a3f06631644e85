"""The one folder that holds all state."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Self

from pydantic import ByteSize, TypeAdapter

from c45core.atomic import atomic_path
from c45core.engine.database import LocalDatabase
from c45core.engine.duck import open_duckdb
from c45core.errors import InputError
from c45core.models.versions import list_versions
from c45core.outcomes.months import list_outcomes
from c45core.outcomes.sources import Silence
from c45core.warehouse.connection import is_writable, open_warehouse
from c45core.warehouse.contract import Contract
from c45core.warehouse.logs import list_logs
from c45core.workspace.layers import Layer
from c45core.workspace.locks import WAREHOUSE
from c45core.workspace.session import Session, interrupted_by_signals
from c45core.workspace.settings import MLFLOW_VARIABLES, Settings, TrackingSettings
from c45core.workspace.settings_writer import (
    default_churn_yml,
    default_mlflow_yml,
    update_section,
    write_text,
)

DEFAULT_FOLDER = "churn-workspace"
# What a command holds beside DuckDB: Python, Prefect, MLflow, and the blend's sample and batches.
BYTES_OUTSIDE_DUCKDB = 900_000_000


class Workspace:
    """Paths and settings. `flags` override churn.yml for as long as this object is used."""

    def __init__(self, root: Path, flags: Layer | None = None, session: Session | None = None) -> None:
        self.root = root
        self.flags = flags or {}
        self.session = session or Session.of(root)
        self.churn_yml = root / "churn.yml"
        self.mlflow_yml = root / "mlflow.yml"
        self.warehouse = root / WAREHOUSE
        self.inbox = root / "inbox"
        self.prefect = root / "prefect"
        self.demo_extracts = root / "synthetic"

    @classmethod
    def locate(cls, path: str | Path | None = None) -> Self:
        root = Path(path or os.environ.get("CHURN_WORKSPACE") or DEFAULT_FOLDER).expanduser().resolve()
        if root.is_file():
            raise InputError("workspace_is_file", root=str(root))
        return cls(root)

    def with_flags(self, flags: Layer) -> "Workspace":
        return Workspace(self.root, flags, self.session)

    def out(self, month: str) -> Path:
        return self.root / "out" / month

    @property
    def settings(self) -> Settings:
        cache, key = self.session.settings_by_flags, repr(self.flags)
        if key not in cache:
            settings = Settings.resolve(self.churn_yml, self.session.read_file(self.churn_yml), self.flags)
            if (excluded := settings.campaign.do_not_contact) is not None:
                # A relative path starts at the workspace, because a scheduled run has no current folder.
                path = self.root / excluded.expanduser()
                campaign = settings.campaign.model_copy(update={"do_not_contact": path})
                settings = settings.model_copy(update={"campaign": campaign})
            cache[key] = settings.with_modules_in(self.root) if settings.custom_models else settings
        return cache[key]

    @property
    def saved_settings(self) -> Settings:
        """The settings that a later run without these flags would have."""
        return self.with_flags({}).settings

    @property
    def tracking(self) -> TrackingSettings:
        variables = {key: os.environ.get(variable) or None for variable, key in MLFLOW_VARIABLES.items()}
        return TrackingSettings.resolve(self.mlflow_yml, self.session.read_file(self.mlflow_yml), variables)

    def create(self) -> None:
        """Create the folders and settings files that do not exist yet."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.inbox.mkdir(exist_ok=True)
        if not self.churn_yml.exists():
            write_text(self.churn_yml, default_churn_yml())
        if not self.mlflow_yml.exists():
            write_text(self.mlflow_yml, default_mlflow_yml())
            self.session.forget_file(self.mlflow_yml)  # The user may have edited the one that was copied.

    def require_data(self) -> None:
        if not self.warehouse.exists():
            raise InputError("workspace_has_no_data", root=str(self.root))

    def require_writable(self) -> None:
        if not (is_writable(self.warehouse) and is_writable(self.session.lock_file)):
            raise InputError("workspace_read_only", root=str(self.root))

    def save_contract(self, contract: Contract) -> None:
        """Write the column contract to `data` in churn.yml, where it differs."""
        saved = Contract.model_validate(self.session.read_file(self.churn_yml).get("data", {}))
        before, after = saved.model_dump(mode="json"), contract.model_dump(mode="json")
        if before != after:
            update_section(self.churn_yml, "data", before, after)
            self.session.update_cached_file(self.churn_yml, {"data": after})

    def save_flags(self, section: str, *names: str) -> None:
        """Write those of these flags that were given to churn.yml."""
        for name in names:
            if self.flags.get(section, {}).get(name) is not None:
                self.save_settings(section, {name: getattr(getattr(self.settings, section), name)})

    def save_settings(self, section: str, values: Layer) -> None:
        saved = self.session.read_file(self.churn_yml).get(section, {})
        update_section(self.churn_yml, section, {name: saved.get(name) for name in values}, values)
        self.session.update_cached_file(self.churn_yml, {section: saved | values})

    def lock(self) -> AbstractContextManager[None]:
        return self.session.lock()

    @contextmanager
    def open(self, *, read_only: bool = False) -> Iterator[LocalDatabase]:
        """Open the warehouse under the write lock."""
        if read_only:
            self.require_data()
        else:
            self.require_writable()
        with (
            self.lock(),
            self.session.connection(
                read_only=read_only, memory_limit=self.duckdb_memory, on_migration=self._migrate_settings
            ) as db,
            interrupted_by_signals(db),
        ):
            yield db

    @contextmanager
    def replacing_warehouse(self) -> Iterator[LocalDatabase]:
        """Yield an empty database that replaces the warehouse if the block succeeds."""
        with self.open() as db:
            # A write-ahead log that outlived the old file would be applied to the new one.
            db.execute("engine/catalog.checkpoint")
        self.session.disconnect()
        with (
            atomic_path(self.warehouse) as path,
            open_duckdb(
                path, memory_limit=self.duckdb_memory, spill_folder=self.session.scratch / "spill"
            ) as new,
            interrupted_by_signals(new),
        ):
            yield new

    def _migrate_settings(self, db: LocalDatabase) -> None:
        """Bring churn.yml to format 3, before the warehouse's migration is committed.

        Release 0.1 took every log as activity, without writing that down. Its models were trained that way.
        """
        outcomes = self.saved_settings.outcomes
        if outcomes.silent_months is not None and outcomes.activity is None and self.churn_yml.exists():
            is_by_silence = any(
                month.source == Silence.name and month.is_known for month in list_outcomes(db)
            )
            if is_by_silence and list_versions(db):
                self.save_settings("outcomes", {"activity": [*list_logs(db)]})

    @contextmanager
    def open_dry_run(self) -> Iterator[LocalDatabase]:
        """Open the warehouse in a transaction that is always rolled back."""
        with (
            self.open() if self.warehouse.exists() else self.open_empty() as db,
            db.transaction(dry_run=True),
        ):
            yield db

    @contextmanager
    def open_empty(self) -> Iterator[LocalDatabase]:
        """Open a warehouse in memory, which leaves no trace in the workspace."""
        with open_warehouse(":memory:", memory_limit=self.duckdb_memory) as db, interrupted_by_signals(db):
            yield db

    @property
    def duckdb_memory(self) -> str | None:
        """DuckDB's share of `memory_limit`, which bounds the whole command."""
        if self.settings.memory_limit is None:
            return None
        limit = TypeAdapter(ByteSize).validate_python(self.settings.memory_limit)
        return f"{max(limit - BYTES_OUTSIDE_DUCKDB, limit // 4) // 1_000_000}MB"

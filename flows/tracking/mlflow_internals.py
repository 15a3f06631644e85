"""Every use of MLflow's private API: its SQLite tables and migrations, two caches, and its server's start-up.

`tests/flows/tracking/test_mlflow_internals.py` fails when a release of MLflow changes one of them.
The one exception is the CSV parser in `served_model.py`, which must travel with each registered model.
A `folder` here is the folder of the embedded store, which is the SQLite store inside a workspace.
MLflow is imported inside the functions, so that reading the champion does not wait for it.
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from c45core.atomic import atomic_path
from c45core.engine.queries import render
from c45core.errors import InputError, ServiceError
from c45core.progress import notify
from c45core.wording import tr
from flows.empty_stores import copy_empty_store, copy_store, keep_empty_store

if TYPE_CHECKING:
    from starlette.types import ASGIApp

STORE_FILE = "mlflow.db"
SQLITE = "sqlite:///"
ARTIFACTS = "/mlflow/artifacts/"

# MLflow keeps absolute addresses in these columns, and would go on using them in a moved or copied workspace.
ADDRESS_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "storage_location"),
)


def sqlite_uri(file: Path) -> str:
    return SQLITE + file.as_posix()


def read_champion(folder: Path, model_name: str) -> str | None:
    if not (folder / STORE_FILE).exists():
        return None
    versions = _select(folder / STORE_FILE, "champion", model_name=model_name)
    return versions[0] if versions else None


def read_model_tag(folder: Path, model_name: str, key: str) -> str | None:
    if not (folder / STORE_FILE).exists():
        return None
    values = _select(folder / STORE_FILE, "model_tag", model_name=model_name, key=key)
    return values[0] if values else None


def prepare_store(folder: Path) -> None:
    """Create the store, or update it for the installed MLflow and the workspace's current location."""
    file = folder / STORE_FILE
    if not file.exists():
        _create(file, folder)
    elif revision := _outdated_revision(file):
        # MLflow's migrations cannot be undone or resumed, so they run on a copy, and the original is kept.
        backup = file.with_name(f"{file.name}.before-{revision}")
        notify(tr("progress_migrating_mlflow", backup=backup))
        with atomic_path(backup) as partial:
            copy_store(file, partial)
        with atomic_path(file) as partial:
            copy_store(file, partial)
            _migrate(partial)
    _relocate_artifacts(file, folder)
    _clear_artifact_cache()


@contextmanager
def readable_store(folder: Path) -> Iterator[str]:
    """Yield the store's URI, or that of a temporary copy if `prepare_store` would change the store."""
    file = folder / STORE_FILE
    if file.exists() and not _outdated_revision(file) and not _former_artifact_roots(file, folder):
        yield sqlite_uri(file)
        return
    with tempfile.TemporaryDirectory(prefix="churn-") as scratch:
        copy = Path(scratch, STORE_FILE)
        if file.exists():
            copy_store(file, copy)
            if _outdated_revision(copy):
                _migrate(copy)
            _relocate_artifacts(copy, folder)
        else:
            _create(copy, Path(scratch, "mlflow"))
        yield sqlite_uri(copy)


def create_server_app(tracking_uri: str, registry_uri: str, artifact_root: str) -> "ASGIApp":
    """Set up MLflow's web application as `mlflow server` does. That command cannot add middleware."""
    from mlflow.server import constants, handlers

    os.environ[constants.BACKEND_STORE_URI_ENV_VAR] = tracking_uri
    os.environ[constants.REGISTRY_STORE_URI_ENV_VAR] = registry_uri
    os.environ[constants.ARTIFACT_ROOT_ENV_VAR] = artifact_root
    # This tells MLflow that the process is a server, in which it must not run stored code.
    os.environ["_MLFLOW_SERVER_BOOT_ID"] = uuid4().hex
    handlers.initialize_backend_stores(tracking_uri, registry_uri, artifact_root)
    from mlflow.server.fastapi_app import app

    return app


def import_store_ahead() -> None:
    """Import the slow module that MLflow would otherwise import on the first use of a SQL store."""
    import mlflow.store.tracking.sqlalchemy_store  # noqa: F401


def list_packages_ahead() -> None:
    """Read the list of installed packages, which MLflow would otherwise do when it first logs a model."""
    from mlflow.utils import requirements_utils

    getattr(requirements_utils, "_init_packages_to_modules_map", lambda: None)()


def _create(file: Path, folder: Path) -> None:
    # MLflow cannot repair a store whose creation was interrupted.
    with atomic_path(file) as partial:
        if not copy_empty_store("mlflow", partial):
            from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

            SqlAlchemyStore(sqlite_uri(partial), "file://" + ARTIFACTS.rstrip("/")).engine.dispose()
            keep_empty_store("mlflow", partial)
        _relocate_artifacts(partial, folder)


def _outdated_revision(file: Path) -> str | None:
    """Return the store's schema revision, if it is older than the installed MLflow's."""
    (revision,) = _select(file, "revision")
    if revision not in _known_revisions():
        raise InputError("mlflow_store_newer", file=file)
    return None if revision == _known_revisions()[0] else revision


@cache
def _known_revisions() -> list[str]:
    """Return the schema revisions that the installed MLflow knows, newest first."""
    from alembic.script import ScriptDirectory
    from mlflow.store import db_migrations

    scripts = ScriptDirectory(str(Path(db_migrations.__file__).parent))
    return [script.revision for script in scripts.walk_revisions()]


def _migrate(file: Path) -> None:
    command = [sys.executable, "-P", "-m", "mlflow", "db", "upgrade", sqlite_uri(file)]
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode:
        cause = process.stderr.strip().rpartition("\n")[2]
        raise ServiceError("mlflow_migration_failed", cause=cause)


def _artifact_root(folder: Path) -> str:
    return folder.parent.as_uri() + ARTIFACTS


def _former_artifact_roots(file: Path, folder: Path) -> set[str]:
    """Return the artifact folders that the store still names from before the workspace was moved."""
    locations = _select(file, "artifact_locations")
    roots = {location.rpartition(ARTIFACTS)[0] + ARTIFACTS for location in locations if ARTIFACTS in location}
    return roots - {_artifact_root(folder)}


def _relocate_artifacts(file: Path, folder: Path) -> None:
    for old in _former_artifact_roots(file, folder):
        with closing(sqlite3.connect(file)) as store, store:
            for table, column in ADDRESS_COLUMNS:
                statement = render("tracking/store.move_artifacts", table=table, column=column)
                store.execute(statement, {"old": old, "new": _artifact_root(folder)})


def _clear_artifact_cache() -> None:
    """MLflow caches each run's artifact folder by run id, and a copied workspace has the same run ids."""
    from mlflow.tracking._tracking_service import utils

    getattr(utils, "_artifact_repos_cache", {}).clear()


def _select(file: Path, query: str, **parameters: str) -> list[str]:
    """Run a one-column query of sql/tracking/store.sql."""
    with closing(sqlite3.connect(file)) as store:
        return [str(value) for (value,) in store.execute(render(f"tracking/store.{query}"), parameters)]

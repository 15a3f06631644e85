"""The workspace's own MLflow store, as far as it can be reached without importing MLflow."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import cache
from pathlib import Path

from c45core.atomic import atomic_path
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.warehouse.connection import is_writable
from flows.display.console import tell
from flows.display.errors import ServiceError

ARTIFACTS = "/mlflow/artifacts/"

# MLflow keeps absolute addresses in these, and would go on using them in a copied workspace.
ADDRESS_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "storage_location"),
)


def prepare_store(folder: Path) -> None:
    """Create the store, or bring it up to the installed MLflow and to where the workspace now lies."""
    if (folder / "mlflow.db").exists():
        _migrate(folder / "mlflow.db")
        _follow_move(folder)
    else:
        _create(folder)


def read_champion(folder: Path, model_name: str) -> str | None:
    if not (folder / "mlflow.db").exists():
        return None
    if is_writable(folder / "mlflow.db"):
        _follow_move(folder)
    with closing(sqlite3.connect(folder / "mlflow.db")) as store:
        row = store.execute(render("tracking/store.champion"), {"model_name": model_name}).fetchone()
    return None if row is None else str(row[0])


def _create(folder: Path) -> None:
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore  # only this needs MLflow

    # MLflow cannot mend a store whose creation was cut short.
    with atomic_path(folder / "mlflow.db") as partial:
        SqlAlchemyStore(f"sqlite:///{partial.as_posix()}", (folder / "artifacts").as_uri()).engine.dispose()


def _migrate(file: Path) -> None:
    """MLflow's migrations cannot be undone or resumed, so they run on a copy, and the original is kept."""
    with closing(sqlite3.connect(file)) as store:
        (revision,) = store.execute(render("tracking/store.revision")).fetchone()
    if revision == (known := _known_revisions())[0]:
        return
    if revision not in known:
        raise InputError(f"{file} was written by a newer MLflow, and was not changed. Upgrade MLflow.")
    backup = file.with_name(f"{file.name}.before-{revision}")
    tell(f"Migrating MLflow's store to the installed version. The old one is kept as {backup}.")
    for target in (backup, file):
        with atomic_path(target) as partial:
            with closing(sqlite3.connect(file)) as store, closing(sqlite3.connect(partial)) as copy:
                store.backup(copy)
            if target == file:
                _upgrade(partial)


def _upgrade(file: Path) -> None:
    command = [sys.executable, "-P", "-m", "mlflow", "db", "upgrade", f"sqlite:///{file.as_posix()}"]
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise ServiceError(f"MLflow could not migrate its store, which is as it was: {cause}")


@cache
def _known_revisions() -> list[str]:
    """Those of the installed MLflow, the newest first."""
    from alembic.script import ScriptDirectory
    from mlflow.store import db_migrations

    scripts = ScriptDirectory(str(Path(db_migrations.__file__).parent))
    return [script.revision for script in scripts.walk_revisions()]


def _follow_move(folder: Path) -> None:
    new = folder.parent.as_uri() + ARTIFACTS
    with closing(sqlite3.connect(folder / "mlflow.db")) as store, store:
        locations = [location for (location,) in store.execute(render("tracking/store.artifact_locations"))]
        folders = {place.rpartition(ARTIFACTS)[0] + ARTIFACTS for place in locations if ARTIFACTS in place}
        for old in folders - {new}:
            for table, column in ADDRESS_COLUMNS:
                store.execute(
                    render("tracking/store.move_artifacts", table=table, column=column),
                    {"old": old, "new": new},
                )

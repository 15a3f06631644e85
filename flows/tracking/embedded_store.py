"""The workspace's own MLflow store, as far as it can be reached without importing MLflow."""

import sqlite3
from contextlib import closing
from pathlib import Path

from c45core.atomic import atomic_path
from c45core.data.warehouse import is_writable
from c45core.engine.queries import render

ARTIFACTS = "/mlflow/artifacts/"

# MLflow keeps absolute addresses in these, and would go on using them in a copied workspace.
ADDRESS_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "storage_location"),
)


def prepare_store(folder: Path) -> None:
    """Create the store, or point it at its own artifacts if the workspace has been copied or moved."""
    if (folder / "mlflow.db").exists():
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
        partial.with_name(f"{partial.name}-journal").unlink(missing_ok=True)
        SqlAlchemyStore(f"sqlite:///{partial.as_posix()}", (folder / "artifacts").as_uri()).engine.dispose()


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

"""Finding the champion quickly: with the workspace's own store, MLflow is not even imported."""

from typing import TYPE_CHECKING

from c45core.engine.duck import Database
from c45core.errors import InputError
from flows.tracking.embedded_store import read_champion
from flows.workspace.folder import Workspace

if TYPE_CHECKING:
    from c45core.models.document import ChurnModel

NO_CHAMPION = (
    "There is no champion model yet. Train one on an extract that says who left: "
    "`churn run FILE --id ID --label LABEL`."
)


def champion_version(ws: Workspace) -> str | None:
    if ws.registry_uri == ws.embedded_uri:
        return read_champion(ws.mlflow, ws.tracking.model_name)
    from flows.tracking.registry import Registry

    return Registry(ws).champion()


def require_champion(ws: Workspace) -> str:
    version = champion_version(ws)
    if version is None:
        raise InputError(NO_CHAMPION)
    return version


def read_model(ws: Workspace, db: Database, version: str) -> "ChurnModel":
    from c45core.models.versions import list_models, load_model

    # Another registry's numbers need not mean the same models as the warehouse's copies.
    if ws.registry_uri == ws.embedded_uri and any(stored.version == version for stored in list_models(db)):
        return load_model(db, version)
    from flows.tracking.registry import Registry

    return Registry(ws).load(version)

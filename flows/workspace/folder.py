# OLD module -> c45core.workspace.folder
import os

from c45core.workspace.folder import Workspace as Workspace
from c45core.workspace.servers import MLFLOW_ADDRESS, is_served_at, mlflow_login, served_credential
from flows.tracking.store import MlflowStore


def mlflow_store(ws: Workspace) -> MlflowStore:
    g = ws.tracking
    store = MlflowStore(
        ws.root / "mlflow", ws.session.scratch, g.experiment, g.model_name, g.tracking_uri, g.registry_uri
    )
    servers = {uri for uri in (store.tracking_uri, store.registry_uri) if uri.startswith("http")}
    is_served = servers and all(is_served_at(ws.root, MLFLOW_ADDRESS, uri) for uri in servers)
    if is_served and (credential := served_credential(ws.root)):
        os.environ.update(mlflow_login(credential))
    return store

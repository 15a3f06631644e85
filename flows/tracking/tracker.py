"""The entry to this package: the pipeline's `Tracker` for a workspace. Opening it does not import MLflow."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from c45core.workspace.servers import MLFLOW_ADDRESS, is_served_at, mlflow_login, served_credential
from flows.tracking.registry import MlflowRegistry
from flows.tracking.store import MlflowStore

if TYPE_CHECKING:
    from c45core.workspace.folder import Workspace
    from flows.tracking.runs import MlflowRunLogger


def open_tracker(ws: Workspace) -> MlflowTracker:
    settings = ws.tracking
    store = MlflowStore(
        ws.root / "mlflow",
        ws.session.scratch,
        settings.experiment,
        settings.model_name,
        settings.tracking_uri,
        settings.registry_uri,
    )
    _log_in_if_served(ws.root, store)
    return MlflowTracker(store)


def _log_in_if_served(root: Path, store: MlflowStore) -> None:
    """Give MLflow's client the credential of `churn serve`, if that is the server in use."""
    servers = {uri for uri in (store.tracking_uri, store.registry_uri) if uri.startswith("http")}
    # The client sends one login to all its servers, so the credential must not be set if any is another's.
    is_served = bool(servers) and all(is_served_at(root, MLFLOW_ADDRESS, uri) for uri in servers)
    if is_served and (credential := served_credential(root)):
        os.environ.update(mlflow_login(credential))


class MlflowTracker:
    def __init__(self, store: MlflowStore) -> None:
        self.store = store
        self.registry = MlflowRegistry(store)

    def require_reachable(self) -> None:
        self.store.require_reachable()

    def connect(self) -> MlflowRunLogger:
        from flows.tracking.runs import MlflowRunLogger  # imports MLflow

        return MlflowRunLogger(self.store)

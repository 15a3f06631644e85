"""The entry to this package: the pipeline's `Tracker` for a workspace. Opening it does not import MLflow."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from c45core.workspace.servers import MLFLOW_ADDRESS, is_served_at, mlflow_login, served_credential
from flows.tracking.registry import MlflowRegistry
from flows.tracking.store import MlflowStore

if TYPE_CHECKING:
    from c45core.campaign.uplift_model import UpliftModel
    from c45core.evaluation.backtest import BacktestMonth
    from c45core.evaluation.drift import Drift
    from c45core.models.document import ChurnModel
    from c45core.models.versions import Decision
    from c45core.scores.realised import Realised
    from c45core.workspace.folder import Workspace
    from flows.tracking.runs import RunLogger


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
    """Each logging method connects anew, and needs the workspace's write lock."""

    def __init__(self, store: MlflowStore) -> None:
        self.store = store
        self.registry = MlflowRegistry(store)

    def require_reachable(self) -> None:
        self.store.require_reachable()

    def log_training(self, model: ChurnModel) -> str:
        return self._connect().log_training(model)

    def log_decision(self, version: str, decision: Decision) -> None:
        self._connect().log_decision(version, decision)

    def log_manual_promotion(self, version: str, previous: str | None) -> None:
        self._connect().log_manual_promotion(version, previous)

    def log_realised(self, results: Sequence[Realised]) -> None:
        self._connect().log_realised(results)

    def log_month(
        self, version: str, month: str, drift: Sequence[Drift], report: Path, out: Path, psi_warning: float
    ) -> None:
        self._connect().log_month(version, month, drift, report, out, psi_warning)

    def log_backtest(self, months: Sequence[BacktestMonth], parameters: Mapping[str, object]) -> None:
        self._connect().log_backtest(months, parameters)

    def log_uplift(self, model: UpliftModel) -> str:
        return self._connect().log_uplift(model)

    def _connect(self) -> RunLogger:
        from flows.tracking.runs import RunLogger  # imports MLflow

        return RunLogger(self.store)

"""Prefect flows, MLflow tracking, settings and the command line. docs/architecture.md says what is public."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from flows.notebook import run_month

__all__ = ["run_month"]

# Prefect and MLflow read these when they are imported, so they are set before any module of this package.
os.environ.update(
    DO_NOT_TRACK="true",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS="false",
    PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT="false",
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_MODEL_CATALOG_URI="",
    MLFLOW_SKIP_PIP_REQUIREMENTS_CHECK="true",
    # MLflow would otherwise copy the current folder's uv.lock into every model, and write to standard output.
    MLFLOW_UV_AUTO_DETECT="false",
    MLFLOW_LOG_UV_FILES="false",
    MLFLOW_DISABLE_AGENT_HINT="true",
    MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT="true",
    MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR="false",
)
# By default a server that fails in the middle of a run is retried for minutes.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
os.environ.setdefault("PREFECT_CLIENT_MAX_RETRIES", "3")


def __getattr__(name: str) -> Any:
    """Import `run_month` on demand, because pandas would slow down the start of every command."""
    if name != "run_month":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module("flows.notebook").run_month

"""Prefect's and MLflow's applications behind the guards. Uvicorn calls these in each server's own process."""

import os
from uuid import uuid4

from starlette.types import ASGIApp

from flows.runtime.guard import LoginRequired, SameOriginOnly


def prefect_app() -> ASGIApp:
    """Prefect checks the login itself, because its UI and its WebSockets send it in their own ways."""
    from prefect.server.api.server import create_app

    return SameOriginOnly(create_app())


def mlflow_app() -> ASGIApp:
    """`mlflow server` cannot put middleware around its application, so this prepares it as that does."""
    from mlflow.server import constants, handlers

    tracking, registry, artifacts = (
        os.environ[f"MLFLOW_{name}"]
        for name in ("BACKEND_STORE_URI", "REGISTRY_STORE_URI", "DEFAULT_ARTIFACT_ROOT")
    )
    os.environ[constants.BACKEND_STORE_URI_ENV_VAR] = tracking
    os.environ[constants.REGISTRY_STORE_URI_ENV_VAR] = registry
    os.environ[constants.ARTIFACT_ROOT_ENV_VAR] = artifacts
    os.environ["_MLFLOW_SERVER_BOOT_ID"] = uuid4().hex  # By this MLflow knows not to run stored code here.
    handlers.initialize_backend_stores(tracking, registry, artifacts)
    from mlflow.server.fastapi_app import app

    # Taken out, so that the server cannot send them on as a client.
    user, password = os.environ.pop("MLFLOW_TRACKING_USERNAME"), os.environ.pop("MLFLOW_TRACKING_PASSWORD")
    return SameOriginOnly(LoginRequired(app, user, password, open_paths=["/health"]))

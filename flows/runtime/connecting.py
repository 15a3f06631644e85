"""Which Prefect server a command uses, and whether the configured servers answer."""

import os
import re
import ssl
from importlib import import_module
from threading import Thread
from urllib.error import HTTPError
from urllib.request import urlopen

from flows.display.console import progress
from flows.display.errors import ServiceError
from flows.runtime.processes import served_prefect_url, start_temporary_prefect
from flows.workspace.folder import Workspace

ANSWER_SECONDS = 5
# Imported while the server starts. None of them imports Prefect, which has to wait for the address.
SLOW_IMPORTS = ("flows.tracking.runs", "mlflow.store.tracking.sqlalchemy_store", "mlflow.pyfunc", "lightgbm")


def set_prefect_environment(ws: Workspace, verbose: bool = False) -> None:
    """Keep Prefect's files in the workspace. Prefect reads this when it is imported."""
    os.environ["PREFECT_HOME"] = str(ws.prefect)
    if not verbose:
        # Only the console falls silent: the run history still gets the logs.
        os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
        os.environ["MLFLOW_LOGGING_LEVEL"] = "ERROR"


def prepare_prefect(ws: Workspace, verbose: bool = False) -> None:
    """Use the configured server, else that of `churn serve`, else one that lasts as long as this process."""
    set_prefect_environment(ws, verbose)
    if not os.environ.get("PREFECT_API_URL"):
        progress("Starting Prefect")
        importing = Thread(target=_import_ahead, daemon=True)
        importing.start()
        os.environ["PREFECT_API_URL"] = served_prefect_url(ws.root) or start_temporary_prefect(ws.prefect)
        importing.join()


def require_prefect() -> None:
    if url := os.environ.get("PREFECT_API_URL"):
        require_server("Prefect", url, "/health")


def require_mlflow(ws: Workspace) -> None:
    for uri in {ws.tracking.tracking_uri, ws.tracking.registry_uri}:
        if uri is not None and uri.startswith(("http://", "https://")):
            require_server("MLflow", uri, "/health")
        elif uri is not None and uri.startswith(("postgresql", "mysql", "mssql")):
            _require_database(uri)


def require_server(name: str, url: str, health_path: str) -> None:
    """Fail in seconds, where the libraries' own clients would retry for minutes."""
    address = without_password(url)
    try:
        urlopen(address.rstrip("/") + health_path, timeout=ANSWER_SECONDS).close()
    except HTTPError as error:
        # A refusal is an answer too: the library's client has the credentials.
        if error.code >= 500:
            raise _unreachable(name, address, f"HTTP {error.code}") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "reason", error)
        # The library's client may also have been given a certificate to trust.
        if not isinstance(reason, ssl.SSLCertVerificationError):
            raise _unreachable(name, address, getattr(reason, "strerror", None) or reason) from None


def without_password(uri: str) -> str:
    return re.sub(r"://[^/]*@", "://", uri)


def _import_ahead() -> None:
    for module in SLOW_IMPORTS:
        import_module(module)


def _require_database(uri: str) -> None:
    import sqlalchemy

    try:
        sqlalchemy.create_engine(uri, poolclass=sqlalchemy.NullPool).connect().close()
    except sqlalchemy.exc.DBAPIError as error:
        raise _unreachable("MLflow", without_password(uri), str(error.orig).splitlines()[0]) from None


def _unreachable(name: str, address: str, reason: object) -> ServiceError:
    setting = (
        "PREFECT_API_URL" if name == "Prefect" else "MLFLOW_TRACKING_URI and the addresses in mlflow.yml"
    )
    return ServiceError(
        f"Cannot reach the {name} server at {address} ({reason}). "
        f"Start it, or unset {setting} to use the workspace's own store."
    )

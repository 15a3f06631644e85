"""Which Prefect server a typed command uses."""

import os
import tomllib
from base64 import b64encode
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib import request as http
from urllib.error import HTTPError

from c45core.errors import InputError, ServiceError, is_verbose
from c45core.pipeline.context import Request, RunContext, start_run
from c45core.wording import tr
from c45core.workspace.folder import Workspace
from c45core.workspace.servers import (
    ASKED,
    CREDENTIAL_FILE,
    SENT,
    SERVE_ADDRESS,
    is_served_at,
    served_address,
    served_credential,
)
from flows.display.console import progress, showing_progress, tell
from flows.runtime.processes import temporary_prefect
from flows.tracking.mlflow_internals import import_store_ahead, list_packages_ahead
from flows.tracking.store import ANSWER_SECONDS, MlflowStore, require_server
from flows.tracking.tracker import open_tracker

SLOW_IMPORTS = (
    "flows.runtime.decorators",
    "prefect.flow_engine",
    "prefect.task_engine",
    "flows.tracking.runs",
    "mlflow.pyfunc",
    "c45core.evaluation.new_model",
    "c45core.report.page",
)


def set_prefect_environment(ws: Workspace) -> None:
    """Keep Prefect's files in the workspace. Prefect reads this when it is imported."""
    _follow_profile()
    os.environ["PREFECT_HOME"] = str(ws.prefect)
    quieten_libraries()


def quieten_libraries() -> None:
    if not is_verbose():
        # Only the console falls silent: the run history still gets the logs.
        os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"
        os.environ["MLFLOW_LOGGING_LEVEL"] = "ERROR"


@contextmanager
def prepare_flows(ws: Workspace, request: Request, will_train: bool = False) -> Iterator[None]:
    """Validate the request, take the lock and find a server. Import flows only inside the block.

    The server is the configured one, else that of `churn serve`, else one that lasts as long as this process.
    """
    set_prefect_environment(ws)
    require_prefect()
    if (url := os.environ.get("PREFECT_API_URL")) and is_served_at(ws.root, SERVE_ADDRESS, url):
        _log_in(ws, url)
    context = RunContext(ws.with_flags(request.flags()), open_tracker, progress)
    with showing_progress(), start_run(context, request):
        if not os.environ.get("PREFECT_API_URL"):
            _connect(context, request, will_train)
        yield


def import_flow(name: str) -> Callable[..., Any]:
    """Call this within `prepare_flows`, because Prefect reads its server's address when it is imported."""
    return getattr(import_module(f"flows.{name}"), name)


def _connect(context: RunContext, request: Request, will_train: bool) -> None:
    progress(tr("progress_prefect"))
    served = _join_served_prefect(context.workspace)
    with nullcontext(served) if served else temporary_prefect(context.workspace.prefect) as url:
        os.environ["PREFECT_API_URL"] = url
        # While the server starts, the extracts are read, and a second thread does the slow imports.
        with ThreadPoolExecutor(1) as pool:
            imported = pool.submit(
                _import_ahead, open_tracker(context.workspace).store if will_train else None
            )
            request.read_ahead(context)
            imported.result()


def _join_served_prefect(ws: Workspace) -> str | None:
    """Log in to the server of `churn serve` and return its address, if there is one for this account."""
    file = ws.root / CREDENTIAL_FILE
    # In a workspace that a group shares, the other members get temporary servers on the same run history.
    if file.exists() and not os.access(file, os.R_OK):
        return None
    if url := served_address(ws.root, SERVE_ADDRESS):
        _log_in(ws, url)
    return url


def _log_in(ws: Workspace, url: str) -> None:
    """Give Prefect's client the credential, or say what is lacking where it would fail with a bare 401."""
    os.environ[SENT] = served_credential(ws.root) or os.environ.get(SENT, "")
    login = {"Authorization": f"Basic {b64encode(os.environ[SENT].encode()).decode()}"}
    with suppress(OSError):  # Any other trouble is for Prefect's client, which tries again.
        try:
            http.urlopen(
                http.Request(f"{url.rstrip('/')}/admin/version", headers=login), timeout=ANSWER_SECONDS
            ).close()
        except HTTPError as error:
            if error.code == 401:
                raise InputError(
                    "server_wants_password", variable=ASKED, file=ws.root / CREDENTIAL_FILE
                ) from None


def _follow_profile() -> None:
    """Prefect would look for the user's profiles in its new home. Their server is used if it answers."""
    home = Path(os.environ.get("PREFECT_HOME", "~/.prefect"))
    path = Path(os.environ.get("PREFECT_PROFILES_PATH") or home / "profiles.toml").expanduser().resolve()
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return
    os.environ["PREFECT_PROFILES_PATH"] = str(path)
    name = os.environ.get("PREFECT_PROFILE") or written.get("active")
    url = written.get("profiles", {}).get(name, {}).get("PREFECT_API_URL")
    if url and not os.environ.get("PREFECT_API_URL"):
        try:
            require_server("Prefect", url)
            os.environ["PREFECT_API_URL"] = url
        except ServiceError:
            tell(tr("profile_unreachable", profile=name))


def require_prefect() -> None:
    if url := os.environ.get("PREFECT_API_URL"):
        require_server("Prefect", url)


def _import_ahead(store: MlflowStore | None) -> None:
    for module in SLOW_IMPORTS:
        import_module(module)
    import_store_ahead()
    if store is None:
        return
    import_module("lightgbm")
    list_packages_ahead()
    if store.tracking_uri == store.embedded_uri and not (store.folder / "mlflow.db").exists():
        with suppress(Exception):  # The step that needs it tries again, and then the failure is on record.
            store.prepare()

"""`churn serve`: the two servers, the pages and the runner of deployments, which start and stop together."""

import os
import signal
import sys
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from filelock import FileLock, Timeout
from typer import Option

from c45core.atomic import atomic_path
from c45core.errors import InputError, ServiceError
from c45core.wording import tr
from c45core.workspace.folder import Workspace
from c45core.workspace.permissions import private_workspace
from c45core.workspace.servers import (
    MLFLOW_ADDRESS,
    PAGES_ADDRESS,
    SENT,
    SERVE_ADDRESS,
    SERVE_LOCK,
    mlflow_login,
    prepare_credential,
)
from flows.cli.announcement import announcement
from flows.cli.groups import command
from flows.display.console import progress
from flows.pages.server import serving_pages
from flows.runtime.connecting import require_prefect, set_prefect_environment
from flows.runtime.managed_process import ManagedProcess
from flows.runtime.processes import (
    ANNOUNCEMENT,
    STARTED_IN,
    Server,
    free_port,
    start_prefect,
    uvicorn_arguments,
)
from flows.tracking.store import DATABASE_SERVERS, MlflowStore
from flows.tracking.tracker import open_tracker

DATABASE_SCHEMES = ("sqlite", *DATABASE_SERVERS)


@command
def serve(
    *,
    prefect_port: Annotated[
        int | None, Option(min=1, max=65535, metavar="N", help="Prefect's port. Default: 4200.")
    ] = None,
    mlflow_port: Annotated[
        int | None, Option(min=1, max=65535, metavar="N", help="MLflow's port. Default: 5000.")
    ] = None,
    pages_port: Annotated[
        int | None,
        Option(min=1, max=65535, metavar="N", help="The port of the analyst's pages. Default: 4300."),
    ] = None,
    ws: Workspace,
) -> None:
    """Serve until Ctrl-C or SIGTERM. If a child ends, stop the rest and fail, for a supervisor to restart."""
    schedule, store = ws.settings.schedule, open_tracker(ws).store
    require_prefect()
    store.require_reachable()
    ws.require_writable()
    set_prefect_environment(ws)
    if ws.warehouse.exists():
        with ws.open(read_only=True):
            pass  # A newer format is refused here, before anything is written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    with suppress(KeyboardInterrupt), ExitStack() as running:
        running.enter_context(private_workspace(ws.root))
        _lock_serving(ws, running)
        credential = prepare_credential(ws.root)
        if not os.environ.get("PREFECT_API_URL"):
            os.environ[SENT] = credential  # The runner and its runs inherit it.
        _check_cron(ws)
        prefect_url, mlflow_url = os.environ.get("PREFECT_API_URL"), store.tracking_uri
        ports = {}
        if not prefect_url:
            ports["prefect"] = schedule.prefect_port if prefect_port is None else prefect_port
        if mlflow_url.startswith(DATABASE_SCHEMES):
            ports["mlflow"] = schedule.mlflow_port if mlflow_port is None else mlflow_port
        if pages_port is not None:
            ports["pages"] = pages_port
        ports = _free_ports(ports)
        with ws.lock():
            ws.create()
            store.prepare()

        progress(tr("progress_servers"))
        servers = []
        if "mlflow" in ports:
            servers.append(_start_mlflow(store, ports["mlflow"], credential))
            running.callback(servers[-1].process.stop)
            mlflow_url = servers[-1].url
        if not prefect_url:
            servers.append(
                start_prefect(ws.prefect, ports["prefect"], temporary=False, credential=credential)
            )
            running.callback(servers[-1].process.stop)
            prefect_url = f"{servers[-1].url}/api"
            _write_address(ws, SERVE_ADDRESS, prefect_url)
        for server in servers:
            server.wait_until_up()
        if "mlflow" in ports:
            _write_address(ws, MLFLOW_ADDRESS, mlflow_url)
        pages_url = _start_pages(ws, pages_port or schedule.pages_port, prefect_url, credential, running)
        urls = {"prefect": prefect_url, "mlflow": mlflow_url, "pages": pages_url}
        runner = _start_runner(ws, prefect_url, announcement(ws, urls, ports, credential))
        running.callback(runner.stop)
        _watch(servers, runner)


def _check_cron(ws: Workspace) -> None:
    from prefect.schedules import Cron  # Prefect reads its environment when it is imported

    line = ws.settings.schedule.cron
    try:
        if line is not None:
            Cron(line)
            if len(line.split()) > 5:
                raise ValueError("Prefect takes a sixth field for seconds")
    except ValueError:
        raise InputError("server_bad_cron", file=ws.churn_yml, line=line) from None


def _lock_serving(ws: Workspace, running: ExitStack) -> None:
    """Allow one `churn serve` for each workspace, and remove its address files before and after."""
    try:
        running.enter_context(FileLock(ws.root / SERVE_LOCK, timeout=1))
    except Timeout:
        raise InputError("server_already_running", workspace=ws.root) from None
    for address in (ws.root / file for file in (SERVE_ADDRESS, MLFLOW_ADDRESS, PAGES_ADDRESS)):
        address.unlink(missing_ok=True)
        running.callback(address.unlink, missing_ok=True)


def _write_address(ws: Workspace, file: Path, url: str) -> None:
    with atomic_path(ws.root / file) as partial:
        partial.write_text(url, encoding="utf-8")


def _free_ports(ports: dict[str, int]) -> dict[str, int]:
    """Check that each server's port is free and its own. Port 0 is replaced by any free port."""
    free: dict[str, int] = {}
    for name, port in ports.items():
        with suppress(OSError, OverflowError):
            if port not in free.values():
                free[name] = free_port(port)
        if name not in free:
            raise InputError("server_port_taken", port=port, name=name)
    return free


def _start_mlflow(store: MlflowStore, port: int, credential: str) -> Server:
    """Start MLflow's UI and API. Runs go on writing to its database directly."""
    has_registry_database = store.registry_uri.startswith(DATABASE_SCHEMES)
    environment = {
        "MLFLOW_BACKEND_STORE_URI": store.tracking_uri,
        "MLFLOW_REGISTRY_STORE_URI": store.registry_uri if has_registry_database else store.tracking_uri,
        "MLFLOW_DEFAULT_ARTIFACT_ROOT": (store.folder / "artifacts").as_uri(),
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        **mlflow_login(credential),
    }
    return Server("MLflow", uvicorn_arguments("mlflow_app"), port, store.folder / "server.log", environment)


def _start_pages(ws: Workspace, port: int, prefect_url: str, credential: str, running: ExitStack) -> str:
    """Start the analyst's pages, and return their address."""
    from flows.pages.schedule import next_run  # Prefect reads its environment when it is imported

    pages = serving_pages(ws.root, port, partial(next_run, prefect_url, ws.tracking.model_name), credential)
    url = running.enter_context(pages)
    _write_address(ws, PAGES_ADDRESS, url)
    return url


def _start_runner(ws: Workspace, prefect_url: str, announcement: str) -> ManagedProcess:
    environment = {"CHURN_WORKSPACE": str(ws.root), "PREFECT_API_URL": prefect_url, "PYTHONSAFEPATH": "1"}
    environment[ANNOUNCEMENT] = announcement
    # Prefect imports flows from the current folder first, where the user may have a `flows` of their own.
    environment[STARTED_IN] = str(Path.cwd())
    ws.prefect.mkdir(exist_ok=True)
    # The runner is killed at once: every step is safe to kill, and the next start resumes a scheduled run.
    return ManagedProcess(
        [sys.executable, "-m", "flows.cli.deployments"],
        grace=0,
        environment=environment,
        folder=ws.prefect,
    )


def _watch(servers: list[Server], runner: ManagedProcess) -> None:
    while True:
        time.sleep(1)
        for server in servers:
            if server.process.has_ended:
                raise ServiceError("server_stopped", name=server.name, log=server.log)
        if runner.has_ended:
            raise ServiceError("server_runner_stopped")

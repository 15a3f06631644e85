"""The Prefect and MLflow servers that a workspace starts for itself, on loopback."""

import atexit
import os
import socket
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlencode

from filelock import FileLock

from c45core.errors import ServiceError
from c45core.workspace.servers import (
    ASKED,
    LOOPBACK,
    PAGES_ADDRESS,
    SENT,
    bypass_proxies,
    new_credential,
    served_address,
)
from flows.empty_stores import copy_empty_store, keep_empty_store
from flows.runtime import gc_tuning, prefect_internals
from flows.runtime.managed_process import ManagedProcess

ANNOUNCEMENT = "C45CHURN_ANNOUNCEMENT"  # the variable with what the runner prints once it is ready
STARTED_IN = "C45CHURN_STARTED_IN"  # the variable with the folder at which a run's relative paths start
START_SECONDS = 300
STOP_SECONDS = 10


class Server:
    """A child process that runs a Python module on a port. It cannot outlive this process."""

    def __init__(
        self, name: str, arguments: list[str], port: int, log: Path, environment: Mapping[str, str]
    ) -> None:
        self.name, self.port, self.log = name, port, log
        self.url = f"http://{LOOPBACK}:{port}"
        bypass_proxies()
        log.parent.mkdir(parents=True, exist_ok=True)
        address = ["--host", LOOPBACK, "--port", str(port)]
        command = [sys.executable, "-P", gc_tuning.__file__, *arguments, *address]
        with log.open("wb") as output:
            # In a folder of its own, no .env or prefect.toml of the user's can give it another database.
            self.process = ManagedProcess(
                command, grace=STOP_SECONDS, output=output, environment=environment, folder=log.parent
            )

    def wait_until_up(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self.process.has_ended and time.monotonic() < deadline:
            # Both servers open their port only once they are ready to answer.
            with socket.socket() as probe:
                if probe.connect_ex((LOOPBACK, self.port)) == 0:
                    return
            time.sleep(0.05)
        self.process.stop()
        raise ServiceError("server_did_not_start", name=self.name, log=self.log)


def uvicorn_arguments(factory: str) -> list[str]:
    """Return the arguments that serve an application of `flows.runtime.guard`."""
    return ["uvicorn", "--factory", f"flows.runtime.guard:{factory}", "--log-level", "warning"]


def start_prefect(folder: Path, port: int, *, temporary: bool, credential: str | None = None) -> Server:
    with starting_prefect(folder, port, temporary=temporary, credential=credential) as server:
        return server


@contextmanager
def starting_prefect(folder: Path, port: int, *, temporary: bool, credential: str | None) -> Iterator[Server]:
    """Start Prefect on the store in `folder` while the block runs. A temporary one has no UI or schedule."""
    folder.mkdir(parents=True, exist_ok=True)
    environment = {
        "PREFECT_HOME": str(folder),
        "PREFECT_PROFILES_PATH": str(folder / "profiles.toml"),
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(folder / "ui"),
    }
    if credential is not None:
        environment[ASKED] = credential
    unfinished, migrated = folder / "store.unfinished", folder / f"store.{version('prefect')}"
    store = folder / prefect_internals.STORE_FILE
    with FileLock(folder / "start.lock"):
        # Prefect cannot repair a store whose creation was interrupted. Such a store holds no runs yet.
        if unfinished.exists() or not store.exists():
            unfinished.touch()
            prefect_internals.delete_store(folder)
            if copy_empty_store("prefect", store):
                migrated.touch()
                unfinished.unlink()
        if temporary:
            # Prefect would copy its UI even so. Only the UI needs the catalogue of blocks.
            environment["PREFECT_SERVER_UI_ENABLED"] = "false"
            environment["PREFECT_SERVER_REGISTER_BLOCKS_ON_START"] = "false"
            if migrated.exists() and not unfinished.exists():
                environment["PREFECT_SERVER_DATABASE_MIGRATE_ON_START"] = "false"
        log = folder / ("temporary.log" if temporary else "server.log")
        factory = "temporary_prefect_app" if temporary else "prefect_app"
        server = Server("Prefect", uvicorn_arguments(factory), port, log, environment)
        try:
            yield server
        except BaseException:
            server.process.stop()
            raise
        server.wait_until_up()
        if temporary and unfinished.exists():
            keep_empty_store("prefect", store)
        migrated.touch()
        unfinished.unlink(missing_ok=True)


@contextmanager
def temporary_prefect(folder: Path) -> Iterator[str]:
    """Yield the API address of a server that is up once the block ends, and lasts as long as this process.

    Enter it before importing Prefect, whose exit handlers then deliver their logs before the server stops.
    The server requires a credential that only this process knows.
    """
    os.environ[SENT] = credential = new_credential()
    with starting_prefect(folder, free_port(), temporary=True, credential=credential) as server:
        atexit.register(server.process.stop)
        yield f"{server.url}/api"


def pages_link(workspace_root: Path, port: int, month: str) -> str:
    """Return the address of a month's list: where it is served now, or else on `port`."""
    address = served_address(workspace_root, PAGES_ADDRESS) or f"http://{LOOPBACK}:{port}"
    return f"{address}/list?{urlencode({'month': month})}"


def free_port(wanted: int = 0) -> int:
    """Return `wanted`, or any free port for 0. Raises OSError if it is taken."""
    with socket.create_server((LOOPBACK, wanted)) as listener:
        return int(listener.getsockname()[1])

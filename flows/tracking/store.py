"""Where a workspace's runs and models are kept, and how to connect to that place."""

import os
import re
import ssl
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.error import HTTPError
from urllib.request import urlopen

from c45core.errors import ServiceError
from c45core.wording import Message
from flows.tracking.mlflow_internals import SQLITE, STORE_FILE, prepare_store, readable_store, sqlite_uri

if TYPE_CHECKING:
    from mlflow import MlflowClient

DATABASE_SERVERS = ("postgresql", "mysql", "mssql")
ANSWER_SECONDS = 5


@dataclass(frozen=True)
class MlflowStore:
    """MLflow's addresses for one workspace. They default to the embedded store in `folder`."""

    folder: Path
    scratch: Path
    experiment: str
    model_name: str
    configured_tracking_uri: str | None = None
    configured_registry_uri: str | None = None

    @property
    def embedded_uri(self) -> str:
        return sqlite_uri(self.folder / STORE_FILE)

    @property
    def tracking_uri(self) -> str:
        return _normalised(self.configured_tracking_uri) or self.embedded_uri

    @property
    def registry_uri(self) -> str:
        return _normalised(self.configured_registry_uri) or self.tracking_uri

    @property
    def has_own_registry(self) -> bool:
        return self.registry_uri == self.embedded_uri

    def require_reachable(self) -> None:
        for uri in {self.tracking_uri, self.registry_uri}:
            if uri.startswith(("http://", "https://")):
                require_server("MLflow", uri)
            elif uri.startswith(DATABASE_SERVERS):
                _require_database(uri)

    def prepare(self) -> None:
        """Create or update the embedded store, if it is in use. Hold the workspace's write lock."""
        if self._uses_embedded:
            prepare_store(self.folder)

    def connect(self) -> "MlflowClient":
        """Return a client for a command that writes, and point MLflow's module-level functions here too."""
        import mlflow

        self.require_reachable()
        self.prepare()
        with _keeping_variables("MLFLOW_TRACKING_URI", "MLFLOW_REGISTRY_URI"):
            mlflow.set_tracking_uri(self.tracking_uri)
            mlflow.set_registry_uri(self.registry_uri)
        return mlflow.MlflowClient()

    @contextmanager
    def connect_for_reading(self) -> Iterator["MlflowClient"]:
        """Yield a client for the registry, without creating or updating the embedded store."""
        from mlflow import MlflowClient

        self.require_reachable()
        with readable_store(self.folder) if self._uses_embedded else nullcontext() as readable:
            uris = (self.tracking_uri, self.registry_uri)
            yield MlflowClient(*(readable if uri == self.embedded_uri else uri for uri in uris))

    def temporary_folder(self) -> tempfile.TemporaryDirectory[str]:
        # There is no scratch folder while the input of a first run is checked, nor in a read-only workspace.
        return tempfile.TemporaryDirectory(dir=self.scratch if os.access(self.scratch, os.W_OK) else None)

    @property
    def _uses_embedded(self) -> bool:
        return self.embedded_uri in (self.tracking_uri, self.registry_uri)


def require_server(name: str, url: str) -> None:
    """Fail in seconds if MLflow's or Prefect's server is down. Their own clients would retry for minutes."""
    address = without_password(url)
    try:
        urlopen(f"{address.rstrip('/')}/health", timeout=ANSWER_SECONDS).close()
    except HTTPError as error:
        # A server that refuses the request is up, and the library's client has the credentials.
        if error.code >= 500:
            raise _unreachable(name, address, f"HTTP {error.code}") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "reason", error)
        # The library's client may also have been given a certificate to trust.
        if not isinstance(reason, ssl.SSLCertVerificationError):
            raise _unreachable(name, address, getattr(reason, "strerror", None) or reason) from None


def without_password(uri: str) -> str:
    return re.sub(r"://[^/]*@", "://", uri)


def _require_database(uri: str) -> None:
    import sqlalchemy  # It is slow to import, and the embedded store needs no check.

    try:
        sqlalchemy.create_engine(uri, poolclass=sqlalchemy.NullPool).connect().close()
    except sqlalchemy.exc.DBAPIError as error:
        raise _unreachable("MLflow", without_password(uri), str(error.orig).splitlines()[0]) from None


def _unreachable(name: str, address: str, reason: object) -> ServiceError:
    setting = "PREFECT_API_URL" if name == "Prefect" else Message("server_mlflow_settings")
    return ServiceError("server_unreachable", name=name, address=address, reason=str(reason), setting=setting)


def _normalised(uri: str | None) -> str | None:
    """Resolve a SQLite path, so that the embedded store is recognised when a setting names it."""
    if uri is None or not uri.startswith(SQLITE):
        return uri
    return sqlite_uri(Path(uri.removeprefix(SQLITE)).resolve())


@contextmanager
def _keeping_variables(*names: str) -> Iterator[None]:
    """MLflow exports the addresses that it is given, which would then pass for the user's own settings."""
    before = {name: os.environ[name] for name in names if name in os.environ}
    yield
    for name in names:
        os.environ.pop(name, None)
    os.environ.update(before)

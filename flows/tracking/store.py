"""Where a workspace's runs and models are kept."""

from dataclasses import dataclass
from pathlib import Path

from flows.tracking.reachable import require_database, require_server

SQLITE = "sqlite:///"
DATABASE_SERVERS = ("postgresql", "mysql", "mssql")


@dataclass(frozen=True)
class MlflowStore:
    """With no address given, it is the embedded store in `folder`."""

    folder: Path
    scratch: Path
    experiment: str
    model_name: str
    given_tracking_uri: str | None
    given_registry_uri: str | None

    @property
    def embedded_uri(self) -> str:
        return SQLITE + (self.folder / "mlflow.db").as_posix()

    @property
    def tracking_uri(self) -> str:
        return _spelt_one_way(self.given_tracking_uri) or self.embedded_uri

    @property
    def registry_uri(self) -> str:
        return _spelt_one_way(self.given_registry_uri) or self.tracking_uri

    @property
    def has_own_registry(self) -> bool:
        return self.registry_uri == self.embedded_uri

    def require_reachable(self) -> None:
        for uri in {self.tracking_uri, self.registry_uri}:
            if uri.startswith(("http://", "https://")):
                require_server("MLflow", uri, "/health")
            elif uri.startswith(DATABASE_SERVERS):
                require_database(uri)


def _spelt_one_way(uri: str | None) -> str | None:
    """So that the workspace's own store is known for what it is when a variable names it."""
    if uri is None or not uri.startswith(SQLITE):
        return uri
    return SQLITE + Path(uri.removeprefix(SQLITE)).resolve().as_posix()

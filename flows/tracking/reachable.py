"""Whether a configured server answers."""

import re
import ssl
from urllib.error import HTTPError
from urllib.request import urlopen

from flows.display.errors import ServiceError

ANSWER_SECONDS = 5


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


def require_database(uri: str) -> None:
    import sqlalchemy  # slow to import, and the workspace's own store needs no check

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

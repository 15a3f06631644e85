"""How to reach the servers of `churn serve`: their addresses, and the credential (user:password)."""

import os
import secrets
import stat
from pathlib import Path

from filelock import FileLock, Timeout

from c45core.atomic import atomic_path
from c45core.errors import InputError
from c45core.progress import notify
from c45core.wording import tr

LOOPBACK = "127.0.0.1"
SERVE_LOCK = Path("prefect", "serve.lock")
SERVE_ADDRESS = Path("prefect", "serve.address")
MLFLOW_ADDRESS = Path("prefect", "mlflow.address")
PAGES_ADDRESS = Path("prefect", "pages.address")
CREDENTIAL_FILE = "churn.credential"
USER = "churn"
# Prefect's own names: its server asks for the first, and its client sends the second.
ASKED, SENT = "PREFECT_SERVER_API_AUTH_STRING", "PREFECT_API_AUTH_STRING"


def served_address(root: Path, address_file: Path) -> str | None:
    """Return the address in that file, if `churn serve` is running in the workspace."""
    address = root / address_file
    if not address.exists():
        return None
    # The address outlives a crash and travels with a copy of the workspace; a held lock does neither.
    # The timeout outlasts another command that is asking the same question.
    try:
        with FileLock(root / SERVE_LOCK, timeout=0.2):
            return None
    except Timeout:
        bypass_proxies()
        return address.read_text(encoding="utf-8")


def is_served_at(root: Path, address_file: Path, url: str) -> bool:
    return url.rstrip("/").replace("//localhost:", f"//{LOOPBACK}:") == served_address(root, address_file)


def bypass_proxies() -> None:
    """Keep a company's HTTP proxy from being asked for this machine's own servers."""
    hosts = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    if hosts != "*" and LOOPBACK not in hosts:
        os.environ["no_proxy"] = f"{hosts},{LOOPBACK}".lstrip(",")


def new_credential() -> str:
    return f"{USER}:{secrets.token_hex(24)}"


def user_and_password(credential: str) -> tuple[str, str]:
    """Prefect also takes a password alone, but browsers and MLflow's client need a user name."""
    user, colon, password = credential.partition(":")
    return (user, password) if colon else (USER, credential)


def mlflow_login(credential: str) -> dict[str, str]:
    """Return the variables from which MLflow's client takes its login."""
    user, password = user_and_password(credential)
    return {"MLFLOW_TRACKING_USERNAME": user, "MLFLOW_TRACKING_PASSWORD": password}


def chosen_credential() -> str | None:
    """Return the credential that the user has set in the environment. It is never written to a file."""
    return _require_ascii(os.environ.get(ASKED, ""), ASKED) or None


def prepare_credential(root: Path) -> str:
    """Return the credential for `churn serve` to require. The file exists only if it holds that one."""
    path = root / CREDENTIAL_FILE
    if chosen := chosen_credential():
        path.unlink(missing_ok=True)
        return chosen
    if path.exists():
        status = path.stat()
        if status.st_uid != os.geteuid() or status.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            notify(tr("workspace_new_password", path=path))
        elif stored := _read(path):
            return stored
        path.unlink()
    with atomic_path(path) as partial:
        partial.touch(mode=0o600)
        partial.write_text(f"{new_credential()}\n", encoding="utf-8")
    return _read(path)


def served_credential(root: Path) -> str | None:
    """Return the credential of a running `churn serve`, as far as this account can know it."""
    try:
        return _read(root / CREDENTIAL_FILE)
    except (FileNotFoundError, PermissionError):
        return chosen_credential()


def _read(path: Path) -> str:
    return _require_ascii(path.read_text(encoding="utf-8-sig", errors="replace").strip(), str(path))


def _require_ascii(credential: str, place: str) -> str:
    if not credential.isascii():
        raise InputError("workspace_login_not_ascii", place=place)
    return credential

"""Where `churn serve` is listening for a workspace, if it is running."""

import os
from pathlib import Path

from filelock import FileLock, Timeout

LOOPBACK = "127.0.0.1"
SERVE_LOCK = Path("prefect", "serve.lock")
SERVE_ADDRESS = Path("prefect", "serve.address")
MLFLOW_ADDRESS = Path("prefect", "mlflow.address")
PAGES_ADDRESS = Path("prefect", "pages.address")


def served_address(root: Path, note: Path) -> str | None:
    address = root / note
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


def is_served_at(root: Path, note: Path, url: str) -> bool:
    return url.rstrip("/").replace("//localhost:", f"//{LOOPBACK}:") == served_address(root, note)


def bypass_proxies() -> None:
    """Keep a company's HTTP proxy from being asked for this machine's own servers."""
    hosts = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    if hosts != "*" and LOOPBACK not in hosts:
        os.environ["no_proxy"] = f"{hosts},{LOOPBACK}".lstrip(",")

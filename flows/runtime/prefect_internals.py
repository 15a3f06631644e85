"""Every use of what Prefect does not promise: its server's application, its store's files, and two messages.

`tests/flows/runtime/test_prefect_internals.py` fails when a release of Prefect changes one of them.
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prefect import State
    from starlette.types import ASGIApp

STORE_FILE = "prefect.db"
MEMO_FILE = "memo_store.toml"  # in which Prefect notes that it has filled the store with its block types
TASK_COMPLETED = "Finished in state Completed()"  # the line that Prefect logs for each successful task


def create_server_app(*, ephemeral: bool) -> "ASGIApp":
    """Return the application that `prefect server start` serves. That command cannot add middleware."""
    from prefect.server.api.server import create_app

    return create_app(ephemeral=ephemeral)


def delete_store(home: Path) -> None:
    for file in [*home.glob(f"{STORE_FILE}*"), home / MEMO_FILE]:
        file.unlink(missing_ok=True)


def is_interrupted(state: "State") -> bool:
    """Return whether a run ended by Ctrl-C. Only the message distinguishes that from other crashes."""
    return state.is_crashed() and "interrupt signal" in (state.message or "")

"""`churn erase`, which starts no server, so that no id is recorded anywhere."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from c45core.pipeline.erase import EraseRequest, erase_subscribers
from c45core.workspace.folder import Workspace
from flows.cli import options as o
from flows.cli.groups import command
from flows.display.console import progress, showing_progress
from flows.display.erasure import erasure_summary

IDS = "The ids of the subscribers to erase."
FILE = "A list of ids, with the id column or a single column. It keeps the ids out of your shell's history."


@command
def erase(
    *,
    ids: Annotated[list[str] | None, Argument(metavar="ID", help=IDS, show_default=False)] = None,
    file: Annotated[Path | None, o.flag("--file", "FILE", FILE)] = None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    with showing_progress():
        erasure = erase_subscribers(ws, EraseRequest(ids or (), file), progress)
    erasure_summary(erasure).print(as_json)

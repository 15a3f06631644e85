"""What is refused before Prefect starts: at once, and with the workspace as it was."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from c45core.data.id_lists import read_ids
from c45core.data.snapshots import require_columns
from c45core.errors import InputError
from c45core.outcomes.derive import update_outcomes
from c45core.reading.databases import DatabaseSource
from c45core.scores.writers import check_output
from flows.cli.options import is_verbose
from flows.display.console import showing_progress
from flows.planning import plan
from flows.runtime.connecting import prepare_prefect, require_mlflow, require_prefect, set_prefect_environment
from flows.tracking.store import read_model, require_champion
from flows.workspace.folder import Workspace
from flows.workspace.loading import snapshot_named


@contextmanager
def ready_for_flows(ws: Workspace, check: Callable[[], None]) -> Iterator[None]:
    """Run `check`, take a turn and start Prefect. Flows are imported inside the block, once it is set up."""
    set_prefect_environment(ws, is_verbose())
    check_settings(ws)
    require_prefect()
    require_mlflow(ws)
    with showing_progress():
        # Even taking a turn would leave a folder behind.
        if is_new := not ws.warehouse.exists():
            check()
        with ws.turn():
            if not is_new:
                check()
            prepare_prefect(ws, is_verbose())
            yield


def check_settings(ws: Workspace) -> None:
    excluded = ws.settings.campaign.do_not_contact
    if excluded is not None and not excluded.exists():
        raise InputError(f"There is no file {excluded}, which `do_not_contact` in churn.yml names.")


def database_source(url: str | None, table: str | None, query: str | None) -> DatabaseSource | None:
    if url is None:
        if table or query:
            raise InputError("--table and --query need --database.")
        return None
    try:
        return DatabaseSource(url=url, table=table, query=query)
    except ValidationError as error:
        raise InputError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


def check_out(out: Path | None, inputs: Sequence[Path] = ()) -> None:
    if out is None:
        return
    check_output(out)
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"--out would overwrite the extract {out}. Name another file.")
    folder = next(parent for parent in out.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"No file can be written at {out}. Name another place with --out.")


def check_trainable(ws: Workspace) -> None:
    ws.require_data()
    with ws.open() as db:
        update_outcomes(db, ws.settings.outcomes)
        plan(ws, db)


def check_scorable(ws: Workspace, month: str | None) -> None:
    version = require_champion(ws)
    with ws.open(read_only=True) as db:
        model = read_model(ws, db, version)
        require_columns(snapshot_named(db, month), model.contract, list(model.needed_columns))


def check_id_list(ws: Workspace, file: Path, month: str) -> None:
    with ws.open(read_only=True) as db:
        snapshot_named(db, month)
        read_ids(db, "checked_ids", file, ws.settings.data)

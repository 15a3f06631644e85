"""`churn attributes`: a month as the models see it."""

from pathlib import Path
from typing import Annotated

from c45core.attributes.derived import Derived
from c45core.attributes.file import attributes_select
from c45core.engine.database import Database
from c45core.outcomes.derive import update_inputs
from c45core.scores.writers import check_output, write_table
from c45core.warehouse.connection import is_writable
from c45core.warehouse.snapshots import snapshot_named
from flows.cli import options as o
from flows.cli.groups import command
from flows.display.describe import counted
from flows.display.summary import Summary
from flows.tracking.champion import champion_version
from flows.tracking.documents import read_model
from flows.workspace.checks import require_a_month
from flows.workspace.folder import Workspace

ROWS = "written_attributes"


@command
def attributes(
    *,
    month: o.StoredMonth = None,
    out: Annotated[Path, o.flag("--out", "FILE", "The file to write: .csv, .parquet or .xlsx.")],
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    check_output(out)
    ws.require_data()
    can_write = is_writable(ws.warehouse)
    with ws.open(read_only=not can_write) as db, db.temporary(ROWS):
        if can_write:
            update_inputs(db, ws.settings.outcomes, ws.settings.data)
        require_a_month(ws, db)
        snapshot = snapshot_named(db, month)
        rows = write_table(
            db, out, attributes_select(db, ROWS, snapshot, ws.settings.data, _of_champion(ws, db))
        )
    facts = [("Attributes", f"{snapshot.name}: {counted(rows, 'subscriber')}")]
    Summary(facts, files=[("File", out.resolve())], data={"month": snapshot.name, "rows": rows}).print(
        as_json
    )


def _of_champion(ws: Workspace, db: Database) -> list[Derived]:
    """It may still read some that the settings no longer ask for."""
    version = champion_version(ws.mlflow)
    derived = read_model(ws.mlflow, db, version).inputs.derived.values() if version else ()
    return [one for one in derived if one.log or ws.settings.data.find(one.column or "")]

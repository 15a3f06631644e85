"""`churn attributes`: write a month's attributes, as the models read them, to a file."""

from pathlib import Path
from typing import Annotated

from c45core.attributes.derived import Derived
from c45core.attributes.inputs import attributes_query
from c45core.engine.database import Database
from c45core.outcomes.derive import update_inputs
from c45core.pipeline.registry import read_model
from c45core.pipeline.validation import require_snapshots
from c45core.scores.writers import check_output, write_table
from c45core.warehouse.connection import is_writable
from c45core.warehouse.snapshots import snapshot_named
from c45core.wording import tr
from c45core.workspace.folder import Workspace
from flows.cli import options as o
from flows.cli.groups import command
from flows.display.summary import Summary
from flows.tracking.tracker import open_tracker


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
    with ws.open(read_only=not can_write) as db:
        if can_write:
            update_inputs(db, ws.settings.outcomes, ws.settings.data)
        require_snapshots(db, ws.settings)
        snapshot = snapshot_named(db, month)
        with attributes_query(db, snapshot, ws.settings.data, _champion_attributes(ws, db)) as select:
            rows = write_table(db, out, select)
    text = tr("summary_attributes", month=snapshot.name, subscribers=tr("summary_subscribers", count=rows))
    summary = Summary([("attributes", text)], files=[("file", out.resolve())])
    summary.data = {"month": snapshot.name, "rows": rows}
    summary.print(as_json)


def _champion_attributes(ws: Workspace, db: Database) -> list[Derived]:
    """Return the champion's derived attributes. The settings may no longer ask for all of them."""
    registry = open_tracker(ws).registry
    version = registry.champion()
    derived = read_model(registry, db, version).inputs.derived.values() if version else ()
    return [
        attribute for attribute in derived if attribute.log or ws.settings.data.find(attribute.column or "")
    ]

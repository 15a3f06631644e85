"""`churn attributes`: write a month's attributes, as the models read them, to a file."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from c45core.attributes.derived import Derived
from c45core.attributes.inputs import attributes_query
from c45core.evaluation.comparison import split_groups
from c45core.models.document import ChurnModel
from c45core.models.labelled_table import month_with_outcomes, with_outcomes_query
from c45core.models.training_set import SplitGroups
from c45core.outcomes.derive import update_inputs
from c45core.pipeline.registry import read_model
from c45core.pipeline.validation import require_snapshots
from c45core.scores.writers import check_output, write_table
from c45core.warehouse.cluster import require_feature
from c45core.warehouse.connection import is_writable
from c45core.warehouse.snapshots import Snapshot, snapshot_named
from c45core.wording import Message, tr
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
    with_outcomes: Annotated[
        bool,
        o.flag(
            "--with-outcomes",
            "",
            "Add `churned`, `weight` and `split`, for the subscribers that models are trained and tested on. "
            "The month defaults to the newest with outcomes.",
        ),
    ] = False,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    check_output(out)
    ws.require_data()
    can_write = is_writable(ws.warehouse)
    with ws.open(read_only=not can_write) as db, ExitStack() as tables:
        require_feature(db, "analyses")
        if can_write:
            update_inputs(db, ws.settings.outcomes, ws.settings.data)
        require_snapshots(db, ws.settings)
        snapshot = month_with_outcomes(db, month) if with_outcomes else snapshot_named(db, month)
        registry, contract = open_tracker(ws).registry, ws.settings.data
        version = registry.champion()
        champion = read_model(registry, db, version) if version else None
        select = tables.enter_context(attributes_query(db, snapshot, contract, _derived(ws, champion)))
        if with_outcomes:
            groups = _split(ws, champion, snapshot)
            select = tables.enter_context(with_outcomes_query(db, select, snapshot, contract, groups))
        rows = write_table(db, out, select)
    text = tr("summary_attributes", month=snapshot.name, subscribers=tr("summary_subscribers", count=rows))
    summary = Summary([("attributes", text)], files=[("file", out.resolve())])
    if with_outcomes and champion and champion.training.repeats:
        summary.notes.append(Message("attributes_has_repeats"))
    summary.data = {"month": snapshot.name, "rows": rows}
    summary.print(as_json)


def _split(ws: Workspace, champion: ChurnModel | None, snapshot: Snapshot) -> SplitGroups | None:
    if household := ws.settings.data.household:
        return SplitGroups.of_households(household)
    return split_groups(champion, snapshot) if champion else None


def _derived(ws: Workspace, champion: ChurnModel | None) -> list[Derived]:
    """Return the champion's derived attributes. The settings may no longer ask for all of them."""
    derived = champion.inputs.derived.values() if champion else ()
    return [
        attribute for attribute in derived if attribute.log or ws.settings.data.find(attribute.column or "")
    ]

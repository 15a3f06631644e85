"""Checks that several commands make before they start any work."""

import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from c45core.attributes.eligibility import eligibility_reads
from c45core.attributes.formulas import read_formulas
from c45core.campaign.candidates import check_groups
from c45core.campaign.list_columns import included_names
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.models.document import ChurnModel
from c45core.outcomes.label_meaning import refuse_ever_left
from c45core.pipeline.context import RunContext
from c45core.reading.months import month_end, month_of
from c45core.scores.checks import refuse_unchanged_columns
from c45core.scores.writers import check_output
from c45core.warehouse.contract import Contract
from c45core.warehouse.logs import list_logs
from c45core.warehouse.named_columns import stored_name
from c45core.warehouse.snapshots import Snapshot, list_snapshots
from c45core.workspace.settings import Settings


def require_snapshots(db: Database, settings: Settings) -> None:
    """Refuse a workspace that has only logs, from which no month can be made yet."""
    if list_logs(db) and not list_snapshots(db):
        raise InputError("logs_without_month" if settings.outcomes.silent_months else "logs_without_extract")


def require_scorable(
    db: Database, settings: Settings, snapshot: Snapshot, contract: Contract, model: ChurnModel | None = None
) -> None:
    """Refuse settings and data with which the snapshot cannot be scored.

    `model` is the one that will score. It is not known if the run may still train another.
    """
    contract.check_ranges()
    read_formulas(contract)
    refuse_ever_left(db, settings.outcomes, settings.training.window)
    refuse_unchanged_columns(db, snapshot, contract)
    eligibility_reads(db, contract, [snapshot])
    if contract.household:
        stored_name(contract.household, snapshot, "data.household")
    is_tree_alone = model.ensemble is None if model else settings.models == "c45"
    if is_tree_alone and snapshot.labelled == snapshot.rows:
        return  # There will be neither votes nor a list.
    campaign = settings.campaign
    for value in filter(None, (campaign.list_value, campaign.revenue_value(contract))):
        value.column(snapshot, contract)
    check_groups(db, campaign, snapshot, contract)
    included_names(campaign, snapshot, contract)
    if is_tree_alone:
        campaign.votes_needed(1)


def require_writable_output(name: str | None, inputs: Sequence[str] = ()) -> None:
    if name is None:
        return
    check_output(out := Path(name))
    if out.exists() and any(path.exists() and out.samefile(path) for path in map(Path, inputs)):
        raise InputError("out_overwrites_extract", path=out)
    folder = next(parent for parent in out.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError("out_not_writable", path=out)


def parse_through(text: str | None) -> date | None:
    """Return the day that --through names. A month stands for its last day."""
    if text is None:
        return None
    try:
        return date.fromisoformat(text)
    except ValueError:
        if len(text) <= len("2026-03") and (month := month_of(text)):
            return month_end(month)
    raise InputError("events_bad_through", value=text)


def refuse_mixing_with_demo(context: RunContext) -> None:
    """The demo and a first real run both use the default workspace, unless they are given another."""
    workspace = context.workspace
    if workspace.demo_extracts.exists() and context.settings.data.id != workspace.saved_settings.data.id:
        raise InputError("workspace_holds_demo", workspace=workspace.root)

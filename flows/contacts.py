"""The contacts flow: who was really contacted, so that a saved subscriber does not pass for a safe one."""

from dataclasses import asdict
from pathlib import Path

from c45core.data.contacts import ContactSummary, record_contacts
from c45core.data.id_lists import read_ids
from c45core.data.snapshots import snapshot_named
from flows.display.console import progress
from flows.display.summary import Summary
from flows.outcomes import measure_results
from flows.runtime.decorators import churn_flow, step
from flows.workspace.checks import checked_turn
from flows.workspace.folder import Workspace


@churn_flow("contacts")
def contacts(file: str, month: str, workspace: str | None = None) -> Summary:
    """Record who was contacted, in place of any earlier record for the month.

    Args:
        file: The ids of those contacted.
        month: The month of the target list.
        workspace: The workspace's folder.
    """
    with checked_turn("contacts", locals()) as ws:
        recorded = load_contacts(ws, Path(file), month)
        text = f"{recorded.month}: {recorded.contacted:,} recorded, {recorded.targets:,} of them on the list"
        summary = Summary(
            facts=[("Contacts", text)], warnings=list(recorded.notes), data={"contacts": asdict(recorded)}
        )
        summary.extend(measure_results(ws))
        return summary


@step
def load_contacts(ws: Workspace, file: Path, month: str) -> ContactSummary:
    progress("Recording the contacts")
    with ws.open() as db, db.temporary("listed_contacts"):
        name = snapshot_named(db, month).name
        read_ids(db, "listed_contacts", file, ws.settings.data)
        return record_contacts(db, name, "listed_contacts")

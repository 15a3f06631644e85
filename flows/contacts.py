"""The contacts flow: who was really contacted, so that a saved subscriber does not pass for a safe one."""

from dataclasses import asdict, replace

from c45core.data.databases import DatabaseSource
from c45core.reading.sources import Source
from c45core.warehouse.contacts import ContactSummary, record_contacts
from c45core.warehouse.snapshots import snapshot_named
from c45core.workspace.folder import Workspace
from flows.display.console import progress
from flows.display.summary import Summary
from flows.outcomes import measure_results
from flows.runtime.decorators import churn_flow, retried_step
from flows.workspace.checks import checked_turn
from flows.workspace.configured import keep_contacts, list_source
from flows.workspace.delivering import crm_source


@churn_flow("contacts")
def contacts(
    file: str | None = None,
    month: str | None = None,
    workspace: str | None = None,
    offer_column: str | None = None,
    accepted_column: str | None = None,
    cost_column: str | None = None,
    database: DatabaseSource | None = None,
) -> Summary:
    """Record who was contacted, in place of any earlier record for the month.

    Args:
        file: The ids of those contacted. It may also have the columns offer, accepted and cost.
        month: The month of the target list.
        workspace: The workspace's folder.
        offer_column: The column with the offer that was made, if it has another name.
        accepted_column: Likewise for whether it was accepted.
        cost_column: Likewise for all that the contact cost.
        database: A table or query to read, in place of a file.
    """
    with checked_turn("contacts", locals()) as ws:
        source = list_source(file, crm_source(ws, database))
        assert source is not None
        recorded = load_contacts(
            ws, source, month, {"offer": offer_column, "accepted": accepted_column, "cost": cost_column}
        )
        text = f"{recorded.month}: {recorded.contacted:,} recorded, {recorded.targets:,} of them on the list"
        if recorded.answered:
            text += f"; {recorded.accepted:,} of {recorded.answered:,} accepted"
        if recorded.cost is not None:
            text += f"; cost {recorded.cost:,.0f}"
        summary = Summary(
            facts=[("Contacts", text)], warnings=list(recorded.notes), data={"contacts": asdict(recorded)}
        )
        summary.extend(measure_results(ws))
        return summary


@retried_step
def load_contacts(
    ws: Workspace, source: Source, month: str | None, named: dict[str, str | None]
) -> ContactSummary:
    progress("Recording the contacts")
    with ws.open() as db, db.temporary("listed_contacts"):
        name = snapshot_named(db, month).name
        notes = keep_contacts(ws, db, "listed_contacts", source, name, named)
        recorded = record_contacts(db, name, "listed_contacts")
    return replace(recorded, notes=(*notes, *recorded.notes))

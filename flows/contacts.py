"""The contacts flow: who was really contacted, so that a saved subscriber does not pass for a safe one."""

from c45core.data.databases import DatabaseSource
from c45core.pipeline.contacts import ContactsRequest, ContactsResult, load_contacts
from c45core.pipeline.outcomes import (
    measure_results,
)
from flows.runtime.decorators import churn_flow, open_run, retried_step


@churn_flow("contacts")
def contacts(
    file: str | None = None,
    month: str | None = None,
    workspace: str | None = None,
    offer_column: str | None = None,
    accepted_column: str | None = None,
    cost_column: str | None = None,
    database: DatabaseSource | None = None,
) -> ContactsResult:
    """Record who was contacted, in place of any earlier record for the month.

    Args:
        file: A file with the ids of those contacted. It may also have the columns offer, accepted and cost.
        month: The month of the target list, such as 2026-03.
        workspace: The workspace's folder. Leave it empty for the one that is served.
        offer_column: The column with the offer that was made, if it is not named offer.
        accepted_column: The column that says whether the offer was accepted, if it is not named accepted.
        cost_column: The column with the whole cost of the contact, if it is not named cost.
        database: A database and its table or query, to read in place of files.
    """
    request = ContactsRequest(file, month, offer_column, accepted_column, cost_column, database)
    with open_run(request, workspace) as context:
        recorded = retried_step(load_contacts)(context, request)
        return ContactsResult(recorded, retried_step(measure_results)(context))

"""The deliver flow: a month's targets or scores go to a table that the CRM reads."""

from c45core.data.databases import DatabaseSource
from c45core.delivery.destination import What
from c45core.pipeline.deliver import DeliverRequest, Delivery, write_rows
from flows.runtime.decorators import churn_flow, open_run, retried_step
from flows.runtime.run_names import name_run


@churn_flow("deliver")
def deliver(
    database: DatabaseSource | None = None,
    month: str | None = None,
    what: What | None = None,
    workspace: str | None = None,
) -> Delivery:
    """Replace a month's rows in a table of another database, which is created if there is none.

    Args:
        database: The database and the table to write. If it is empty, `deliver` in churn.yml is used.
        month: A scored month. If it is empty, the newest is delivered.
        what: targets delivers the subscribers to contact, and scores delivers every subscriber's score. If it
            is empty, churn.yml decides, or else the targets are delivered.
        workspace: The workspace's folder. Leave it empty for the one that is served.
    """
    request = DeliverRequest(database, month, what)
    with open_run(request, workspace) as context:
        delivery = retried_step(write_rows)(context, request)
        name_run(delivery.month)
        return delivery

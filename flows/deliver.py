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
        database: The database and its table. Unset: those under `deliver` in churn.yml.
        month: A scored month. Unset: the newest.
        what: targets for those to call, or scores for every subscriber. Unset: targets, or as in churn.yml.
        workspace: The workspace's folder.
    """
    request = DeliverRequest(database, month, what)
    with open_run(request, workspace) as context:
        delivery = retried_step(write_rows)(context, request)
        name_run(delivery.month)
        return delivery

"""The deliver flow: a month's targets or scores go to a table that the CRM reads."""

from c45core.campaign.record import record_delivery
from c45core.data.databases import DatabaseSource
from c45core.delivery.batches import issued_scoring
from c45core.delivery.destination import Destination, What
from c45core.errors import DatabaseOutage
from c45core.warehouse.snapshots import snapshot_named
from c45core.workspace.folder import Workspace
from flows.display.console import progress
from flows.display.describe import counted
from flows.display.errors import ServiceError
from flows.display.summary import Summary
from flows.runtime.decorators import churn_flow, retried_step
from flows.runtime.run_names import name_run
from flows.workspace.checks import checked_turn
from flows.workspace.delivering import destination_of, month_shipment


@churn_flow("deliver")
def deliver(
    database: DatabaseSource | None = None,
    month: str | None = None,
    what: What | None = None,
    workspace: str | None = None,
) -> Summary:
    """Replace a month's rows in a table of another database, which is created if there is none.

    Args:
        database: The database and its table. Unset: those under `deliver` in churn.yml.
        month: A scored month. Unset: the newest.
        what: targets for those to call, or scores for every subscriber. Unset: targets, or as in churn.yml.
        workspace: The workspace's folder.
    """
    with checked_turn("deliver", locals()) as ws:
        return write_rows(ws, destination_of(ws, database, what), month)


@retried_step
def write_rows(ws: Workspace, destination: Destination, month: str | None) -> Summary:
    from c45core.delivery.sending import send  # SQLAlchemy is slow to import

    with ws.open() as db:
        month = snapshot_named(db, month).name
        name_run(month)
        progress(f"Delivering the {destination.what} of {month}")
        is_stale = issued_scoring(db, month).is_stale
        with month_shipment(ws, db, month, destination.what) as shipment:
            try:
                receipt = send(destination, shipment, db.local.stream(shipment.select))
            except DatabaseOutage as outage:
                raise ServiceError.like(outage) from None
        record_delivery(db, month)  # The scores mark the targets too.
    text = f"{month}: {counted(shipment.rows, destination.what.removesuffix('s'))} to {destination}"
    if receipt.replaced > 0:
        text += f", in place of {counted(receipt.replaced, 'row')}"
    record = {"month": month, "what": destination.what, "table": destination.table}
    summary = Summary(
        facts=[("Delivered", text)],
        data={"deliveries": [{**record, "rows": shipment.rows, "replaced": receipt.replaced}]},
    )
    summary.warnings += [
        f"{destination.table} has no column '{name}', so that was left out. Add it to the table to get it."
        for name in receipt.left_out
    ]
    if is_stale:
        summary.warnings.append(
            f"The data of {month} has changed since it was scored. For fresh rows, run `churn score --month "
            f"{month}` and deliver again. A target list that was delivered stays as it is."
        )
    return summary

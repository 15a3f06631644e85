"""What a delivery is asked for, and whether the workspace has it."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from c45core.data.databases import CrmSource, DatabaseSource, check_url
from c45core.delivery.batches import (
    ExportBatch,
    issued_scoring,
    listed_campaign,
    scores_shipment,
    targets_shipment,
)
from c45core.delivery.destination import Destination, What
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.reading.connections import engine_for
from c45core.warehouse.snapshots import snapshot_named
from c45core.workspace.folder import Workspace
from flows.workspace.configured import scores_rows


def destination_of(ws: Workspace, database: DatabaseSource | None, what: What | None) -> Destination:
    """With no database, it is the one under `deliver` in churn.yml."""
    if database is None:
        if (configured := ws.settings.deliver) is None:
            raise InputError(
                "Name the table with --database URL --table NAME, or under `deliver` in churn.yml."
            )
        if what not in (None, configured.what):
            raise InputError(f"{configured} takes the {configured.what}. Name another table with --table.")
        return configured
    try:
        return Destination(url=database.url, table=database.table or "", what=what or "targets")
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            "Name the table to write, as name or schema.name."
            if problem["loc"] == ("table",)
            else problem["msg"].removeprefix("Value error, ")
        ) from None


def crm_source(ws: Workspace, database: DatabaseSource | None) -> DatabaseSource | None:
    """Contacts and leavers come from the CRM, unless churn.yml names that account only for the extracts."""
    if database is None:
        return None
    source, deliver = ws.settings.source, ws.settings.deliver
    account = _account(database)
    if source and _account(source) == account and not (deliver and _account(deliver) == account):
        return database
    return CrmSource(**database.model_dump())


def _account(database: DatabaseSource | Destination) -> tuple[object, ...]:
    url = check_url(database.url)
    return url.get_backend_name(), url.username, url.host, url.port, url.query.get("odbc_connect")


def check_delivery(ws: Workspace, destination: Destination, month: str | None) -> None:
    """Refuse all that can be refused without connecting."""
    engine_for(check_url(destination.url), password=None)
    ws.require_data()
    with ws.open() as db:
        (listed_campaign if destination.what == "targets" else issued_scoring)(
            db, snapshot_named(db, month).name
        )


@contextmanager
def month_shipment(ws: Workspace, db: Database, month: str, what: What) -> Iterator[ExportBatch]:
    if what == "targets":
        campaign = listed_campaign(db, month)
        yield _whole(targets_shipment(db, campaign), campaign.targets - campaign.withdrawn)
        return
    scoring = issued_scoring(db, month)
    with scores_rows(ws, db, scoring) as (select, id_name):
        yield _whole(
            scores_shipment(db, month, select, id_name, ws.settings.outcomes.months_to_wait), scoring.rows
        )


def _whole(shipment: ExportBatch, expected: int) -> ExportBatch:
    if shipment.rows != expected:
        raise InputError(
            f"The workspace does not hold the rows of {shipment.month}, which was scored on Spark. "
            "Take them from the cluster, or score the month again without --engine."
        )
    return shipment

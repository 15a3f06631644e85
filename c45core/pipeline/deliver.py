"""`churn deliver`: a month's targets or scores go to a table that the CRM reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import ValidationError

from c45core.campaign.record import record_delivery
from c45core.data.databases import DatabaseSource, check_url
from c45core.delivery.batches import (
    ExportBatch,
    issued_scoring,
    listed_campaign,
    scores_batch,
    targets_batch,
)
from c45core.delivery.destination import Destination, What
from c45core.engine.database import Database
from c45core.errors import DatabaseOutage, InputError, ServiceError
from c45core.pipeline.context import Request, RunContext
from c45core.pipeline.score import scores_query
from c45core.reading.connections import engine_for
from c45core.warehouse.snapshots import snapshot_named
from c45core.wording import Message, tr
from c45core.workspace.settings import Settings
from c45core.workspace.settings_errors import remedy_for


@dataclass(frozen=True)
class DeliverRequest(Request):
    needs = "delivery"

    database: DatabaseSource | None = None
    month: str | None = None
    what: What | None = None

    def validate(self, context: RunContext) -> None:
        """Refuse all that can be refused without connecting."""
        destination = self.destination(context.settings)
        engine_for(check_url(destination.url), password=None)
        context.workspace.require_data()
        require_rows = listed_campaign if destination.what == "targets" else issued_scoring
        with context.open() as db:
            require_rows(db, snapshot_named(db, self.month).name)

    def destination(self, settings: Settings) -> Destination:
        """With no database, the destination is the one under `deliver` in churn.yml."""
        if self.database is None:
            if (configured := settings.deliver) is None:
                raise InputError("deliver_needs_destination")
            if self.what not in (None, configured.what):
                raise InputError("deliver_other_kind", destination=str(configured), what=configured.what)
            return configured
        try:
            return Destination(
                url=self.database.url, table=self.database.table or "", what=self.what or "targets"
            )
        except ValidationError as error:
            is_table = error.errors()[0]["loc"] == ("table",)
            raise InputError("deliver_needs_table" if is_table else remedy_for(error.errors()[0])) from None


@dataclass(frozen=True)
class Delivery:
    month: str
    destination: Destination
    rows: int
    replaced: int
    warnings: list[Message]


def write_rows(context: RunContext, request: DeliverRequest) -> Delivery:
    from c45core.delivery.sending import send  # SQLAlchemy is slow to import.

    destination = request.destination(context.settings)
    with context.open() as db:
        month = snapshot_named(db, request.month).name
        context.progress(tr("progress_delivering", month=month))
        is_stale = issued_scoring(db, month).is_stale
        with _export_batch(db, context.settings, month, destination.what) as batch:
            try:
                receipt = send(destination, batch, db.local.stream(batch.select))
            except DatabaseOutage as outage:
                raise ServiceError(outage.message, outage.quotation) from None
        record_delivery(db, month)  # The scores mark the targets too.
    warnings = [
        Message("column_not_delivered", {"table": destination.table, "column": name})
        for name in receipt.left_out
    ]
    if is_stale:
        warnings.append(Message("delivered_stale", {"month": month}))
    return Delivery(month, destination, batch.rows, receipt.replaced, warnings)


@contextmanager
def _export_batch(db: Database, settings: Settings, month: str, what: What) -> Iterator[ExportBatch]:
    if what == "targets":
        yield targets_batch(db, listed_campaign(db, month))
    else:
        scoring = issued_scoring(db, month)
        with scores_query(db, settings, scoring) as (select, id_name):
            yield scores_batch(db, month, select, id_name, settings.outcomes.months_to_wait)

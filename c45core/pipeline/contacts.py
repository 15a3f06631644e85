"""`churn contacts`: who was really contacted, so that a saved subscriber is not taken for a safe one."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from c45core.campaign.list_columns import LIST_COLUMNS
from c45core.campaign.record import read_campaign
from c45core.data.databases import DatabaseSource
from c45core.engine.database import Database, TempTable
from c45core.errors import InputError
from c45core.ingest.contact_files import ContactFile, read_contact_file
from c45core.pipeline.context import Request, RunContext
from c45core.pipeline.outcomes import RealisedResults, list_source
from c45core.warehouse.contacts import ContactSummary, store_contacts
from c45core.warehouse.snapshots import snapshot_named
from c45core.wording import Message, tr


@dataclass(frozen=True)
class ContactsRequest(Request):
    file: str | None = None
    month: str | None = None
    offer_column: str | None = None
    accepted_column: str | None = None
    cost_column: str | None = None
    database: DatabaseSource | None = None

    def validate(self, context: RunContext) -> None:
        if list_source(context, self.file, self.database) is None or self.month is None:
            raise InputError("contacts_need_file")
        context.workspace.require_data()
        with context.open() as db:
            month = snapshot_named(db, self.month).name
            if self.file is not None:  # A database is read only once, by the run itself.
                contacts, _ = _read_contacts(context, db, self, month)
                contacts.drop()


class ContactsResult(NamedTuple):
    contacts: ContactSummary
    realised: RealisedResults


def load_contacts(context: RunContext, request: ContactsRequest) -> ContactSummary:
    context.progress(tr("progress_contacts"))
    with context.open() as db:
        month = snapshot_named(db, request.month).name
        contacts, warnings = _read_contacts(context, db, request, month)
        with contacts:
            stored = store_contacts(db, month, contacts)
    return replace(stored, notes=(*warnings, *stored.notes))


def _read_contacts(
    context: RunContext, db: Database, request: ContactsRequest, month: str
) -> tuple[TempTable, list[Message]]:
    settings, campaign = context.settings, read_campaign(db, month)
    source = list_source(context, request.file, request.database)
    assert source is not None
    named = {"offer": request.offer_column, "accepted": request.accepted_column, "cost": request.cost_column}
    # An offer is known from the month's list, or from the settings.
    offers = [*dict.fromkeys([*(campaign.offers if campaign else ()), *settings.campaign.offers])]
    expected = [*LIST_COLUMNS, *(campaign.include if campaign else ())]
    file = ContactFile(source, settings.data, month, named, offers, expected, settings.schedule.timezone)
    return read_contact_file(db, file)

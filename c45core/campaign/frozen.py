"""A list that has been used stays as it is, except for those who ask not to be contacted."""

from dataclasses import replace

from c45core.campaign.record import Campaign
from c45core.campaign.settings import CampaignSettings
from c45core.engine.database import Database
from c45core.ingest.do_not_contact import read_do_not_contact
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot

DO_NOT_CONTACT = "frozen_do_not_contact"


def keep_frozen(
    db: Database, stored: Campaign, snapshot: Snapshot, settings: CampaignSettings, contract: Contract
) -> Campaign:
    """Withdraw the targets who are on the do-not-contact list by now, and say why nothing else changes.

    A withdrawn target still counts in the results, since the call may be why they asked.
    """
    cause = "Contacts are recorded" if stored.contacted else "The targets were delivered"
    notes = [f"{cause} for {stored.month}, so its list and control group are kept as they were."]
    withdrawn = 0
    if settings.do_not_contact is not None:
        with db.temporary(DO_NOT_CONTACT):
            read_do_not_contact(db, DO_NOT_CONTACT, settings.do_not_contact, snapshot, contract)
            withdrawn = db.local.execute("campaign/totals.withdraw", month=stored.month, ids=DO_NOT_CONTACT)
    if withdrawn:
        notes.append(
            f"{withdrawn:,} target(s) have joined the do-not-contact list, and were taken out of the files. "
            "If the list is in your CRM, deliver it again."
        )
    return replace(stored, withdrawn=stored.withdrawn + withdrawn, notes=(*stored.notes, *notes))

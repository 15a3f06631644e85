"""Which subscribers were really contacted, and the weights that correct training and evaluation for it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass

from c45core.engine.database import Database, Relation, TempTable
from c45core.errors import InputError
from c45core.warehouse.published import rows_as_published
from c45core.warehouse.snapshots import get_snapshot
from c45core.wording import Message


@dataclass(frozen=True)
class ContactSummary:
    month: str
    contacted: int  # the sum of the next three
    targets: int
    control: int
    unlisted: int
    unknown: int  # ids that are not in the month's extract, and were skipped
    notes: tuple[Message, ...]
    other_offer: int  # targets who got another offer than the list's
    answered: int  # contacts for which the file says whether the offer was accepted
    accepted: int
    cost: float | None  # the sum of the costs that the file gives


def store_contacts(db: Database, month: str, contacts: Relation) -> ContactSummary:
    """Replace the month's stored contacts with the rows that `read_contact_file` returned."""
    snapshot = get_snapshot(db, month)
    if snapshot.month is None or not snapshot.has_ids:
        raise InputError(
            "contacts_need_id_column" if snapshot.month else "contacts_need_month", snapshot=month
        )
    context = {"month": month, "ids": contacts, "snapshot": snapshot.table}
    counts = db.row("warehouse/contacts.counts", **context)
    if counts["unknown"] > counts["contacted"]:
        raise InputError(
            "contacts_mostly_unknown",
            count=counts["unknown"],
            total=counts["unknown"] + counts["contacted"],
            month=month,
        )
    db.store("contacts", {"month": month}, "warehouse/contacts.in_snapshot", **context)
    affected = {
        "contacts_replaced": counts.pop("recorded_before"),
        "contacts_unknown_ids": counts["unknown"],
        "contacts_in_control_group": counts["control"],
        "contacts_other_offer": counts["other_offer"],
    }
    notes = [Message(key, {"count": count, "month": month}) for key, count in affected.items() if count]
    if not counts.pop("control_group_size"):
        notes.append(Message("contacts_no_control_group", {"month": month}))
    elif counts["unlisted"]:
        notes.append(Message("contacts_unlisted", {"count": counts["unlisted"], "month": month}))
    return ContactSummary(month, **counts, notes=tuple(notes))


def delivered_only(db: Database) -> list[str]:
    """Return the months whose list was delivered, but whose contacts are not recorded."""
    return [row["month"] for row in db.rows("warehouse/contacts.delivered_only")]


def create_contact_weights(db: Database) -> TempTable:
    """Return `month`, `subscriber_id` and `weight` where the weight is not 1. Weight 0 means left out."""
    return db.create_reused_view("warehouse/contact_weights")


def contacts_fingerprint(db: Database, months: Sequence[str]) -> str:
    """Return a fingerprint that changes whenever the contact weights of these months do."""
    with create_contact_weights(db) as weights:
        digests = db.rows("warehouse/contacts.digests", weights=weights, months=months)
    digests = [row for row in rows_as_published(db, "contact weights", digests) if row["month"] in months]
    return hashlib.sha256(json.dumps(digests).encode()).hexdigest()[:16]

"""Who was really contacted, and what that means for training and evaluation."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.warehouse.snapshots import get_snapshot

WEIGHTS = "campaign_contact_weights"


@dataclass(frozen=True)
class ContactSummary:
    month: str
    contacted: int  # the sum of the next three
    targets: int
    control: int
    unlisted: int
    unknown: int  # ids that are not in the month's extract, and were passed over
    notes: tuple[str, ...]
    other_offer: int  # targets who got another offer than the list's
    answered: int  # those of whom the file says whether they accepted
    accepted: int
    cost: float | None  # as far as the file gives it


def record_contacts(db: Database, month: str, ids_table: str) -> ContactSummary:
    """Replace the month's record with the ids of `ids_table`, as `read_contacts` makes it."""
    snapshot = get_snapshot(db, month)
    if snapshot.month is None or not snapshot.has_ids:
        lacking, flag = ("month", "--month") if snapshot.month is None else ("id column", "--id")
        raise InputError(
            f"Contacts cannot be matched to {month}, which has no {lacking}. Load it with {flag}."
        )
    context = {"month": month, "ids": ids_table, "snapshot": snapshot.table}
    counts = db.row("warehouse/contacts.counts", **context)
    if counts["unknown"] > counts["contacted"]:
        raise InputError(
            f"{counts['unknown']:,} of the {counts['unknown'] + counts['contacted']:,} contacted ids are not "
            f"in the extract of {month}. Check --month, which is the month of the list, and that the ids "
            "kept their leading zeros."
        )
    db.store("contacts", {"month": month}, "warehouse/contacts.known", **context)
    before, controls = counts.pop("recorded_before"), counts.pop("count_control")

    notes = []
    if before:
        notes.append(f"This replaces the {before:,} contacts that were recorded for {month}.")
    if counts["unknown"]:
        notes.append(f"{counts['unknown']:,} ids are not in the extract of {month} and were passed over.")
    if counts["control"]:
        notes.append(
            f"{counts['control']:,} of the control group were contacted, "
            "so the campaign's effect, and the risk of those on the list, may look smaller than they are."
        )
    if counts["other_offer"]:
        notes.append(
            f"{counts['other_offer']:,} targets got another offer than the list's. Effects go by the list's "
            "offer, so the offers will look more alike than they are."
        )
    if not controls:
        notes.append(
            f"{month} has no uncontacted control group to stand for the contacted, "
            "so the next model may underrate the risk of subscribers like them. "
            "To prevent that, keep `campaign.control_share` above 0."
        )
    elif counts["unlisted"]:
        notes.append(
            f"{counts['unlisted']:,} of the contacted were not on the list of {month}. No control group "
            "stands for them, so training and the metrics leave them out."
        )
    return ContactSummary(month, **counts, notes=tuple(notes))


def delivered_only(db: Database) -> list[str]:
    """Return the months whose list was delivered, but whose contacts are not on record."""
    return [row["month"] for row in db.local.rows("warehouse/contacts.delivered_only")]


def view_contact_weights(db: Database, view: str) -> None:
    """Name as `view` the (month, subscriber_id, weight) whose weight is not 1. Weight 0 means left out."""
    db.local.view(view, "warehouse/contact_weights")
    db.share(view)


def contacts_fingerprint(db: Database, months: Sequence[str]) -> str:
    """Return a text that changes whenever the weights of these months do."""
    with db.local.temporary(WEIGHTS):
        view_contact_weights(db.local, WEIGHTS)
        digests = db.local.rows("warehouse/contacts.digests", weights=WEIGHTS, months=months)
    return hashlib.sha256(json.dumps(digests).encode()).hexdigest()[:16]

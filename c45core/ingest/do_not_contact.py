"""Reading the do-not-contact list, which must never miss a subscriber because of how an id is spelt."""

from pathlib import Path

from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.errors import InputError, SettingsError
from c45core.ingest.id_lists import read_ids
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot

LISTED_FORMS = "listed_id_forms"


def read_do_not_contact(db: Database, table: str, path: Path, snapshot: Snapshot, contract: Contract) -> None:
    """Keep the list's ids as `table`. It may well name people who are not in the snapshot."""
    if not snapshot.has_ids:
        raise InputError(
            f"{snapshot.source} has no id column, so the do-not-contact list cannot be matched to it. "
            "Name the column with --id."
        )
    read_ids(db, table, path, contract)
    tables = {"listed": table, "subscribers": snapshot.table}
    counts = db.row("ingest/id_spellings.matches", **tables)
    if counts["matched"] == counts["listed"]:
        return
    # Where some ids match as they are, a mere prefix more likely marks another subscriber.
    select = render("ingest/id_spellings.forms", table=snapshot.table, has_any_prefix=not counts["matched"])
    forms = db.from_duckdb_only(select, snapshot.table)
    with db.temporary(LISTED_FORMS):
        db.local.keep(
            LISTED_FORMS, "ingest/id_spellings.forms", table=table, has_any_prefix=not counts["matched"]
        )
        db.share(LISTED_FORMS)
        respelt = db.row(
            "ingest/id_spellings.respelt", listed_forms=LISTED_FORMS, subscriber_forms=forms, **tables
        )
    # If the extract itself has both 0a1 and 0A1, as Salesforce's ids do, they are different subscribers.
    if not respelt["subscribers"] or (
        counts["matched"] and db.row("ingest/id_spellings.alike", forms=forms)["subscribers"]
    ):
        return
    error = SettingsError(
        f"The do-not-contact list {path.name} spells the ids of {respelt['subscribers']:,} subscriber(s) "
        f"differently from {snapshot.source}, so they could be called. No list was made. The ids differ in "
        "zeros, letter case, punctuation or a prefix. Write them as the extract does, and score the "
        "month again."
    )
    error.add_note(f"'{respelt['example']}'.")
    raise error

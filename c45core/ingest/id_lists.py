"""Reading a list of subscribers' ids: their outcomes, their contacts, or the do-not-contact list."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from c45core.engine.database import Database, TempTable
from c45core.engine.queries import render
from c45core.errors import InputError, SettingsError
from c45core.ingest.id_checks import quote_id, rounded_id_error
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.reading.cell_counts import distinct_cells
from c45core.reading.cells import FORMULA
from c45core.reading.names import find_name, name_key, require_name
from c45core.reading.options import Reading
from c45core.reading.parts import Part, scratch_folder
from c45core.reading.sources import Source, title_of
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot
from c45core.wording import Message

# The name of a part's label column, with 1 or 0 for each of its cells. None if the part is a plain list.
Labels = tuple[str, dict[str, int]] | None
# The columns of the scores, targets and control files.
_OUTPUT_COLUMN = re.compile(
    r"month|rank|churn_probability|value|votes|consensus|rule|model_version|offer|seen_in_training|eligible"
    r"|is_target|is_control|selected_by|offer_text|(expected|reason|p)_\w+"
)
# No flag says how a list is read, so these refusals need another remedy than --encoding or --sheet.
_LIST_REFUSALS = {
    "read_wrong_encoding": "list_wrong_encoding",
    "read_several_sheets": "list_several_sheets",
    "read_empty_sheet": "read_empty_file",
}


def read_id_list(
    db: Database,
    source: Source,
    contract: Contract,
    labels_of: Callable[[Part], Labels] | None = None,
    reason: str | None = None,
) -> TempTable:
    """Return a table with the `id`, `label` and `reason` of each id that is not blank.

    `labels_of` finds a part's label column. Rows with a blank label are left out, and without such a column
    every label is 1. `reason` names the column that says why a subscriber left.
    """
    with list_parts(db, source, contract) as parts:
        return create_id_table(db, parts, contract, title_of(source), labels_of, reason)


def read_do_not_contact_list(db: Database, path: Path, snapshot: Snapshot, contract: Contract) -> TempTable:
    """Return the list's ids, which may include people who are not in the snapshot."""
    if not snapshot.has_ids:
        raise InputError("list_needs_id_column", source=snapshot.source)
    with ExitStack() as on_error:
        listed = on_error.enter_context(read_id_list(db.local, path, contract))
        ids = on_error.enter_context(db.broadcast(listed))
        _refuse_other_spellings(db, ids, listed, path, snapshot)
        on_error.pop_all()
    return ids


@contextmanager
def list_parts(db: Database, source: Source, contract: Contract) -> Iterator[list[Part]]:
    # The contract's sheet, delimiter and header line describe the extracts, and not a list.
    hints = Contract(
        id=contract.id, label=contract.label, reading=Reading(encoding=contract.reading.encoding)
    )
    with scratch_folder(db) as scratch:
        try:
            parts = SchemaInferrer(scratch).parts(source, hints)
        except InputError as error:
            if key := _LIST_REFUSALS.get(error.message.key):
                raise InputError(key, **error.message.values) from None
            raise
        yield parts


def create_id_table(
    db: Database,
    parts: Sequence[Part],
    contract: Contract,
    title: str,
    labels_of: Callable[[Part], Labels] | None = None,
    reason: str | None = None,
) -> TempTable:
    """Return the table that `read_id_list` describes, from parts that are read already."""
    lists = []
    for part in parts:
        name = id_column(part, contract)
        label, labels = (labels_of and labels_of(part)) or ("", None)
        reason_column = reason and part.require_column(reason, "--reason-column")
        lists.append(
            {
                "path": part.path,
                "id": part.fields[name],
                "first_id": name if _header_is_id(db.local, part, name, contract) else None,
                "label": part.fields.get(label),
                "labels": labels,
                "reason": reason_column and part.fields[reason_column],
            }
        )
    ids = db.local.create_temp_table("ingest/listed_ids", lists=lists, formula=FORMULA)
    faults = db.local.row("warehouse/ids.faults", table=ids)
    if faults["rounded"] or faults["repeated"]:
        ids.drop()
    if faults["rounded"]:
        raise rounded_id_error(title, faults["rounded_id"])
    if faults["repeated"]:
        raise InputError(
            "list_contradicts_itself", quote_id(faults["repeated_id"]), source=title, count=faults["repeated"]
        )
    return ids


def id_column(part: Part, contract: Contract) -> str:
    if len(part.fields) == 1:
        return next(iter(part.fields))
    name = contract.id or "id"
    # Our output files rename an id column that clashes with one of theirs: `rank` becomes `extract_rank`.
    renamed = find_name(f"extract_{name}", part.fields)
    if renamed and (_OUTPUT_COLUMN.fullmatch(name_key(name)) or not find_name(name, part.fields)):
        return renamed
    return require_name(part.title, name, list(part.fields), Message("list_rename_id_column"))


def _header_is_id(db: Database, part: Part, header: str, contract: Contract) -> bool:
    """Whether a one-column list has no header. A header is the only cell without a digit."""
    if len(part.fields) > 1 or not part.header_line or find_name(header, [contract.id or "id"]):
        return False
    cells = distinct_cells(db, part, header, reading=Reading(), limit=20)
    return _has_digit(header) or not all(_has_digit(row["text"]) for row in cells if row["text"])


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _refuse_other_spellings(
    db: Database, ids: TempTable, local_ids: TempTable, path: Path, snapshot: Snapshot
) -> None:
    """Refuse a do-not-contact list that would miss a subscriber because it spells the id differently."""
    tables = {"listed": ids, "subscribers": snapshot.table}
    counts = db.row("ingest/id_spellings.matches", **tables)
    if counts["matched"] == counts["listed"]:
        return
    # If some ids match exactly, an id that differs only by a prefix more likely is another subscriber's.
    any_prefix = not counts["matched"]
    select = render("ingest/id_spellings.forms", table=snapshot.table, any_prefix=any_prefix)
    forms = db.from_duckdb_only(select, snapshot.table)
    local_forms = db.local.create_temp_table(
        "ingest/id_spellings.forms", table=local_ids, any_prefix=any_prefix
    )
    with db.broadcast(local_forms) as listed_forms:
        missed = db.row(
            "ingest/id_spellings.missed", listed_forms=listed_forms, subscriber_forms=forms, **tables
        )
    # If the extract itself has both 0a1 and 0A1, as Salesforce's ids do, they are different subscribers.
    if not missed["subscribers"] or (
        counts["matched"] and db.row("ingest/id_spellings.shared_forms", forms=forms)["subscribers"]
    ):
        return
    raise SettingsError(
        "list_spells_ids_differently",
        Message("quote_spellings", {"listed": missed["example_listed"], "id": missed["example_subscriber"]}),
        list=path.name,
        count=missed["subscribers"],
        source=snapshot.source,
    )

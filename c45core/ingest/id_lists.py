"""Reading a list of subscribers: their outcomes, contacts, or those who must not be contacted."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from c45core.engine.database import Database
from c45core.errors import QuotingError
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.ingest.store import rounded_id_error
from c45core.reading.cell_counts import distinct_cells
from c45core.reading.cells import FORMULA
from c45core.reading.names import find_name, name_key, require_name
from c45core.reading.options import Reading
from c45core.reading.parts import Part, scratch_folder
from c45core.reading.sources import Source, title_of
from c45core.warehouse.contract import Contract

# A part's label column with 1 or 0 for each of its cells, or None if it is a plain list.
Labels = tuple[str, dict[str, int]] | None
# The columns of the scores, targets and control files.
_OUTPUT_COLUMN = re.compile(
    r"month|rank|churn_probability|value|votes|consensus|rule|model_version|offer|seen_in_training|eligible"
    r"|is_target|is_control|(expected|reason|p)_\w+"
)


def read_ids(
    db: Database,
    table: str,
    source: Source,
    contract: Contract,
    labels_of: Callable[[Part], Labels] | None = None,
    reason: str | None = None,
) -> int:
    """Keep as `table` each `id` that is not blank, and return their number.

    With `labels_of`, each has its `label`, which is 1 in a plain list. A blank label leaves it out.
    `reason` names a column that is kept too.
    """
    with list_parts(db, source, contract) as parts:
        return keep_ids(db, table, parts, contract, title_of(source), labels_of, reason)


@contextmanager
def list_parts(db: Database, source: Source, contract: Contract) -> Iterator[list[Part]]:
    with scratch_folder(db) as scratch:
        yield list(SchemaInferrer(scratch).parts(source, _of_a_list(contract)))


def _of_a_list(contract: Contract) -> Contract:
    """The sheet, delimiter and header line describe the extracts, not a list."""
    return Contract(id=contract.id, label=contract.label, reading=Reading(encoding=contract.reading.encoding))


def keep_ids(
    db: Database,
    table: str,
    parts: Sequence[Part],
    contract: Contract,
    title: str,
    labels_of: Callable[[Part], Labels] | None = None,
    reason: str | None = None,
) -> int:
    lists = []
    for part in parts:
        name = id_column(part, contract)
        label, labels = (labels_of and labels_of(part)) or ("", None)
        why = reason and require_name(
            part.title, reason, list(part.fields), "Name the column with --reason-column."
        )
        lists.append(
            {
                "path": part.path,
                "id": part.fields[name],
                "first_id": name if _is_id(db.local, part, name, _of_a_list(contract)) else None,
                "label": part.fields.get(label),
                "labels": labels,
                "reason": why and part.fields[why],
            }
        )
    db.local.keep(table, "ingest/listed_ids", lists=lists, formula=FORMULA)
    faults = db.local.row("warehouse/ids.faults", table=table)
    if faults["rounded"]:
        raise rounded_id_error(title, faults["rounded_id"])
    if faults["repeated"]:
        raise QuotingError(
            f"{title} says of {faults['repeated']:,} subscriber(s) both that they left and that they "
            "stayed. Keep one row for each, of one month.",
            f"One id is '{faults['repeated_id']}'.",
        )
    db.share(table)
    return int(faults["ids"])


def id_column(part: Part, contract: Contract) -> str:
    if len(part.fields) == 1:
        return next(iter(part.fields))
    name = contract.id or "id"
    # In a file that was made from one of ours, the id `rank` is `extract_rank`, and `rank` is its place.
    renamed = find_name(f"extract_{name}", part.fields)
    if renamed and (_OUTPUT_COLUMN.fullmatch(name_key(name)) or not find_name(name, part.fields)):
        return renamed
    return require_name(part.title, name, list(part.fields), "Rename the id column, or save it alone.")


def _is_id(db: Database, part: Part, header: str, contract: Contract) -> bool:
    """A lone column needs no header. Its first cell is one if it has no digit while the ids do."""
    if len(part.fields) > 1 or not part.header_line or find_name(header, [contract.id or "id"]):
        return False
    ids = [
        row["text"]
        for row in distinct_cells(db, part, header, reading=contract.reading, limit=20)
        if row["text"]
    ]
    return _has_digit(header) or not all(map(_has_digit, ids))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))

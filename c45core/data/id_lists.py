"""Reading a list of subscribers: leavers, contacts, or those who must not be contacted."""

from functools import singledispatch
from pathlib import Path

from c45core.data.contract import Contract, Reading, find_name
from c45core.data.roles import MAX_LABEL_SPELLINGS, distinct_cells, label_cells, month_column, months_of
from c45core.data.store import rounded_id_error
from c45core.engine.duck import Database
from c45core.errors import InputError
from c45core.reading.headers import require_name
from c45core.reading.labels import FAMILIAR, label_key
from c45core.reading.parts import Part, copy_part, scratch_folder
from c45core.reading.sources import origins_of
from c45core.scores.writers import FORMULA


@singledispatch
def read_ids(db: Database, table: str, path: Path, contract: Contract, *, leavers: bool = False) -> int:
    """Keep the distinct ids that are not blank as the temporary `table`, and return their number.

    With `leavers`, a list that has the label column gives only those whom it labels as having left.
    """
    # The sheet, delimiter and header line describe the extracts, not a list.
    reading = Reading(encoding=contract.reading.encoding)
    contract = contract.model_copy(update={"reading": reading, "columns": {}, "month_column": None})
    with scratch_folder(db) as scratch:
        lists = []
        for position, origin in enumerate(origins_of(path)):
            part = copy_part(origin, contract, scratch / f"{position}.parquet")
            name = _id_column(part, contract)
            if leavers:
                _refuse_several_months(db, part, contract)
            label = find_name(contract.label, part.fields) if leavers and contract.label else None
            lists.append(
                {
                    "path": part.path,
                    "id": part.fields[name],
                    "first_id": name if _is_id(db, part, name, contract) else None,
                    "label": label and part.fields[label],
                    "left": label and _cells_of_leavers(db, part, label, contract),
                }
            )
        db.keep(table, "data/listed_ids", lists=lists, formula=FORMULA)
    (faults,) = db.fetch("data/ids.faults", table=table).to_pylist()
    if faults["rounded"]:
        db.drop(table)
        raise rounded_id_error(path.name, faults["rounded_id"])
    return int(faults["ids"])


def _refuse_several_months(db: Database, part: Part, contract: Contract) -> None:
    column = month_column(db, part, contract)
    if column and len(months := months_of(db, part, column, contract, None)) > 1:
        raise InputError(
            f"{part.title}: the column '{column}' names {len(months)} months, but a list of leavers counts "
            "for one. Save a list for each month or, if all belong to this one, remove that column."
        )


def _id_column(part: Part, contract: Contract) -> str:
    if len(part.fields) == 1:
        return next(iter(part.fields))
    return require_name(
        part.title, contract.id or "id", list(part.fields), "Rename the id column, or save it alone."
    )


def _is_id(db: Database, part: Part, header: str, contract: Contract) -> bool:
    """A lone column needs no header. Its first cell is one if it has no digit while the ids do."""
    if len(part.fields) > 1 or not part.header_line or find_name(header, [contract.id or "id"]):
        return False
    ids = [row["text"] for row in distinct_cells(db, part, header, contract, 20) if row["text"]]
    return _has_digit(header) or not all(map(_has_digit, ids))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _cells_of_leavers(db: Database, part: Part, label: str, contract: Contract) -> list[str]:
    cells = [row for row in distinct_cells(db, part, label, contract, MAX_LABEL_SPELLINGS) if row["text"]]
    positive = label_key(contract.positive or "yes")
    keys = {label_key(row["text"]) for row in cells}
    if all(key == positive or FAMILIAR.get(key) == 1 == FAMILIAR.get(positive) for key in keys):
        return [row["cell"] for row in cells]
    return [cell for cell, left in label_cells(db, [(part, label)], contract)[0].items() if left]

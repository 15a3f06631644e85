"""The key columns of an extract, which are not attributes: its id, label and month."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.month_columns import month_columns, require_month_columns
from c45core.reading.cell_counts import distinct_cells
from c45core.reading.labels import read_labels
from c45core.reading.names import find_name
from c45core.reading.parts import Part
from c45core.warehouse.contract import Contract

MAX_LABEL_SPELLINGS = 200


@dataclass(frozen=True)
class KeyColumns:
    """A part's own spellings of its key columns. `labels` has 1 or 0 for each cell of the label column."""

    id: str | None
    label: str | None
    months: tuple[str, ...]
    labels: dict[str, int]

    @property
    def names(self) -> set[str]:
        return {name for name in (self.id, self.label, *self.months) if name}


def find_key_columns(
    db: Database, parts: Sequence[Part], contract: Contract, *, needs_label: bool, has_months: bool = True
) -> tuple[list[KeyColumns], str | None]:
    """Return each part's key columns, and the label of leavers. A single part may hold just one class."""
    ids = [contract.id and part.require_column(contract.id, "--id") for part in parts]
    labels = [contract.label and find_name(contract.label, part.fields) for part in parts]
    if needs_label:
        _require_label(parts, contract.label)
    if contract.id and find_name(contract.id, filter(None, labels)):
        raise InputError("load_id_is_label", column=contract.id)
    labelled = [(part, label) for part, label in zip(parts, labels, strict=True) if label]
    cells, positive = label_cells(db, labelled, contract) if labelled else ({}, contract.positive)
    month_names = month_columns(db, parts, contract) if has_months else [()] * len(parts)
    return [
        KeyColumns(id_name, label, months, cells if label else {})
        for id_name, label, months in zip(ids, labels, month_names, strict=True)
    ], positive


def require_flagged_columns(parts: Sequence[Part], contract: Contract, flags: Collection[str]) -> None:
    """Refuse a column that a flag has just named and no file has. A remembered column may be absent."""
    if "label" in flags:
        _require_label(parts, contract.label)
    if "month_column" in flags and contract.month_column:
        require_month_columns(parts, contract)


def _require_label(parts: Sequence[Part], label: str | None) -> None:
    if label and not any(find_name(label, part.fields) for part in parts):
        parts[0].require_column(label, "--label")


def label_cells(
    db: Database, columns: Sequence[tuple[Part, str]], contract: Contract
) -> tuple[dict[str, int], str | None]:
    """Return 1 or 0 for each distinct cell of these label columns, and the label of leavers."""
    texts = {
        row["cell"]: row["text"]
        for part, name in columns
        for row in distinct_cells(db, part, name, reading=contract.reading, limit=MAX_LABEL_SPELLINGS)
        if row["text"]
    }
    source = ", ".join(part.title for part, _ in columns[:3]) + (", ..." if columns[3:] else "")
    labels, positive = read_labels(source, columns[0][1], texts.values(), contract.positive)
    return {cell: labels[text] for cell, text in texts.items()}, positive

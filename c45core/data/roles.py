"""The columns that are not attributes: id, label and month."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from c45core.data.contract import Contract, find_name, name_key
from c45core.engine.duck import Database
from c45core.errors import InputError
from c45core.reading.cell_counts import full_profiles
from c45core.reading.conversions import date_format
from c45core.reading.headers import require_name
from c45core.reading.labels import read_labels
from c45core.reading.months import month_in_name, month_of
from c45core.reading.notices import QuotingError
from c45core.reading.parts import Part

MAX_LABEL_SPELLINGS = 200
MAX_MONTH_SPELLINGS = 5_000

# Names, without spaces and underscores, under which a column of months is taken for the month column.
_MONTH_NAME = re.compile(
    r"(snapshot|extract|report|reporting|billing|bill|stat|data|asof|year)?(month|period)(id)?"
    r"|(snapshot|extract|asof)(date)?|yyyymm|(统计|数据|账单)?(月份|年月|账期|帐期)|mes|mês|mois|monat"
)


@dataclass(frozen=True)
class Roles:
    """A part's own spellings of the three names, and 1 or 0 for each cell of the label column."""

    id: str | None
    label: str | None
    month: str | None
    labels: dict[str, int]

    @property
    def names(self) -> set[str]:
        return {name for name in (self.id, self.label, self.month) if name}


def find_roles(
    db: Database, parts: Sequence[Part], contract: Contract, *, needs_label: bool
) -> tuple[list[Roles], str | None]:
    """Return each part's roles, and the label of those who left. One part alone may hold just one class."""
    ids = [
        contract.id and require_name(part.title, contract.id, list(part.fields), "Name the column with --id.")
        for part in parts
    ]
    labels = [contract.label and find_name(contract.label, part.fields) for part in parts]
    if contract.label and needs_label and not any(labels):
        require_name(parts[0].title, contract.label, list(parts[0].fields), "Name the column with --label.")
    if contract.id and find_name(contract.id, filter(None, labels)):
        raise InputError(f"'{contract.id}' cannot be both the id and the label. Check --id and --label.")
    labelled = [(part, label) for part, label in zip(parts, labels, strict=True) if label]
    cells, positive = label_cells(db, labelled, contract) if labelled else ({}, contract.positive)
    return [
        Roles(id_name, label, month_column(db, part, contract), cells if label else {})
        for part, id_name, label in zip(parts, ids, labels, strict=True)
    ], positive


def label_cells(
    db: Database, columns: Sequence[tuple[Part, str]], contract: Contract
) -> tuple[dict[str, int], str | None]:
    texts = {
        row["cell"]: row["text"]
        for part, name in columns
        for row in distinct_cells(db, part, name, contract, MAX_LABEL_SPELLINGS)
        if row["text"]
    }
    source = ", ".join(part.title for part, _ in columns[:3]) + ", ..." * (len(columns) > 3)
    labels, positive = read_labels(source, columns[0][1], texts.values(), contract.positive)
    return {cell: labels[text] for cell, text in texts.items()}, positive


def month_column(db: Database, part: Part, contract: Contract) -> str | None:
    # A later file may give its month by its name instead.
    if contract.month_column and (find_name(contract.month_column, part.fields) or not contract.columns):
        return require_name(
            part.title, contract.month_column, list(part.fields), "Name the column with --month-column."
        )
    for name in part.fields:
        if _MONTH_NAME.fullmatch(re.sub(r"[ _-]", "", name_key(name))) and not contract.find(name):
            cells = distinct_cells(db, part, name, contract, 20, date_format="%d/%m/%Y", drop_time=True)
            months = [month_of(row["text"]) or _dated_month(row) for row in cells if row["text"]]
            if months and sum(map(bool, months)) >= len(months) / 2:
                return name
    return None


def months_of(
    db: Database, part: Part, column: str | None, contract: Contract, month: str | None
) -> dict[str | None, list[str]]:
    """Return a part's months (None if undated). Where there are several, each has the cells that name it."""
    if column is None:
        return {month or next(filter(None, map(month_in_name, part.origin.names)), None): []}
    profile = full_profiles(db, part, [column], contract.reading)[column]
    order = date_format(part, column, profile, [], contract)
    cells = distinct_cells(db, part, column, contract, MAX_MONTH_SPELLINGS, date_format=order, drop_time=True)
    months: dict[str, list[str]] = {}
    for row in cells:
        found = month_of(row["text"] or "") or row["month"]
        if found is None or len(cells) == MAX_MONTH_SPELLINGS:
            raise QuotingError(
                f"{part.place(row['line'])}, month column '{column}': this is not a month such as 2026-03. "
                "Correct it, or name another column with --month-column.",
                f"The cell is '{row['cell'] or ''}'.",
            )
        months.setdefault(found, []).append(row["cell"])
    if month is not None and list(months) != [month]:
        raise InputError(
            f"{part.title}: --month says {month}, but the column '{column}' says "
            f"{', '.join(sorted(months))}. Leave --month out or, if that column is an attribute, list it "
            "under `columns` in churn.yml as a date."
        )
    return {found: cells if len(months) > 1 else [] for found, cells in months.items()}


def _dated_month(row: dict[str, Any]) -> bool:
    """A bare number of five digits is too weak a sign of a date."""
    return bool(
        re.match(r"\d{1,2}[-/.]\d{1,2}[-/.]\d\d", row["text"]) or (row["month"] and not row["text"].isdigit())
    )


def distinct_cells(
    db: Database,
    part: Part,
    name: str,
    contract: Contract,
    limit: int,
    *,
    date_format: str | None = None,
    drop_time: bool = False,
) -> list[dict[str, Any]]:
    return db.fetch(
        "reading/distinct_cells",
        path=part.path,
        field=part.fields[name],
        missing=contract.reading.missing,
        limit=limit,
        date_format=date_format,
        drop_time=drop_time,
    ).to_pylist()

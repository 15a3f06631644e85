"""The column that gives each row's month, or the two that give its year and month."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from c45core.engine.database import Database
from c45core.errors import InputError, QuotingError
from c45core.reading.cell_counts import count_fully, distinct_cells
from c45core.reading.formats import DAY_FIRST, date_format
from c45core.reading.months import MONTH_KEY, MONTH_PART, YEAR_PART, is_called, month_from_parts, month_of
from c45core.reading.names import find_name, require_name
from c45core.reading.partitions import month_in_path
from c45core.reading.parts import Part
from c45core.warehouse.contract import Contract

MAX_MONTH_SPELLINGS = 5_000
SAMPLED_SPELLINGS = 20


def month_columns(db: Database, parts: Sequence[Part], contract: Contract) -> list[tuple[str, ...]]:
    """Return each part's spelling of the one or two columns; none where its name has to give the month."""
    found = {part.path: _named(db, part, contract) or _recognised(db, part, contract) for part in parts}
    for group in {part.origin.group for part in parts}:
        undated = [part for part in parts if part.origin.group == group and not found[part.path]]
        found |= _panel(db, undated, contract)
    return [found[part.path] for part in parts]


def months_of(
    db: Database, part: Part, columns: Sequence[str], contract: Contract, month: str | None, zone: str = "UTC"
) -> dict[str | None, list[str]]:
    """Return a part's months (None if undated). Where there are several, each has the cells that name it."""
    if not columns:
        return {month or month_in_path(part.origin.names): []}
    column, reading, order = ",".join(columns), contract.reading, None
    if len(columns) == 1:
        counts = count_fully(db, part, columns, reading)[column]
        order = date_format(part, column, counts, [], reading, contract.formats.get(column, ""))
        if zone != "UTC":
            refuse_foreign_abbreviations(db, part, column, zone)
    cells = distinct_cells(
        db,
        part,
        *columns,
        reading=reading,
        limit=MAX_MONTH_SPELLINGS,
        date_format=order,
        drop_time=True,
        zone=zone,
    )
    months: dict[str, list[str]] = {}
    for row in cells:
        found = month_in_cell(row["text"] or "", columns) or row["month"]
        if found is None or len(cells) == MAX_MONTH_SPELLINGS:
            example = "2026-03" if len(columns) == 1 else "2026 and 3"
            raise QuotingError(
                f"{part.place(row['line'])}, month column '{column}': this is not a month such as {example}. "
                "Correct it, or name another column with --month-column; a year's and a month's as "
                "year,month.",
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


def month_in_cell(cell: str, columns: Sequence[str]) -> str | None:
    """The cells of two columns come joined by a bar, and may have been named in either order."""
    if len(columns) == 1:
        return month_of(cell)
    first, _, second = cell.partition("|")
    return month_from_parts(first, second) or month_from_parts(second, first)


def require_month_columns(parts: Sequence[Part], contract: Contract) -> tuple[str, ...]:
    """Return the named month columns as the first part that has them spells them."""
    part = next((one for one in parts if _has_named(one, contract)), parts[0])
    remedy = "Name the column with --month-column."
    return tuple(require_name(part.title, name, list(part.fields), remedy) for name in _names(part, contract))


def _names(part: Part, contract: Contract) -> list[str]:
    whole, *pair = contract.month_names
    return pair if len(pair) == 2 and not find_name(whole, part.fields) else [whole]


def _has_named(part: Part, contract: Contract) -> bool:
    return all(find_name(name, part.fields) for name in _names(part, contract))


def _named(db: Database, part: Part, contract: Contract) -> tuple[str, ...]:
    if not contract.month_column:
        return ()
    # A later file may give its month by its name instead.
    if contract.columns and not _has_named(part, contract):
        return ()
    columns = require_month_columns([part], contract)
    year = _called(YEAR_PART, part)[:1]
    if len(columns) == 1 and year and _hold_months(db, part, (*year, *columns), contract):
        return (*year, *columns)
    return columns


def _recognised(db: Database, part: Part, contract: Contract) -> tuple[str, ...]:
    for name in _called(MONTH_KEY, part):
        if not contract.find(name) and _hold_months(db, part, (name,), contract):
            return (name,)
    return ()


def _panel(db: Database, parts: Sequence[Part], contract: Contract) -> dict[str, tuple[str, ...]]:
    """A year and a month may as well be those of signing up. Only in a panel do most ids have several."""
    pairs: dict[str, tuple[str, ...]] = {}
    keys = []
    for part in parts:
        pair = (*_called(YEAR_PART, part)[:1], *_called(MONTH_PART, part)[:1])
        id_name = contract.id and find_name(contract.id, part.fields)
        if (
            id_name
            and len(pair) == 2
            and not any(map(contract.find, pair))
            and _hold_months(db, part, pair, contract)
        ):
            pairs[part.path] = pair
            keys.append((part.path, part.fields[id_name], [part.fields[name] for name in pair]))
    if not keys or len({month_in_path(part.origin.names) for part in parts} - {None}) > 1:
        return {}
    return pairs if db.row("warehouse/ids.recurring", parts=keys)["share"] > 0.5 else {}


def _called(pattern: re.Pattern[str], part: Part) -> list[str]:
    return [name for name in part.fields if is_called(pattern, name)]


def _hold_months(db: Database, part: Part, columns: Sequence[str], contract: Contract) -> bool:
    cells = distinct_cells(
        db,
        part,
        *columns,
        reading=contract.reading,
        limit=SAMPLED_SPELLINGS,
        date_format=DAY_FIRST,
        drop_time=True,
    )
    months = [month_in_cell(row["text"], columns) or _dated_month(row) for row in cells if row["text"]]
    return bool(months) and sum(map(bool, months)) >= len(months) / 2


def _dated_month(row: dict[str, Any]) -> bool:
    """A bare number of five digits is too weak a sign of a date."""
    return bool(
        re.match(r"\d{1,2}[-/.]\d{1,2}[-/.]\d\d", row["text"]) or (row["month"] and not row["text"].isdigit())
    )


def refuse_foreign_abbreviations(db: Database, part: Part, column: str, zone: str) -> None:
    """A time with an abbreviation of the workspace's own zone counts as it is written."""
    own = {
        "GMT",
        *(datetime(datetime.now().year, month, 1, tzinfo=ZoneInfo(zone)).tzname() for month in (1, 7)),
    }
    for row in db.local.rows("reading/times.abbreviations", path=part.path, field=part.fields[column]):
        if row["abbreviation"] not in own:
            raise InputError(
                f"{part.place(row['line'])}, column '{column}': the time is in {row['abbreviation']}, and "
                f"the workspace is in {zone}. An abbreviation can stand for several zones, so the day is not "
                "known. Export the times with an offset such as -05:00, or set `schedule.timezone` in "
                "churn.yml to their zone."
            )

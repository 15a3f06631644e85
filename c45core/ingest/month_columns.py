"""The column that gives each row's month, or the two that give its year and month."""

import re
from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from c45core.engine.database import Database, Record
from c45core.errors import InputError
from c45core.reading.cell_counts import count_formats, distinct_cells
from c45core.reading.formats import DAY_FIRST, date_format
from c45core.reading.months import MONTH_KEY, MONTH_PART, YEAR_PART, month_from_parts, month_of, name_matches
from c45core.reading.names import find_name
from c45core.reading.partitions import month_in_path
from c45core.reading.parts import Part
from c45core.reading.phrases import quote_cell
from c45core.warehouse.contract import Contract

MAX_MONTH_SPELLINGS = 5_000
SAMPLE_CELLS = 20  # distinct cells, by which a column is recognised as holding months


def month_columns(db: Database, parts: Sequence[Part], contract: Contract) -> list[tuple[str, ...]]:
    """Return the names of each part's month columns. A part has none if its file name must give the month."""
    columns = {
        part.path: _configured_columns(db, part, contract) or _detected_column(db, part, contract)
        for part in parts
    }
    for group in {part.origin.group for part in parts}:
        undated = [part for part in parts if part.origin.group == group and not columns[part.path]]
        columns |= _detected_pairs(db, undated, contract)
    return [columns[part.path] for part in parts]


def months_of(
    db: Database, part: Part, columns: Sequence[str], contract: Contract, month: str | None, zone: str = "UTC"
) -> dict[str | None, list[str]]:
    """Return a part's months (None if undated). If there are several, each has the cells that name it."""
    if not columns:
        return {month or month_in_path(part.origin.names): []}
    column, reading, order = ",".join(columns), contract.reading, None
    if len(columns) == 1:
        counts = count_formats(db, part, columns, reading)[column]
        order = date_format(part, column, counts, [], reading, contract.formats.get(column, ""))
        if zone != "UTC":
            refuse_foreign_abbreviations(db, part, column, zone)
    cells = distinct_cells(
        db, part, *columns, reading=reading, limit=MAX_MONTH_SPELLINGS, date_format=order, month_zone=zone
    )
    months: dict[str, list[str]] = {}
    for row in cells:
        cell_month = month_in_cell(row["text"] or "", columns) or row["month"]
        if cell_month is None or len(cells) == MAX_MONTH_SPELLINGS:
            raise InputError(
                "load_invalid_month" if len(columns) == 1 else "load_invalid_year_and_month",
                quote_cell(row["cell"]),
                place=part.place(row["line"]),
                column=column,
            )
        months.setdefault(cell_month, []).append(row["cell"])
    if month is not None and list(months) != [month]:
        raise InputError(
            "load_month_flag_disagrees",
            source=part.title,
            month=month,
            column=column,
            months=_listed(sorted(months)),
        )
    return {cell_month: cells if len(months) > 1 else [] for cell_month, cells in months.items()}


def _listed(months: Sequence[str]) -> str:
    return ", ".join(months if len(months) <= 3 else [months[0], "...", months[-1]])


def month_in_cell(cell: str, columns: Sequence[str]) -> str | None:
    """Return the month of a cell. A year and a month come joined by a bar, in either order."""
    if len(columns) == 1:
        return month_of(cell)
    first, _, second = cell.partition("|")
    return month_from_parts(first, second) or month_from_parts(second, first)


def require_month_columns(parts: Sequence[Part], contract: Contract) -> tuple[str, ...]:
    """Return the configured month columns, spelt as in the first part that has them."""
    part = next((part for part in parts if _has_configured(part, contract)), parts[0])
    return tuple(part.require_column(name, "--month-column") for name in _configured_names(part, contract))


def _configured_names(part: Part, contract: Contract) -> list[str]:
    whole, *pair = contract.month_names
    return pair if len(pair) == 2 and not find_name(whole, part.fields) else [whole]


def _has_configured(part: Part, contract: Contract) -> bool:
    return all(find_name(name, part.fields) for name in _configured_names(part, contract))


def _configured_columns(db: Database, part: Part, contract: Contract) -> tuple[str, ...]:
    if not contract.month_column:
        return ()
    # A later file may give its month by its name instead.
    if contract.columns and not _has_configured(part, contract):
        return ()
    columns = require_month_columns([part], contract)
    year = _columns_matching(YEAR_PART, part)[:1]
    if len(columns) == 1 and year and _look_like_months(db, part, (*year, *columns), contract):
        return (*year, *columns)
    return columns


def _detected_column(db: Database, part: Part, contract: Contract) -> tuple[str, ...]:
    for name in _columns_matching(MONTH_KEY, part):
        if not contract.find(name) and _look_like_months(db, part, (name,), contract):
            return (name,)
    return ()


def _detected_pairs(db: Database, parts: Sequence[Part], contract: Contract) -> dict[str, tuple[str, ...]]:
    """Find year and month columns. They may be the date of signing up, unless most ids occur in several."""
    pairs: dict[str, tuple[str, ...]] = {}
    keys = []
    for part in parts:
        pair = (*_columns_matching(YEAR_PART, part)[:1], *_columns_matching(MONTH_PART, part)[:1])
        id_name = contract.id and find_name(contract.id, part.fields)
        is_new_pair = len(pair) == 2 and not any(map(contract.find, pair))
        if id_name and is_new_pair and _look_like_months(db, part, pair, contract):
            pairs[part.path] = pair
            keys.append((part.path, part.fields[id_name], [part.fields[name] for name in pair]))
    if not keys or len({month_in_path(part.origin.names) for part in parts} - {None}) > 1:
        return {}
    return pairs if db.row("ingest/extracts.recurring_ids", parts=keys)["share"] > 0.5 else {}


def _columns_matching(pattern: re.Pattern[str], part: Part) -> list[str]:
    return [name for name in part.fields if name_matches(pattern, name)]


def _look_like_months(db: Database, part: Part, columns: Sequence[str], contract: Contract) -> bool:
    """Whether at least half of the first distinct cells of these columns are months."""
    cells = distinct_cells(
        db,
        part,
        *columns,
        reading=contract.reading,
        limit=SAMPLE_CELLS,
        date_format=DAY_FIRST,
        month_zone="UTC",
    )
    months = [month_in_cell(row["text"], columns) or _is_date(row) for row in cells if row["text"]]
    return bool(months) and sum(map(bool, months)) >= len(months) / 2


def _is_date(row: Record) -> bool:
    """Whether a cell is a date. A bare number of five digits is too weak a sign."""
    return bool(
        re.match(r"\d{1,2}[-/.]\d{1,2}[-/.]\d\d", row["text"]) or (row["month"] and not row["text"].isdigit())
    )


def refuse_foreign_abbreviations(db: Database, part: Part, column: str, zone: str) -> None:
    """Refuse times whose zone is an abbreviation, unless it is that of the workspace's own zone.

    CST is both China's and Chicago's zone, so an abbreviation is never guessed.
    """
    allowed = {
        "GMT",
        *(datetime(datetime.now().year, month, 1, tzinfo=ZoneInfo(zone)).tzname() for month in (1, 7)),
    }
    for row in db.local.rows("reading/times.abbreviations", path=part.path, field=part.fields[column]):
        if row["abbreviation"] not in allowed:
            raise InputError(
                "load_foreign_time_zone",
                place=part.place(row["line"]),
                column=column,
                abbreviation=row["abbreviation"],
                zone=zone,
            )

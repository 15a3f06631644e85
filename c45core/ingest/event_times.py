"""Finding the day of each event, from a column of times, days or months, or from a year and a month."""

import re
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from c45core.engine.database import Database
from c45core.errors import QuotingError
from c45core.ingest.month_columns import month_in_cell, refuse_foreign_abbreviations
from c45core.reading.cell_counts import count_formats, distinct_cells
from c45core.reading.formats import date_format
from c45core.reading.months import month_end
from c45core.reading.names import find_name
from c45core.reading.parts import Part
from c45core.warehouse.contract import LogSettings

MAX_DAY_SPELLINGS = 200_000
_WITH_DAY = re.compile(r"\d{8}|\d\d?[A-Za-z]{3}\d{2,4}|\d{5}(\.\d+)?|(\w+\W+){2}\w+.*|.*日.*")


@dataclass(frozen=True)
class EventTimes:
    columns: tuple[str, ...]  # one column of times, or the columns of a year and a month
    fields: list[str]
    days: dict[str, date]  # by the date part of each distinct cell
    format: str | None
    has_only_months: bool


def read_times(db: Database, part: Part, settings: LogSettings, zone: str) -> EventTimes:
    """Parse the days of a part. Only distinct days are parsed, since they are far fewer than the times."""
    id = part.require_column(settings.id, "Name the column with --id.")
    names = [settings.time] if find_name(settings.time, part.fields) else re.split("[,，]", settings.time)[:2]
    columns = tuple(part.require_column(name, "Name it with --time.") for name in names)
    fields, first, target = [part.fields[name] for name in columns], columns[0], f"{part.path}.days"
    context = {"path": part.path, "id": part.fields[id], "fields": fields, "zone": zone}
    db.local.execute("ingest/event_times.copy_days", target=target, **context)
    day_cells, reading, order = replace(part, path=target), settings.reading, None
    if len(columns) == 1:
        refuse_foreign_abbreviations(db, part, first, zone)
        counts = count_formats(db, day_cells, columns, reading)[first]
        order = date_format(day_cells, first, counts, [], reading, settings.formats.get(first, ""))
    rows = distinct_cells(db, day_cells, first, reading=reading, limit=MAX_DAY_SPELLINGS, date_format=order)
    Path(target).unlink()
    days, has_only_months = {}, True
    for row in rows:
        text = row["text"] or ""
        has_day = len(columns) == 1 and _WITH_DAY.fullmatch(text)
        month = None if has_day else month_in_cell(text, columns) or row["month"]
        day = month_end(month) if month else row["day"]
        if day is None or len(rows) == MAX_DAY_SPELLINGS:
            raise QuotingError(
                f"{part.place(row['line'])}, column '{','.join(columns)}': this is not a time such as "
                "2026-03-31 14:05, a day or a month. Correct or delete the row, give --date-format, or name "
                "another column with --time.",
                f"The cell is '{row['cell'] or ''}'.",
            )
        days[row["cell"]], has_only_months = day, has_only_months and bool(month)
    return EventTimes(columns, fields, days, order, has_only_months)

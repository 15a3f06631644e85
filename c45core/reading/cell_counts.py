"""Counting the forms of a column's cells, over the whole file, and deciding its type from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from c45core.data.contract import ColumnType, Reading
from c45core.engine.duck import Database
from c45core.reading.parts import Part

FIELDS_PER_QUERY = 32
SAMPLE_ROWS = 5_000

Cell = dict[str, Any]  # `line` and `cell`


@dataclass(frozen=True)
class Profile:
    """Counts of cells, missing ones aside."""

    is_plain: bool = False  # numbers as SQL writes them, and nothing else
    categories: int = 0  # `cells`, and those such as "None" that only a category can hold
    cells: int = 0
    distinct_cells: int = 0
    untidy: int = 0
    numbers: int = 0
    distinct_numbers: int = 0
    codes: int = 0  # a leading zero, or more digits than a number keeps
    points: int = 0  # numbers that only a decimal point explains
    commas: int = 0
    either_mark: int = 0
    either_comma: int = 0
    percents: int = 0
    with_units: int = 0
    dates: int = 0
    written_dates: int = 0  # not 20260331, nor a serial number
    compact_dates: int = 0
    days_first: int = 0
    months_first: int = 0
    either_order: int = 0
    short_years: int = 0
    first_not_number: Cell | None = None
    first_not_date: Cell | None = None
    first_either_mark: Cell | None = None
    first_either_order: Cell | None = None

    @property
    def has_both_marks(self) -> bool:
        return self.points > 0 and self.commas > 0

    def strays(self, kind: ColumnType) -> int:
        return {"number": self.cells - self.numbers, "date": self.cells - self.dates}.get(kind, 0)


_UNREAD = Profile(untidy=1)


def profile_columns(
    db: Database, part: Part, types: dict[str, ColumnType | None], reading: Reading
) -> dict[str, Profile]:
    """Profile the named columns of a part. A type is None while it is undecided."""
    numeric = [part.fields[name] for name, kind in types.items() if kind in (None, "number")]
    quick: dict[str, dict[str, int]] = {}
    for first_rows in (1000, None):  # The first rows spare most categories the full pass.
        if numeric and not any(re.match(r"\s*-?\d", spelling) for spelling in reading.missing):
            context = {"path": part.path, "fields": numeric, "first_rows": first_rows}
            (quick,) = db.fetch("reading/plain_numbers", **context).to_pylist()
            numeric = [field for field in numeric if quick[field]["cells"] == quick[field]["plain"]]
    profiles = {
        name: _UNREAD if kind == "ignore" else _plain_profile(quick.get(part.fields[name]), kind)
        for name, kind in types.items()
    }
    if part.rows > 10 * SAMPLE_ROWS:
        sampled = [name for name in types if profiles[name] is None and types[name] in (None, "category")]
        for name, profile in full_profiles(
            db, part, sampled, reading, one_in=part.rows // SAMPLE_ROWS
        ).items():
            if _is_free_text(profile, types[name]):
                profiles[name] = replace(profile, untidy=1)
    rest = full_profiles(db, part, [name for name in types if profiles[name] is None], reading)
    return {name: profile or rest[name] for name, profile in profiles.items()}


def full_profiles(
    db: Database, part: Part, names: Sequence[str], reading: Reading, mark: str | None = None, one_in: int = 1
) -> dict[str, Profile]:
    """With a decimal `mark`, numbers that use it between thousands do not count as numbers."""
    context = {
        "path": part.path,
        "mark": mark,
        "missing": reading.missing,
        "date_format": reading.date_format,
    }
    found = {}
    for start in range(0, len(names), FIELDS_PER_QUERY):
        chunk = [part.fields[name] for name in names[start : start + FIELDS_PER_QUERY]]
        for counts in db.fetch("reading/cell_counts", fields=chunk, one_in=one_in, **context).to_pylist():
            field = counts.pop("field")
            found[field] = Profile(**{key: count for key, count in counts.items() if count is not None})
    return {name: found.get(part.fields[name], Profile()) for name in names}


def _is_free_text(sample: Profile, kind: ColumnType | None) -> bool:
    """Names and phone numbers are slow to go through, and a sample from all over the file leaves no doubt."""
    is_text = sample.codes or sample.numbers + sample.with_units + sample.dates < sample.cells / 4
    return sample.distinct_cells > SAMPLE_ROWS / 5 and bool(kind == "category" or is_text)


def _plain_profile(counts: dict[str, int] | None, kind: ColumnType | None) -> Profile | None:
    if not counts or not counts["cells"] or counts["cells"] != counts["plain"]:
        return None
    cells, points = counts["cells"], (counts["dotted"] or 0) - (counts["three_decimals"] or 0)
    may_be_thousands = counts["three_decimals"] and not points
    may_be_dates = kind is None and not points and counts["date_like"] >= 0.9 * cells
    if may_be_thousands or may_be_dates:
        return None
    return Profile(is_plain=True, categories=cells, cells=cells, untidy=cells, numbers=cells, points=points)


def combine(profiles: Sequence[Profile]) -> Profile:
    """Add up the parts' counts. Of distinct cells, the largest count is all that is known."""
    counts: dict[str, Any] = {
        field.name: (max if "distinct" in field.name else sum)(getattr(one, field.name) for one in profiles)
        for field in fields(Profile)
        if field.type is int
    }
    return Profile(**counts)


def infer_type(profile: Profile) -> ColumnType | None:
    """Return None for a column with nothing in it."""
    if not profile.cells:
        return "category" if profile.categories else None
    if profile.compact_dates >= 0.98 * profile.cells:
        return "date"
    if not profile.codes and _are_numbers(profile):
        return "number"
    return "date" if profile.written_dates >= 0.8 * profile.cells else "category"


def _are_numbers(profile: Profile) -> bool:
    """Amounts with `Unknown` among them are numbers; 0, 1, 2 and `3+` are categories."""
    stray_share = profile.strays("number") / profile.cells
    stray_words = profile.distinct_cells - profile.distinct_numbers
    if stray_share <= 0.01:
        return True
    if stray_share <= 0.2:
        return profile.distinct_numbers >= 4 * stray_words
    return stray_words <= 3 and profile.distinct_numbers >= 10

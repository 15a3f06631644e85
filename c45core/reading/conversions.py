"""Settling how each column's cells become values, and the query that converts them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from c45core.data.contract import ColumnType, Contract, Reading, source_of
from c45core.engine.queries import render
from c45core.reading.cell_counts import Profile
from c45core.reading.notices import QuotingError
from c45core.reading.parts import Part

DAY_FIRST, MONTH_FIRST = "%d/%m/%Y", "%m/%d/%Y"


@dataclass(frozen=True)
class Conversion:
    field: str
    source: str
    type: ColumnType
    format: str | None = None  # the decimal mark or the date format
    is_clean: bool = False  # the cells need no more than a cast
    keeps_strays: bool = False


def convert_query(
    cells: str, carried: Sequence[str], conversions: Sequence[Conversion], reading: Reading
) -> str:
    return render(
        "reading/convert", cells=cells, carried=carried, conversions=conversions, missing=reading.missing
    )


def remembered_conversion(name: str, contract: Contract) -> Conversion:
    """For cells that are too few to show their format, or are stored already. The field is the source."""
    kind = contract.type_of(name)
    if kind == "ignore":  # It is asked for only as a campaign's value column.
        kind = "number"
    shown = contract.formats.get(contract.find(name) or name, "")
    if kind == "date":
        format = (shown if shown.startswith("%") and len(shown) > 1 else None) or contract.reading.date_format
    else:
        format = shown[:1] if shown[:1] in (".", ",") else contract.reading.decimal
    return Conversion(source_of(name), source_of(name), kind, format)


def decimal_mark(
    part: Part, name: str, profile: Profile, others: Iterable[Profile], contract: Contract
) -> str | None:
    """The column's own cells decide; then the setting, the file's other numbers, and earlier files."""
    own = _mark_shown([profile])
    if own:
        return own
    in_file = _mark_shown(one for one in others if not one.has_both_marks)
    if profile.first_either_mark is None:
        return (contract.reading.decimal or in_file) if profile.has_both_marks else None
    remembered = contract.formats.get(name, "").rstrip("%")
    # In a comma-separated file, a decimal comma is the exception that has to show itself.
    usual = "." if part.delimiter == "," and not profile.either_comma else None
    earlier = None if profile.has_both_marks else remembered if remembered in (".", ",") else usual
    mark = contract.reading.decimal or in_file or earlier
    if mark is None:
        raise QuotingError(
            f"{part.place(profile.first_either_mark['line'])}, column '{name}': nothing tells whether the "
            "mark in this number is for decimals or thousands. Set `decimal` to '.' or ',' under `reading` "
            "in churn.yml, or pass --decimal.",
            f"The cell is '{profile.first_either_mark['cell']}'.",
        )
    return mark


def date_format(
    part: Part, name: str, profile: Profile, others: Iterable[Profile], contract: Contract
) -> str | None:
    setting, own = contract.reading.date_format, _order_shown([profile])
    if setting and (own is None or own[:2] == setting[:2] or setting[:2] not in ("%d", "%m")):
        own = setting
    first = profile.first_either_order
    if first is None or (own and not profile.short_years):
        return own
    remembered = contract.formats.get(name)
    inferred = _order_shown(others) or (remembered if remembered in (DAY_FIRST, MONTH_FIRST) else None)
    if inferred is None or profile.short_years or (profile.days_first and profile.months_first):
        year = "%y" if profile.short_years else "%Y"
        raise QuotingError(
            f"{part.place(first['line'])}, column '{name}': nothing tells the day from the month in this "
            f"date. Give the date format, such as '%d/%m/{year}' or '%m/%d/{year}', as `date_format` under "
            "`reading` in churn.yml, or with --date-format.",
            f"The cell is '{first['cell']}'.",
        )
    return inferred


def _mark_shown(profiles: Iterable[Profile]) -> str | None:
    return _only(mark for one in profiles for mark, count in ((".", one.points), (",", one.commas)) if count)


def _order_shown(profiles: Iterable[Profile]) -> str | None:
    return _only(
        order
        for one in profiles
        for order, count in ((DAY_FIRST, one.days_first), (MONTH_FIRST, one.months_first))
        if count
    )


def _only(values: Iterable[str]) -> str | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None

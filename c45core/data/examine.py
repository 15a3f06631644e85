"""Holding the parts of a load against the contract: types, formats, and what the user should know."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from c45core.data.contract import ColumnType, Contract, name_key, source_of
from c45core.data.roles import Roles, find_roles
from c45core.engine.duck import Database
from c45core.errors import InputError
from c45core.reading.cell_counts import Profile, combine, full_profiles, infer_type, profile_columns
from c45core.reading.conversions import Conversion, date_format, decimal_mark
from c45core.reading.notices import Notice, QuotingError
from c45core.reading.parts import Part, copy_part
from c45core.reading.sources import Source, origins_of


@dataclass(frozen=True)
class ExaminedPart:
    part: Part
    roles: Roles
    conversions: dict[str, Conversion]  # by the contract's names
    notices: tuple[Notice, ...]


def examine(
    db: Database, sources: Sequence[Source], contract: Contract, scratch: Path, *, needs_label: bool
) -> tuple[Contract, list[ExaminedPart]]:
    """Read the sources and return the completed contract. With `needs_label`, some part must have it."""
    origins = [origin for source in sources for origin in origins_of(source)]
    parts = [copy_part(origin, contract, scratch / f"{at}.parquet") for at, origin in enumerate(origins)]
    parts = _with_rows(parts)
    roles, positive = find_roles(db, parts, contract, needs_label=needs_label)
    contract = _with_roles(contract, roles, positive)

    spellings = {name_key(name): name for name in contract.columns}
    profiles = []
    for part, its_roles in zip(parts, roles, strict=True):
        own = {
            name: spellings.setdefault(name_key(name), name)
            for name in part.fields
            if name not in its_roles.names
        }
        types = {name: contract.columns.get(spelling) for name, spelling in own.items()}
        profiles.append(profile_columns(db, part, types, contract.reading))
    earlier = contract
    contract = _with_new_columns(contract, profiles, spellings)

    examined = []
    for part, its_roles, its_profiles in zip(parts, roles, profiles, strict=True):
        by_name = {spellings[name_key(name)]: profile for name, profile in its_profiles.items()}
        conversions = _conversions(db, part, by_name, contract)
        notices = [*part.notices, *_absences(part, by_name, earlier)]
        for name, profile in by_name.items():
            notices += _column_notices(part, name, profile, contract, earlier)
        contract = _with_formats(contract, conversions, by_name)
        examined.append(ExaminedPart(part, its_roles, conversions, tuple(notices)))
    return contract, examined


def _with_rows(parts: Sequence[Part]) -> list[Part]:
    """Spark writes empty parts. An extract with no rows at all is a failed export."""
    filled = [part for part in parts if part.rows]
    for part in parts:
        if not any(other.origin.group == part.origin.group for other in filled):
            raise InputError(f"{part.title} has a header and no rows. Export it again.")
    empty = [
        Notice("empty_part", None, None, f"{part.title} has no rows.") for part in parts if not part.rows
    ]
    return [replace(filled[0], notices=(*filled[0].notices, *empty)), *filled[1:]]


def _with_roles(contract: Contract, roles: Sequence[Roles], positive: str | None) -> Contract:
    taken = {name_key(name) for one in roles for name in one.names}
    return contract.model_copy(
        update={
            "positive": positive,
            "month_column": contract.month_column or next((one.month for one in roles if one.month), None),
            "columns": {name: kind for name, kind in contract.columns.items() if name_key(name) not in taken},
        }
    )


def _with_new_columns(
    contract: Contract, profiles: Sequence[dict[str, Profile]], spellings: dict[str, str]
) -> Contract:
    found: dict[str, list[Profile]] = {}
    for its_profiles in profiles:
        for name, profile in its_profiles.items():
            found.setdefault(spellings[name_key(name)], []).append(profile)
    types = {name: infer_type(combine(found[name])) for name in found if name not in contract.columns}
    new = {name: kind for name, kind in types.items() if kind}
    return contract.model_copy(update={"columns": contract.columns | new})


def _conversions(
    db: Database, part: Part, columns: dict[str, Profile], contract: Contract
) -> dict[str, Conversion]:
    """Settle the formats. A column with both decimal marks is profiled again, once one of them is chosen."""

    def alike(kind: ColumnType) -> list[Profile]:
        return [profile for name, profile in columns.items() if contract.columns.get(name) == kind]

    numbers, dates = alike("number"), alike("date")
    headers = {name_key(header): header for header in part.fields}
    conversions = {}
    for name, profile in columns.items():
        header = headers[name_key(name)]
        kind, format, is_clean = contract.columns.get(name), None, False
        if kind == "number":
            format, is_clean = decimal_mark(part, name, profile, numbers, contract), profile.is_plain
            if format and profile.has_both_marks:
                profile = columns[name] = full_profiles(db, part, [header], contract.reading, format)[header]
        elif kind == "date":
            format = date_format(part, name, profile, dates, contract)
        elif kind is not None:  # An ignored column is stored as text, in case the user wants it back.
            kind, is_clean = "category", not profile.untidy
        if kind is not None:
            conversions[name] = Conversion(
                part.fields[header], source_of(name), kind, format, is_clean, profile.strays(kind) > 0
            )
    return conversions


def _with_formats(
    contract: Contract, conversions: dict[str, Conversion], columns: dict[str, Profile]
) -> Contract:
    """Remember the formats for later files and served rows, which may be too few to show them."""
    formats = dict(contract.formats)
    for name, conversion in conversions.items():
        profile = columns[name]
        if conversion.type == "number" and profile.numbers:
            mark = conversion.format or formats.get(name, ".")[:1]
            formats[name] = mark + "%" * (profile.percents > 0)
            if formats[name] == "." and not (profile.either_mark or profile.commas):
                del formats[name]
        elif conversion.type == "date" and conversion.format:
            formats[name] = conversion.format
    return contract.model_copy(update={"formats": formats})


def _absences(part: Part, columns: dict[str, Profile], earlier: Contract) -> Iterator[Notice]:
    for name, kind in earlier.columns.items():
        if kind != "ignore" and name not in columns:
            yield Notice("vanished_column", name, None, f"{part.title} lacks the column '{name}'.")


def _column_notices(
    part: Part, name: str, profile: Profile, contract: Contract, earlier: Contract
) -> Iterator[Notice]:
    kind, is_new = contract.columns.get(name), name not in earlier.columns
    where = f"{part.title}, column '{name}'"
    if kind == "ignore":
        return
    if kind is None or not profile.categories:
        yield Notice("empty_column", name, None, f"{where} is empty.")
        return
    if is_new and earlier.columns:
        yield Notice("new_column", name, None, f"{where} is new, and is kept as a {kind}.")
    if strays := profile.strays(kind):
        yield _stray_notice(part, name, kind, profile, strays, is_new)
    if kind == "number" and profile.numbers:
        was_percent = earlier.formats.get(name, "").endswith("%")
        if 0 < profile.percents < profile.numbers or (not is_new and was_percent != bool(profile.percents)):
            text = f"{where}: only some numbers, here or in earlier files, have a percent sign. 5% is 0.05."
            yield Notice("mixed_percent", name, profile.percents, text)
    numeric = profile.numbers + profile.with_units
    if (
        kind == "category"
        and is_new
        and not profile.codes
        and profile.distinct_cells >= 5
        and numeric > profile.cells / 2
    ):
        count = profile.cells - profile.numbers
        text = (
            f"{where} is read as a category, since {count:,} cells hold a unit or other text. "
            "If it is a number, clean those cells or change its type in churn.yml."
        )
        yield Notice("read_as_category", name, count, text)


def _stray_notice(
    part: Part, name: str, kind: ColumnType, profile: Profile, strays: int, is_new: bool
) -> Notice:
    first = (profile.first_not_number if kind == "number" else profile.first_not_date) or {}
    # One word for "unknown" may fill most of a column. Many words, or nothing else, mean another column.
    is_other_data = strays == profile.cells >= 3 or profile.distinct_cells - profile.distinct_numbers > 3
    if not is_new and strays > profile.cells / 2 and is_other_data:
        raise QuotingError(
            f"{part.place(first['line'])}, column '{name}': this is not a {kind}, nor are {strays:,} of the "
            f"column's {profile.cells:,} cells. Correct the file, or the column's type in churn.yml"
            f"{', or set `date_format`' * (kind == 'date')}.",
            f"The cell is '{first['cell']}'.",
        )
    cells = (
        f"1 cell is not a {kind} and counts" if strays == 1 else f"{strays:,} cells are not {kind}s and count"
    )
    text = f"{part.title}, column '{name}': {cells} as missing (the first is in row {first['line']})."
    return Notice("stray_text", name, strays, text)

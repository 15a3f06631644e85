"""Reading a file of contacts: who was reached, with which offer, whether they accepted it, and its cost."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from c45core.engine.database import ROWS, Database, TempTable
from c45core.errors import InputError
from c45core.ingest.id_lists import create_id_table, id_column, list_parts
from c45core.ingest.month_columns import month_columns, months_of
from c45core.reading.cells import FORMULA
from c45core.reading.labels import KNOWN_LABELS, label_key
from c45core.reading.names import find_name
from c45core.reading.parts import Part
from c45core.reading.phrases import quote_cell
from c45core.reading.sources import Source, title_of
from c45core.warehouse.contract import Contract
from c45core.warehouse.erased import remove_erased
from c45core.wording import Message

MAX_OFFERS = 50
HEADERS = {
    "offer": ("offer", "offer_made", "offer made", "优惠", "优惠方案"),
    "accepted": ("accepted", "offer_accepted", "offer accepted", "是否接受"),
    "cost": ("cost", "成本"),
}
ANSWERS = {
    **{
        word: bool(meaning)
        for word, meaning in KNOWN_LABELS.items()
        if len(word) < 6 and word not in ("churn", "left", "lost", "stay")
    },
    **dict.fromkeys(("accepted", "接受", "已接受"), True),
    **dict.fromkeys(("declined", "rejected", "refused", "拒绝", "未接受"), False),
}


@dataclass(frozen=True)
class ContactFile:
    source: Source
    contract: Contract
    month: str | None = None  # of the target list that the contacts belong to
    named: Mapping[str, str | None] = field(default_factory=dict)  # the user's column for each key of HEADERS
    offers: Collection[str] = ()  # the campaign's offers
    expected: Collection[str] = ()  # the target list's own columns, which are not reported as unused
    zone: str = "UTC"  # of a month column of timestamps


def read_contact_file(db: Database, file: ContactFile) -> tuple[TempTable, list[Message]]:
    """Return a table of each `id` with its `offer`, `accepted` and `cost`, and the file's warnings."""
    warnings: list[Message] = []
    title = title_of(file.source)
    with list_parts(db, file.source, file.contract) as parts, ExitStack() as tables:
        ids = tables.enter_context(create_id_table(db.local, parts, file.contract, title))
        if not db.local.count_rows(ids):
            raise InputError("contacts_file_without_ids", source=title)
        warnings += remove_erased(db.local, ids, title)
        _check_months(db, file, ids, parts)
        rows = [tables.enter_context(_read_part(db.local, file, part, warnings)) for part in parts]
        merged = db.local.create_temp_table("ingest/contact_rows.merged", ids=ids, parts=rows)
        return db.broadcast(merged), warnings


def _read_part(db: Database, file: ContactFile, part: Part, warnings: list[Message]) -> TempTable:
    """Return the parsed rows of one part, and add to `warnings`."""
    id_name = id_column(part, file.contract)
    names = {role: name for role, name in _find_columns(part, file.named).items() if name != id_name}
    with db.create_temp_table(
        "ingest/contact_rows.cells",
        part=part,
        id=part.fields[id_name],
        fields={role: part.fields[name] for role, name in names.items()},
        formula=FORMULA,
        decimal=file.contract.reading.decimal or ("," if part.delimiter == ";" else "."),
    ) as cells:
        values = {
            role: _parse_column(db, file, part, cells, role, name, warnings) for role, name in names.items()
        }
        expected = [id_name, *names.values(), *file.expected]
        if unused := ", ".join(f"'{name}'" for name in part.fields if not find_name(name, expected)):
            warnings.append(Message("contacts_unused_columns", {"source": part.title, "columns": unused}))
        return db.create_temp_table(
            "ingest/contact_rows.parsed",
            table=cells,
            offers=values.get("offer"),
            answers=values.get("accepted"),
            has_cost=values.get("cost") is not None,
        )


def _check_months(db: Database, file: ContactFile, ids: TempTable, parts: Sequence[Part]) -> None:
    """Refuse rows of several months, and the contacts of another month's list."""
    contract, month = file.contract, file.month
    columns = zip(parts, month_columns(db.local, parts, contract), strict=True)
    dated = [(part, names) for part, names in columns if names]
    months = {
        each for part, names in dated for each in months_of(db.local, part, names, contract, None, file.zone)
    }
    if not months:
        return
    source, column = title_of(file.source), ",".join(dated[0][1])
    if len(months) > 1:
        raise InputError("contacts_several_months", source=source, column=column, count=len(months))
    (file_month,) = months

    def count_targets(list_month: str | None) -> int:
        with db.broadcast(db.local.create_temp_view(ROWS, table=ids)) as listed:
            return int(db.row("warehouse/contacts.count_targets", ids=listed, month=list_month)["ids"])

    # The column may give the month of the calls, which follows the month of the list. So the ids decide.
    if count_targets(file_month) > count_targets(month or file_month):
        raise InputError(
            "contacts_of_other_month", source=source, column=column, month=month, other=file_month
        )


def _find_columns(part: Part, named: Mapping[str, str | None]) -> dict[str, str]:
    """Return the part's name for each key of HEADERS that it has a column for."""
    columns = {}
    for role, headers in HEADERS.items():
        if name := named.get(role):
            columns[role] = part.require_column(name, f"--{role}-column")
        elif len(part.fields) > 1 and (
            name := next(filter(None, (find_name(header, part.fields) for header in headers)), None)
        ):
            columns[role] = name
    return columns


def _parse_column(
    db: Database,
    file: ContactFile,
    part: Part,
    cells: TempTable,
    role: str,
    name: str,
    warnings: list[Message],
) -> dict[str, object] | None:
    """Return the value of each distinct cell, or None for an invalid column that the user did not ask for."""
    rows = db.rows("ingest/contact_rows.distinct_values", table=cells, column=role)
    offers = file.offers
    if role == "offer" and not offers and rows:
        if len(rows) > MAX_OFFERS:
            warnings.append(Message("contacts_too_many_offers", {"source": part.title, "column": name}))
            return None
        warnings.append(Message("contacts_offers_not_random", {"source": part.title}))
        offers = [row["text"] for row in rows]
    values: dict[str, object] = {}
    for row in rows:
        text = row["text"]
        value = find_name(text, offers) if role == "offer" else ANSWERS.get(label_key(text))
        # SQL parses the costs, and returns only the invalid ones.
        if value is None or role == "cost":
            place = part.place(row["line"])
            if role == "offer":
                listed = ", ".join(file.offers)
                raise InputError(
                    "contacts_invalid_offer", quote_cell(text), place=place, column=name, offers=listed
                )
            if file.offers or file.named.get(role):
                raise InputError(
                    "contacts_invalid_cost" if role == "cost" else "contacts_invalid_accepted",
                    quote_cell(text),
                    place=place,
                    column=name,
                )
            warnings.append(
                Message(
                    "contacts_skipped_cost" if role == "cost" else "contacts_skipped_accepted",
                    {"place": place, "column": name},
                )
            )
            return None
        values[text] = value
    return values

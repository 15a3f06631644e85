"""Reading a file of contacts: who was reached, with which offer, whether they took it, and its cost."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from c45core.engine.database import Database
from c45core.errors import InputError, QuotingError
from c45core.ingest.id_lists import id_column, keep_ids, list_parts
from c45core.ingest.month_columns import month_columns, months_of
from c45core.reading.cells import FORMULA
from c45core.reading.labels import FAMILIAR, label_key
from c45core.reading.names import find_name, require_name
from c45core.reading.parts import Part
from c45core.reading.sources import Source, title_of
from c45core.warehouse.contract import Contract

CELLS, ROWS = "contact_cells", "contact_rows"
MOST_OFFERS = 50
HEADERS = {
    "offer": ("offer", "offer_made", "offer made", "优惠", "优惠方案"),
    "accepted": ("accepted", "offer_accepted", "offer accepted", "是否接受"),
    "cost": ("cost", "成本"),
}
ANSWERS = {
    **{
        word: bool(meaning)
        for word, meaning in FAMILIAR.items()
        if len(word) < 6 and word not in ("churn", "left", "lost", "stay")
    },
    **dict.fromkeys(("accepted", "接受", "已接受"), True),
    **dict.fromkeys(("declined", "rejected", "refused", "拒绝", "未接受"), False),
}


@dataclass(frozen=True)
class ContactColumns:
    named: Mapping[str, str | None] = field(default_factory=dict)  # by the keys of HEADERS
    offers: Collection[str] = ()  # those that the campaign knows
    expected: Collection[str] = ()  # the list's own columns, which are no news


def read_contacts(
    db: Database,
    table: str,
    source: Source,
    contract: Contract,
    columns: ContactColumns,
    month: str | None = None,
    zone: str = "UTC",
) -> list[str]:
    """Keep as `table` each `id` with its `offer`, `accepted` and `cost`. Return what the user should know.

    `month` is that of the list for which the contacts are about to be recorded.
    """
    notes: list[str] = []
    with list_parts(db, source, contract) as parts, db.temporary(CELLS, ROWS):
        if not keep_ids(db, table, parts, contract, title_of(source)):
            raise InputError(
                f"{title_of(source)} holds no ids, so nothing was recorded or replaced. Export it again."
            )
        _check_months(db, table, parts, contract, title_of(source), month, zone)
        for place, part in enumerate(parts):
            identifier = id_column(part, contract)
            found = {
                role: name for role, name in _find_columns(part, columns.named).items() if name != identifier
            }
            db.keep(
                CELLS,
                "ingest/contact_rows.cells",
                part=part,
                id=part.fields[identifier],
                fields={role: part.fields[name] for role, name in found.items()},
                formula=FORMULA,
                decimal=contract.reading.decimal or ("," if part.delimiter == ";" else "."),
            )
            read = {role: _read(db, part, role, name, columns, notes) for role, name in found.items()}
            (db.append if place else db.keep)(
                ROWS,
                "ingest/contact_rows.understood",
                table=CELLS,
                offers=read.get("offer"),
                answers=read.get("accepted"),
                has_cost=read.get("cost") is not None,
            )
            known = [identifier, *found.values(), *columns.expected]
            if unused := [f"'{name}'" for name in part.fields if not find_name(name, known)]:
                notes.append(
                    f"Columns of {part.title} that were not used: {', '.join(unused)}. To use one, name it "
                    "with --offer-column, --accepted-column or --cost-column."
                )
        db.keep(table, "ingest/contact_rows.merged", ids=table, rows=ROWS)
    return notes


def _check_months(
    db: Database,
    ids: str,
    parts: Sequence[Part],
    contract: Contract,
    title: str,
    month: str | None,
    zone: str,
) -> None:
    """Refuse rows of several months, and the contacts of another month's list."""
    dated = [
        (part, found) for part, found in zip(parts, month_columns(db, parts, contract), strict=True) if found
    ]
    months = {one for part, found in dated for one in months_of(db, part, found, contract, None, zone)}
    if not months:
        return
    column = f"{title}: the column '{','.join(dated[0][1])}'"
    if len(months) > 1:
        raise InputError(
            f"{column} names {len(months)} months, but a file of contacts counts for one list. Save a file "
            "for each month or, if all belong to this one, remove that column."
        )
    (named,) = months
    # The column may as well give the month of the calls, which follows that of the list. The ids tell which.
    there, here = (
        db.row("warehouse/contacts.listed", ids=ids, month=one)["ids"] for one in (named, month or named)
    )
    if there > here:
        raise InputError(
            f"{column} says {named}, and the ids match the list of {named} better than that of {month}. "
            f"Correct --month or, if these are the contacts of {month}, remove that column."
        )


def _find_columns(part: Part, named: Mapping[str, str | None]) -> dict[str, str]:
    found = {}
    for role, headers in HEADERS.items():
        if name := named.get(role):
            found[role] = require_name(part.title, name, list(part.fields), f"Correct --{role}-column.")
        elif len(part.fields) > 1 and (
            name := next(filter(None, (find_name(one, part.fields) for one in headers)), None)
        ):
            found[role] = name
    return found


def _read(
    db: Database, part: Part, role: str, name: str, columns: ContactColumns, notes: list[str]
) -> dict[str, object] | None:
    """Return the meaning of each cell. A column that makes no sense is left out, unless it was asked for."""
    rows = db.rows("ingest/contact_rows.values", table=CELLS, column=role)
    offers = columns.offers
    if role == "offer" and not offers and rows:
        if len(rows) > MOST_OFFERS:
            notes.append(
                f"The column '{name}' of {part.title} was not used: it has too many values for offers."
            )
            return None
        notes.append(
            f"{part.title} names offers, but the list did not deal any at random, so their effects cannot be "
            "told apart. Name them under `campaign.offers` in churn.yml."
        )
        offers = [row["text"] for row in rows]
    readers: dict[str, tuple[Callable[[str], object], str]] = {
        "offer": (
            lambda text: find_name(text, offers),
            f"an offer that is not among {', '.join(offers)}. Correct it, or add it to `campaign.offers` in "
            "churn.yml",
        ),
        "accepted": (
            lambda text: ANSWERS.get(label_key(text)),
            "neither yes nor no. Write one, or leave it blank",
        ),
        "cost": (lambda text: None, "no amount from 0 up. Write one, or leave it blank"),
    }
    meaning, fault = readers[role]
    meanings = {row["text"]: meaning(row["text"]) for row in rows}
    for row in (row for row in rows if meanings[row["text"]] is None):
        message = f"{part.place(row['line'])}, column '{name}': {fault}."
        if columns.offers or columns.named.get(role):
            raise QuotingError(message, f"It holds '{row['text']}'.")
        notes.append(f"{message} The column was not used.")
        return None
    return meanings

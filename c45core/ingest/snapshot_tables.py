"""Converting the parts of one snapshot into a table, and checking its ids."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from c45core.engine.database import Database
from c45core.engine.queries import literal, render
from c45core.errors import InputError, QuotingError
from c45core.ingest.schema_inference import TypedPart
from c45core.reading.options import convert_query
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import StoredColumn


@dataclass(frozen=True)
class MonthRows:
    """A part's rows of one month: those with these cells in the month column, or all if there are none."""

    examined: TypedPart
    month_cells: Sequence[str] = ()
    zone: str = "UTC"

    def cells(self, rows_before: int = 0) -> str:
        part, roles = self.examined.part, self.examined.roles
        return render(
            "ingest/part_cells",
            rows=f"read_parquet({literal(part.path)})",
            id=part.fields.get(roles.id or ""),
            label=part.fields.get(roles.label or ""),
            month_fields=[part.fields[name] for name in roles.months],
            labels=roles.labels,
            month_cells=self.month_cells,
            zone=self.zone,
            rows_before=rows_before,
        )


def store_slices(
    db: Database, table: str, slices: Sequence[MonthRows], contract: Contract
) -> tuple[StoredColumn, ...]:
    _refuse_unlike_parts([one.examined for one in slices])
    stored = tuple(
        StoredColumn(name, first.type, any(one.examined.conversions[name].keeps_unparsed for one in slices))
        for name, first in slices[0].examined.conversions.items()
    )
    rows = 0
    for position, one in enumerate(slices):
        conversions = [
            replace(one.examined.conversions[column.name], keeps_unparsed=column.has_strays)
            for column in stored
        ]
        select = convert_query(one.cells(rows), ["id", "label"], conversions, contract.reading)
        with db.local.followed(0.85 / len(slices)):
            rows += db.local.execute(
                "warehouse/loads.store_part", table=table, select=select, is_first=position == 0
            )
    return stored


def _refuse_unlike_parts(parts: Sequence[TypedPart]) -> None:
    def names(one: TypedPart) -> set[str]:
        return {*one.conversions, *(["the label"] if one.roles.label else [])}

    for other in parts[1:]:
        for lacking, having in ((other, parts[0]), (parts[0], other)):
            if absent := sorted(names(having) - names(lacking)):
                raise InputError(
                    f"{lacking.part.title} and {having.part.title} are parts of one snapshot, but the first "
                    f"lacks these columns: {', '.join(absent)}. Export the parts alike, or load them apart."
                )


def check_ids(db: Database, table: str, slices: Sequence[MonthRows], contract: Contract) -> None:
    faults = db.row("warehouse/ids.faults", table=table)

    def places(subscriber: str | None) -> list[str]:
        return [
            one.examined.part.place(line)
            for one in slices
            for line in db.fetch("warehouse/ids.lines", cells=one.cells(), id=subscriber)["line"].to_pylist()
        ]

    if faults["blank"]:
        raise InputError(
            f"{places(None)[0]}: the id ('{contract.id}') is blank, in {faults['blank']:,} row(s) in all. "
            "Fill it in or delete the row, such as one of units, notes or totals."
        )
    if faults["rounded"]:
        raise rounded_id_error(places(faults["rounded_id"])[0], faults["rounded_id"])
    if faults["repeated"]:
        first, second = places(faults["repeated_id"])[:2]
        raise QuotingError(
            f"Duplicate ids: {first} and {second} have the same '{contract.id}' ({faults['repeated']:,} "
            "repeated in all). A snapshot has one row for each subscriber. Remove the duplicates, check "
            "--id, or, if the file holds several months, name their column with --month-column "
            "(two columns as year,month).",
            f"The id is '{faults['repeated_id']}'.",
        )


def rounded_id_error(place: str, subscriber: str) -> InputError:
    return QuotingError(
        f"{place}: the id was saved as a number and has lost digits. Export it again with the id column "
        "as text, and do not save the file from Excel in between.",
        f"The id is '{subscriber}'.",
    )

"""How a column's cells become values, and the query that converts them."""

from collections.abc import Sequence
from dataclasses import dataclass

from c45core.engine.queries import render
from c45core.reading.options import ColumnType, Reading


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

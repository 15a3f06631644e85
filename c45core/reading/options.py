"""The options for reading a table, and for converting its cells to values."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import ConfigDict, field_validator

from c45core.engine.queries import render
from c45core.settings import Section, setting

ColumnType = Literal["number", "category", "date", "ignore"]


class Reading(Section):
    """How to read a file, where its content does not show that."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    encoding: str = setting("utf-8", "Encoding of text files, such as gb18030 or cp1252.")
    sheet: str | None = setting(None, "The sheet of a workbook, by name or number.")
    delimiter: str | None = setting(
        None,
        "The character between fields. Unset: comma, semicolon, tab or pipe, as the file has it.",
        min_length=1,
        max_length=1,
    )
    header_line: int | None = setting(
        None, "The line of the column names. Unset: found below any title rows.", ge=1
    )
    decimal: Literal[".", ","] | None = setting(
        None, "The decimal mark, '.' or ','. Needed only where 1,234 could mean either."
    )
    date_format: str | None = setting(
        None, "Such as '%d/%m/%Y'. Needed only where 03/04/2026 could mean either."
    )
    missing: list[str] = setting(
        [], "Further spellings of a missing value, beside blank, NA, NULL and the like."
    )

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            "".encode(codecs.lookup(encoding).name)
        except LookupError:
            raise ValueError(f"unknown encoding {encoding!r}; try utf-8, gb18030 or cp1252") from None
        return encoding


@dataclass(frozen=True)
class ReadHints:
    """How a table is read, and the names by which its header and its sheet are recognised."""

    reading: Reading
    id: str | None = None
    names: tuple[str, ...] = ()  # of the other columns


@dataclass(frozen=True)
class Conversion:
    """How the text in the column `field` becomes the typed column `source`."""

    field: str
    source: str
    type: ColumnType
    format: str | None = None  # the decimal mark or the date format
    is_clean: bool = False  # The cells need only a cast.
    keeps_unparsed: bool = False  # Cells that do not fit the type are kept in the column `<source>_stray`.


def convert_query(
    cells: str, carried: Sequence[str], conversions: Sequence[Conversion], reading: Reading
) -> str:
    """Return a query that converts the rows of the query `cells`, and passes on the `carried` columns."""
    return render(
        "reading/convert", cells=cells, carried=carried, conversions=conversions, missing=reading.missing
    )

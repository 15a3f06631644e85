"""The options for reading a table, and for converting its cells to values."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import ConfigDict, field_validator

from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.settings import Section, setting

ColumnType = Literal["number", "category", "date", "ignore"]


class Reading(Section):
    """How to read a file, where its content does not show that."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    encoding: str = setting(
        "utf-8",
        "The character encoding of text files, such as utf-8, gb18030 (Chinese Windows) or cp1252 (Western "
        "Windows).",
    )
    sheet: str | None = setting(
        None,
        "The sheet to read from an Excel workbook, by name or number. If it is empty, the sheet with the "
        "id column is read.",
    )
    delimiter: str | None = setting(
        None,
        "The character between the fields of a text file. If it is empty, a comma, semicolon, tab or pipe "
        "is detected.",
        min_length=1,
        max_length=1,
    )
    header_line: int | None = setting(
        None,
        "The number of the line that holds the column names, counting from 1. If it is empty, the line is "
        "detected and any titles above it are skipped.",
        ge=1,
    )
    decimal: Literal[".", ","] | None = setting(
        None,
        "The decimal mark, '.' or ','. It is needed only if a number such as 1,234 could be read both ways.",
    )
    date_format: str | None = setting(
        None,
        "The format of dates, such as '%d/%m/%Y' for day/month/year. It is needed only if a date such as "
        "03/04/2026 could be read both ways.",
    )
    missing: list[str] = setting(
        [],
        "More ways in which your files write a missing value, such as [unknown, '-999']. Blank cells, NA, "
        "NULL and the like always count as missing.",
    )

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            "".encode(codecs.lookup(encoding).name)
        except LookupError:
            raise InputError("read_unknown_encoding", encoding=encoding) from None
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

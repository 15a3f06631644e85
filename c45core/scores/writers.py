"""Writing a query's result for people who will open it in Excel."""

import csv
import io
import re
import shutil
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import xlsxwriter

from c45core.atomic import atomic_path
from c45core.engine.database import Database, LocalDatabase
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.reading.cells import FORMULA
from c45core.reading.names import distinct_name

OUTPUT_SUFFIXES = (".csv", ".parquet", ".xlsx")
MAX_SHEET_ROWS = 1_048_575  # and the header
# DuckDB keeps the text of sorted rows in memory until it writes them, and cannot spill it to disk.
CSV_ROWS_AT_ONCE = 1_000_000

# A spreadsheet reads a signed number, such as a phone number, as a number and not as a formula.
SIGNED_NUMBER = r"[-+]\d+(\.\d+)?"


def check_output(path: Path) -> None:
    """Refuse, before any work is done, what `write_table` could not write."""
    if path.suffix.lower() not in OUTPUT_SUFFIXES or path.is_dir():
        raise InputError("output_suffix_unknown", path=str(path))


def write_table(db: Database, path: Path, select: str, id_name: str | None = None, ranks: int = 0) -> int:
    """Write the rows of `select` in its order and return their number. `id_name` renames the first column.

    If they are ordered by a column `rank` that goes up to `ranks`, a long CSV is written in parts.
    """
    check_output(path)
    schema = db.local.fetch("scores/write.header", select=select).schema
    headers = with_id_name(schema.names, id_name)
    suffix = path.suffix.lower()
    if suffix == ".xlsx" and db.local.count_selected(select) > MAX_SHEET_ROWS:
        raise InputError("output_exceeds_sheet", path=str(path), rows=MAX_SHEET_ROWS)
    is_text = [pa.types.is_string(kind) or pa.types.is_dictionary(kind) for kind in schema.types]
    try:
        with atomic_path(path) as partial:
            partial.touch()
            if suffix == ".csv":
                return _write_csv(db.local, partial, _in_parts(select, ranks), headers, is_text)
            if suffix == ".xlsx":
                return _write_workbook(db.local, partial, select, headers, is_text)
            return db.local.execute("scores/write.parquet", path=str(partial), select=select, headers=headers)
    except (PermissionError, FileExistsError, NotADirectoryError) as error:
        raise InputError(
            "output_not_permitted" if isinstance(error, PermissionError) else "output_folder_is_file",
            path=str(path),
        ) from None


def with_id_name(names: Sequence[str], id_name: str | None) -> list[str]:
    """Give the first column the extract's id name. A name that is taken gets a prefix: `extract_rank`."""
    return [distinct_name(id_name or names[0], names[1:]), *names[1:]]


def _in_parts(select: str, ranks: int) -> list[str]:
    if ranks <= CSV_ROWS_AT_ONCE:
        return [select]
    return [
        render("scores/write.part", select=select, after=after, rows=CSV_ROWS_AT_ONCE)
        for after in range(0, ranks, CSV_ROWS_AT_ONCE)
    ]


def _write_csv(
    db: LocalDatabase, path: Path, parts: list[str], headers: list[str], is_text: list[bool]
) -> int:
    def write(part: str, to: Path, header: str) -> int:
        context = {"formula": FORMULA, "number": SIGNED_NUMBER, "header": header, "is_text": is_text}
        with db.reporting_progress(0.9 / len(parts)):
            rows = db.execute("scores/write.csv", path=str(to), select=part, **context)
        if not rows:
            to.write_bytes(header.encode())
        return rows

    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    header = io.StringIO()
    header.write("\ufeff")
    csv.writer(header, lineterminator="\n").writerow(
        f"'{name}" if re.search(FORMULA, name) else name for name in headers
    )
    rows, tail = write(parts[0], path, header.getvalue()), path.with_suffix(".tail")
    try:
        for part in parts[1:]:
            rows += write(part, tail, "")
            with tail.open("rb") as source, path.open("ab") as whole:
                shutil.copyfileobj(source, whole)
    finally:
        tail.unlink(missing_ok=True)
    return rows


def _write_workbook(
    db: LocalDatabase, path: Path, select: str, headers: list[str], is_text: list[bool]
) -> int:
    options = {
        "constant_memory": True,
        "nan_inf_to_errors": True,
        "default_date_format": "yyyy-mm-dd",
        "use_zip64": True,
    }
    with (
        TemporaryDirectory() as scratch,
        xlsxwriter.Workbook(path, options | {"tmpdir": scratch}) as workbook,
    ):
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # The same rows give the same file.
        sheet = workbook.add_worksheet()
        # The text format keeps an id exact, and a formula inert, even when the cell is edited.
        text, bold = workbook.add_format({"num_format": "@"}), workbook.add_format({"bold": True})
        for column, name in enumerate(headers):
            sheet.set_column(column, column, max(len(name) + 4, 22 if is_text[column] else 10))
            sheet.write_string(0, column, name, bold)
        sheet.freeze_panes(1, 0)
        rows = 0
        for rows, row in enumerate(db.stream(select), 1):
            for column, value in enumerate(row):
                if isinstance(value, str):
                    sheet.write_string(rows, column, value, text)
                else:
                    sheet.write(rows, column, value)
        sheet.autofilter(0, 0, rows, len(headers) - 1)
    return rows

"""Writing a query's result for people who will open it in Excel."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from c45core.atomic import atomic_path
from c45core.engine.duck import Database
from c45core.engine.queries import render
from c45core.errors import InputError

OUTPUT_SUFFIXES = (".csv", ".parquet", ".xlsx")
MAX_SHEET_ROWS = 1_048_575  # and the header

# A spreadsheet would run these. A signed number, such as a phone number, is only a number to it.
FORMULA = r"^\s*[-+=@＝＋－＠]|^[\t\r]"
SIGNED_NUMBER = r"[-+]\d+(\.\d+)?"


def check_output(path: Path, rows: int | None = None) -> None:
    """Refuse, before any work is done, what `write_table` could not write."""
    suffix = path.suffix.lower()
    if suffix not in OUTPUT_SUFFIXES or path.is_dir():
        raise InputError(f"Cannot write {path}: name a file that ends in .csv, .parquet or .xlsx.")
    if suffix == ".xlsx" and rows is not None and rows > MAX_SHEET_ROWS:
        raise InputError(
            f"Cannot write {path}: a sheet holds {MAX_SHEET_ROWS:,} rows, and there are more. "
            "Name a .csv or .parquet file."
        )


def write_table(db: Database, path: Path, select: str, headers: Sequence[str] | None = None) -> int:
    """Write the rows of `select` in its order and return their number. `headers` renames by position."""
    check_output(path)
    relation = db.connection.sql(select)
    headers = list(headers or relation.columns)
    write = {".csv": _write_csv, ".parquet": _write_parquet, ".xlsx": _write_workbook}[path.suffix.lower()]
    if write is _write_workbook:
        check_output(path, relation.count("*").fetchall()[0][0])
    is_text = [kind.id in ("varchar", "enum") for kind in relation.types]
    try:
        with atomic_path(path) as partial:
            partial.touch()
            return write(db, partial, select, headers, is_text)
    except (PermissionError, FileExistsError, NotADirectoryError) as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Close it if it is open in Excel, or name another place."
        ) from None


def _write_csv(db: Database, path: Path, select: str, headers: list[str], is_text: list[bool]) -> int:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    header = io.StringIO()
    header.write("\ufeff")
    csv.writer(header, lineterminator="\n").writerow(
        f"'{name}" if re.search(FORMULA, name) else name for name in headers
    )
    context = {"formula": FORMULA, "number": SIGNED_NUMBER, "header": header.getvalue()}
    query = render("scores/write.csv", path=str(path), select=select, is_text=is_text, **context)
    rows = int(db.connection.execute(query).fetchall()[0][0])
    if not rows:
        path.write_bytes(header.getvalue().encode())
    return rows


def _write_parquet(db: Database, path: Path, select: str, headers: list[str], is_text: list[bool]) -> int:
    query = render("scores/write.parquet", path=str(path), select=select, headers=headers)
    return int(db.connection.execute(query).fetchall()[0][0])


def _write_workbook(db: Database, path: Path, select: str, headers: list[str], is_text: list[bool]) -> int:
    import xlsxwriter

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
        sheet = workbook.add_worksheet()
        # The text format keeps an id exact, and a formula inert, even when the cell is edited.
        text, bold = workbook.add_format({"num_format": "@"}), workbook.add_format({"bold": True})
        for column, name in enumerate(headers):
            sheet.set_column(column, column, max(len(name) + 4, 22 if is_text[column] else 10))
            sheet.write_string(0, column, name, bold)
        sheet.freeze_panes(1, 0)
        result = db.connection.execute(select)
        rows = 0
        while batch := result.fetchmany(10_000):
            for row in batch:
                rows += 1
                for column, value in enumerate(row):
                    if isinstance(value, str):
                        sheet.write_string(rows, column, value, text)
                    else:
                        sheet.write(rows, column, value)
        sheet.autofilter(0, 0, rows, len(headers) - 1)
    return rows

"""Reading a sheet of an Excel workbook."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from c45core.errors import InputError
from c45core.reading.cells import RawTable, batches_of, cell_text
from c45core.reading.headers import known_names, read_header, sample_size
from c45core.reading.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, check_columns, check_unpacked
from c45core.reading.names import find_name, name_key
from c45core.reading.options import ReadHints
from c45core.wording import Message

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>/]*>')


@contextmanager
def read_workbook(source: str, stream: IO[bytes], hints: ReadHints) -> Iterator[RawTable]:
    try:
        check_workbook_size(source, stream)
        stream.seek(0)
        with CalamineWorkbook.from_filelike(stream) as workbook:
            sheet, notices = _choose_sheet(source, workbook, hints)
    except (CalamineError, zipfile.BadZipFile):
        raise InputError("read_damaged_workbook", source=source) from None
    found = read_header(_first_rows(sheet, hints), hints)
    if found is None and sheet.start and hints.reading.header_line:
        raise InputError("read_blank_header_line", source=source, line=hints.reading.header_line)
    if found is None:
        raise InputError("read_empty_sheet", source=source, sheet=sheet.name)
    line, header = found[0] + 1, found[1]
    yield RawTable(header, batches_of(islice(_rows(sheet), line, None), len(header)), line, None, notices)


def check_workbook_size(source: str, stream: IO[bytes]) -> None:
    """Refuse a huge sheet. Calamine holds its whole rectangle in memory, however few cells are filled."""
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        check_unpacked(source, unpacked, sum(member.compress_size for member in members), MAX_WORKBOOK_BYTES)
        for member in members:
            if re.search(r"worksheets/[^/]+\.xml$", member.filename):
                with archive.open(member) as xml:
                    _check_extent(source, xml)


def _check_extent(source: str, xml: IO[bytes]) -> None:
    rows, columns, tail = 0, 0, b""
    while chunk := xml.read(2**22):
        cells = _FILLED_CELL.findall(tail + chunk)
        tail = chunk[-200:]
        rows = max(rows, max((int(row) for _, row in cells), default=0))
        for letters in {letters for letters, _ in cells}:
            columns = max(columns, sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1])))
        check_columns(source, columns)
        if rows * columns > MAX_SHEET_CELLS:
            raise InputError("read_sheet_too_large", source=source, limit=MAX_SHEET_CELLS)


def _choose_sheet(
    source: str, workbook: CalamineWorkbook, hints: ReadHints
) -> tuple[CalamineSheet, list[Message]]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    wanted = hints.reading.sheet
    if wanted is not None:
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        if (name := find_name(wanted, names) or by_number.get(wanted)) is None:
            raise InputError("read_missing_sheet", source=source, sheet=wanted, sheets=", ".join(names))
        return workbook.get_sheet_by_name(name), []
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or names
    if len(visible) == 1:
        return workbook.get_sheet_by_name(visible[0]), []
    rows = {name: _first_rows(workbook.get_sheet_by_name(name), hints) for name in visible}
    headers = {name: (read_header(rows[name], hints) or (0, []))[1] for name in visible}
    fits = {name: _fit(headers[name], hints) for name in visible}
    tables = [
        name
        for name in visible
        if not any(_describes(rows[name], headers[other]) for other in visible if other != name)
    ] or visible
    best = [name for name in tables if fits[name] == max(map(fits.__getitem__, tables))]
    if len(best) != 1:
        raise InputError("read_several_sheets", source=source, sheets=", ".join(best))
    others = [name for name in tables if name != best[0] and any(fits[name])]
    warning = Message("load_other_sheets", {"source": source, "sheet": best[0], "others": ", ".join(others)})
    return workbook.get_sheet_by_name(best[0]), [warning] if others else []


def _fit(header: list[str], hints: ReadHints) -> tuple[bool, bool, bool]:
    """Rate how much a sheet looks like the extract. The rating is coarse, so that two months' sheets tie."""
    has_id = hints.id is not None and find_name(hints.id, header) is not None
    return has_id, known_names(header, hints) > 0, sum(map(bool, header)) > 1


def _describes(rows: list[list[str]], header: list[str]) -> bool:
    """Whether a sheet is a data dictionary, which lists another sheet's header down one of its columns."""
    names = {*map(name_key, header)} - {""}
    listed = (len(names & {*map(name_key, column)}) for column in zip(*rows, strict=True))
    return max(listed, default=0) > max(1, min(len(names), len(rows)) / 2)


def _first_rows(sheet: CalamineSheet, hints: ReadHints) -> list[list[str]]:
    first = islice(_rows(sheet), sample_size(hints) + (sheet.start or (0, 0))[0])
    return [[cell_text(cell) or "" for cell in row] for _, row in first]


def _rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[Any]]]:
    return enumerate(sheet.iter_rows() if sheet.start else [], 1)

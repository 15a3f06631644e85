"""Copying a Parquet file or a workbook without some subscribers' rows."""

import zipfile
from contextlib import ExitStack
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import xlsxwriter
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from c45core.privacy.findings import Findings
from c45core.privacy.ids import Search
from c45core.reading.cells import cell_text, column_text, rows_per_batch
from c45core.reading.footers import MAX_FOOTER_LINES, with_fewer_rows
from c45core.reading.headers import SAMPLE_ROWS
from c45core.reading.parquet import open_parquet, zoned_schema
from c45core.reading.workbooks import check_workbook_size

BLOCK_BYTES, OVERLAP_BYTES = 2**23, 2**10
CELL_FORMATS = {
    str: "@",  # It keeps an id exact, and a formula inert.
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def bytes_hold(stream: IO[bytes], search: Search) -> bool:
    """Search a file of any kind, without unpacking it."""
    tail = b""
    while search.patterns and (block := stream.read(BLOCK_BYTES)):
        if search.positions(pa.array([(tail + block).decode("latin-1")])):
            return True
        tail = block[-OVERLAP_BYTES:]
    return False


def copy_parquet(source: Path, target: Path | None, findings: Findings) -> None:
    """Without a `target`, only search."""
    with open_parquet(source) as file, ExitStack() as opened:
        schema = zoned_schema(file).with_metadata(file.schema_arrow.metadata or {})
        writer = target and opened.enter_context(pq.ParquetWriter(target, schema))
        found = findings.find_id_column([schema.names])
        position = found[0] if found else 0 if len(schema) == 1 else None
        for batch in file.iter_batches(4 * rows_per_batch(len(schema))):
            batch = _without_rows(batch.cast(schema), position, findings)
            columns = [
                column if at == position else _with_stand_ins(column, findings)
                for at, column in enumerate(batch.columns)
            ]
            if writer:
                writer.write_batch(pa.record_batch(columns, schema))


def _without_rows(batch: pa.RecordBatch, position: int | None, findings: Findings) -> pa.RecordBatch:
    is_kept = np.ones(len(batch), dtype=bool)
    for column in batch.columns if position is None else [batch.column(position)]:
        texts = _texts(column)
        for at in findings.erased.anywhere.positions(texts):
            if owner := findings.owner_of([texts[at].as_py()], None if position is None else 0):
                findings.add(ids=[owner] if is_kept[at] else [])
                is_kept[at] = False
            elif position is None:
                findings.add(left=1)
    return batch.filter(is_kept)


def _with_stand_ins(column: pa.Array, findings: Findings) -> pa.Array:
    """Replace the ids that other subscribers' rows mention."""
    kind, search = column.type, findings.erased.mentions
    is_number = pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    if (
        not search.patterns
        or pa.types.is_temporal(kind)
        or (is_number and not findings.erased.has_long_numbers)
    ):
        return column
    texts = _texts(column)
    distinct = pc.unique(texts)
    candidates = (distinct[at].as_py() for at in search.positions(distinct))
    if not (changes := {old: new for old in candidates if (new := search.replace(old)) != old}):
        return column
    places = pc.index_in(texts, pa.array(changes.keys()))
    count = len(places) - places.null_count
    values = column.dictionary_decode() if pa.types.is_dictionary(kind) else column
    try:
        changed = pc.coalesce(pa.array(changes.values()).cast(values.type).take(places), values).cast(kind)
    except pa.ArrowException:  # The type cannot hold the stand-in.
        changed = values.take(pa.array(np.arange(len(values)), mask=places.is_valid().to_numpy(False))).cast(
            kind
        )
    findings.add(replaced=count)
    return changed


def _texts(column: pa.Array) -> pa.Array:
    try:
        return column_text(column)
    except pa.ArrowInvalid:  # It holds bytes that are no text.
        return pa.array(map(cell_text, column.to_pylist()), pa.string())


def copy_workbook(source: Path, target: Path | None, findings: Findings) -> None:
    """Copy the values of every sheet. Styles, formulas and comments are lost, with whatever they hold."""
    with source.open("rb") as stream:
        check_workbook_size(source.name, stream)
        stream.seek(0)
        with CalamineWorkbook.from_filelike(stream) as workbook:
            sheets = {
                sheet.name: (
                    sheet.visible == SheetVisibleEnum.Visible,
                    _kept_rows(
                        workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False), findings
                    ),
                )
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            }
    if not findings.has_changes:
        with zipfile.ZipFile(source) as archive:
            search = findings.erased.mentions_in_bytes
            findings.add(replaced=any(bytes_hold(archive.open(name), search) for name in archive.namelist()))
    if target:
        _write_workbook(target, sheets)


def _kept_rows(rows: list[list[Any]], findings: Findings) -> list[list[Any]]:
    erased, first = findings.erased, [_cells(row) for row in rows[:SAMPLE_ROWS]]
    filled = {at for row in first for at, cell in enumerate(row) if cell}
    found = findings.find_id_column(first)
    position = found[0] if found else min(filled) if len(filled) == 1 else None
    removed = set()
    for at in erased.anywhere.positions(
        pa.array(["\t".join(_cells(row)) for row in rows], pa.large_string())
    ):
        cells = _cells(rows[at])
        if owner := findings.owner_of(cells, position):
            removed.add(at)
            findings.add(ids=[owner])
            continue
        findings.add(left=position is None)
        for place, cell in enumerate(cells):
            if place != position and (new := erased.mentions.replace(cell)) != cell:
                rows[at][place] = new
                findings.add(replaced=1)
    kept = [row for at, row in enumerate(rows) if at not in removed]
    for row in kept[: -MAX_FOOTER_LINES - 1 : -1] if removed else ():
        if footer := with_fewer_rows(" ".join(filter(None, _cells(row))), len(removed)):
            row[:] = [footer]
            break
    return kept


def _cells(row: list[Any]) -> list[str]:
    return [cell_text(cell) or "" for cell in row]


def _write_workbook(path: Path, sheets: dict[str, tuple[bool, list[list[Any]]]]) -> None:
    options = {"constant_memory": True, "nan_inf_to_errors": True, "use_zip64": True, "tmpdir": path.parent}
    with xlsxwriter.Workbook(path, options) as workbook:
        formats = {kind: workbook.add_format({"num_format": form}) for kind, form in CELL_FORMATS.items()}
        # The first sheet is the active one unless another is chosen, and that one cannot be hidden.
        active = next((name for name, (is_visible, _) in sheets.items() if is_visible), None)
        for name, (is_visible, rows) in sheets.items():
            sheet = workbook.add_worksheet(name)
            sheet.set_column(0, max(map(len, rows), default=0), 16)
            if name == active:
                sheet.activate()
            elif not is_visible:
                sheet.hide()
            for line, row in enumerate(rows):
                for place, value in enumerate(row):
                    if value != "":
                        write = sheet.write_string if isinstance(value, str) else sheet.write
                        write(line, place, value, formats.get(type(value)))

"""Which of a table's rows hold data."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c45core.reading.cells import Batch, RawTable
from c45core.reading.footers import MAX_FOOTER_LINES, Line, check_footer, find_footer, is_known_remark
from c45core.reading.limits import check_cells
from c45core.wording import Message

_SPACES = " \t\n\xa0\u3000\ufeff\x1a"
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|合\s*计|总\s*计|汇总)[:：]?")


def data_rows(source: str, table: RawTable) -> Iterator[Batch]:
    """Leave out empty rows, rules of dashes, repeats of the header, a last row of totals, and a footer."""
    last = Batch(np.array([], dtype=np.int64), [pa.array([], pa.string())] * len(table.header))
    rows, first_line = 0, None
    for batch in table.batches:
        check_cells(source, table.header, batch.columns, batch.lines, is_text=bool(table.delimiter))
        is_empty = _matching_rows(batch, [""] * len(table.header), _SPACES + "-=")
        skipped = is_empty | _matching_rows(batch, table.header, _SPACES)
        batch = _select(batch, ~skipped) if skipped.any() else batch
        if len(batch.lines) <= MAX_FOOTER_LINES:  # A footer may begin in one batch and end in the next.
            last = _joined(last, batch)
        else:
            _refuse_ragged(table.ragged, before=batch.lines[-MAX_FOOTER_LINES])
            rows += len(last.lines)
            yield last
            last = batch
        first_line = first_line or next(iter(last.lines), None)
    # Parquet files and databases have no header line, and no footer.
    footer = _footer(table, last, rows, first_line or 0) if table.header_line else []
    _refuse_ragged(table.ragged, before=footer[0].number if footer else np.inf)
    if footer:
        last = _select(last, last.lines < footer[0].number)
    counted = rows + len(last.lines)  # A footer may or may not count a row of totals.
    if _ends_with_totals(last):
        table.notices.append(Message("load_totals_row", {"source": source, "line": int(last.lines[-1])}))
        last = _select(last, last.lines != last.lines[-1])
    if remarks := sorted({*footer, *table.ragged}, key=lambda line: line.number):
        most = _max_list_rows(table, counted, remarks[-1]) if len(table.header) == 1 else counted
        table.notices.append(check_footer(source, remarks, range(rows + len(last.lines), most + 1)))
    yield last


def is_blank(column: pa.Array) -> np.ndarray:
    return _equals(column, "")


def _max_list_rows(table: RawTable, rows: int, remark: Line) -> int:
    """The most rows that a one-column list may have. Empty lines count, and its header may be an id."""
    lines = remark.number - table.header_line - 2  # less the empty one above a footer
    return max(rows, lines) + (1 if any(map(str.isdigit, table.header[0])) else 0)


def _refuse_ragged(lines: list[Line], before: float) -> None:
    for line in lines:
        if line.error and line.number < before:
            raise line.error


def _footer(table: RawTable, last: Batch, rows_before: int, first_line: int) -> list[Line]:
    """Return the footer. A spreadsheet pads it to the table's width, so it looks like rows with one cell."""
    short: list[Line] = []
    position, width = len(last.lines) - 1, len(table.header)
    while position >= 0 and len(short) < MAX_FOOTER_LINES:
        cells = [text for column in last.columns if (text := (column[position].as_py() or "").strip())]
        if len(cells) > 1 and not (len(cells) == 2 < width and is_known_remark(" ".join(cells))):
            break
        if _TOTAL.fullmatch(" ".join(cells)):
            break
        short.append(Line(int(last.lines[position]), " ".join(cells)))
        position -= 1
    line_before = int(last.lines[position]) if position >= 0 else table.header_line
    short += [line for line in table.ragged if line.number > line_before]
    has_gaps = position >= 0 and line_before - first_line > rows_before + position
    return find_footer(sorted(short, key=lambda line: line.number), line_before, width == 1, has_gaps)


def _joined(first: Batch, second: Batch) -> Batch:
    columns = [pa.concat_arrays(pair) for pair in zip(first.columns, second.columns, strict=True)]
    return Batch(np.concatenate([first.lines, second.lines]), columns)


def _select(batch: Batch, wanted: np.ndarray) -> Batch:
    return Batch(batch.lines[wanted], [column.filter(wanted) for column in batch.columns])


def _matching_rows(batch: Batch, cells: list[str], padding: str) -> np.ndarray:
    matching = np.ones(len(batch.lines), dtype=bool)
    for column, cell in zip(batch.columns, cells, strict=True):
        matching &= _equals(column, cell.strip(), padding)
        if not matching.any():
            break
    return matching


def _equals(column: pa.Array, text: str, padding: str = _SPACES) -> np.ndarray:
    trimmed = pc.utf8_trim(column, padding)
    return pc.equal(trimmed, text).fill_null(not text).to_numpy(zero_copy_only=False)


def _ends_with_totals(batch: Batch) -> bool:
    for column in batch.columns if len(batch.lines) else ():
        if word := (column[-1].as_py() or "").strip():
            return bool(_TOTAL.fullmatch(word)) and _equals(column, word).sum() == 1
    return False

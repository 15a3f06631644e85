"""Reading delimited text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from c45core.errors import InputError
from c45core.reading.cells import Batch, RawTable, batches_of
from c45core.reading.footers import MAX_FOOTER_LINES, Line, is_known_remark
from c45core.reading.headers import known_names, read_header, sample_size
from c45core.reading.limits import MAX_CELL_BYTES, MAX_ROW_BYTES, check_columns
from c45core.reading.options import ReadHints
from c45core.reading.phrases import place_in, quote_line
from c45core.wording import Message

DELIMITERS = ",;\t|"

_DECLARED_DELIMITER = re.compile(r'(?i)"?sep=(.)"?\s*')  # a first line that Excel understands
_RULE = re.compile(r"[-=+\s,;|\x1a]*")


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    header: list[str]
    header_line: int  # the header's last line, if a name holds a line break
    fit: tuple[int, int, int]  # the expected names, the rows of the header's width, and that width


@contextmanager
def read_text(
    source: str, stream: IO[bytes], hints: ReadHints, check_size: Callable[[int], None]
) -> Iterator[RawTable]:
    """Read a delimited file. `check_size` is called with the characters read so far, and may raise."""
    encoding = hints.reading.encoding
    # Python's own limit lies just above ours for a cell, and would refuse one without naming its place.
    csv.field_size_limit(max(csv.field_size_limit(), 8 * MAX_ROW_BYTES))
    try:
        text = _TextStream(source, io.TextIOWrapper(stream, encoding=encoding), check_size)
        lines = text.first_lines(sample_size(hints))
        layout = _find_layout(source, lines, hints)
        check_columns(source, len(layout.header))
        text.put_back(lines[layout.header_line :])
        rows = _RowReader(source, layout)
        with closing(rows.read(text, lines[layout.header_line - 1])) as batches:  # type: ignore[type-var]
            yield RawTable(layout.header, batches, layout.header_line, layout.delimiter, ragged=rows.ragged)
    except UnicodeError:
        raise InputError("read_wrong_encoding", source=source, encoding=encoding) from None
    except (csv.Error, pa.ArrowInvalid):
        raise _too_long(source) from None


def _too_long(place: str | Message) -> InputError:
    return InputError(
        "read_row_too_long", place=place, cell_limit=MAX_CELL_BYTES, row_limit=MAX_ROW_BYTES // 2**20
    )


class _TextStream(io.RawIOBase):
    """Decoded text with one kind of line end, which Arrow reads as UTF-8."""

    def __init__(self, source: str, text: IO[str], check_size: Callable[[int], None]) -> None:
        self._source, self._text, self._check_size = source, text, check_size
        self._ahead = ""
        self._size = self._count_lines = 0

    def first_lines(self, count: int) -> list[str]:
        lines: list[str] = []
        while len(lines) < count and self._size < 4 * MAX_ROW_BYTES and (line := self._line()):
            lines.append(line if lines else line.removeprefix("\ufeff"))
        return lines

    def put_back(self, lines: list[str]) -> None:
        self._ahead = "".join(lines)

    def lines(self) -> Iterator[str]:
        return chain(io.StringIO(self._ahead), iter(self._line, ""))

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        characters = size // 4  # each takes up to four bytes
        chunk, self._ahead = self._ahead[:characters], self._ahead[characters:]
        return (chunk + self._counted(self._text.read(characters - len(chunk)))).encode()

    def _line(self) -> str:
        line = self._counted(self._text.readline(MAX_ROW_BYTES))
        if len(line) == MAX_ROW_BYTES:
            raise _too_long(place_in(self._source, self._count_lines + 1, is_text=True))
        self._count_lines += 1
        return line

    def _counted(self, text: str) -> str:
        self._size += len(text)
        self._check_size(self._size)
        return text


def _find_layout(source: str, lines: list[str], hints: ReadHints) -> _Layout:
    layouts = []
    declared = _DECLARED_DELIMITER.fullmatch(lines[0]) if lines else None
    lines = ["\n", *lines[1:]] if declared else lines
    for delimiter in declared[1] if declared else hints.reading.delimiter or DELIMITERS:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
        rows, ends = [], []
        for row in reader:
            rows.append(row)
            ends.append(reader.line_num)
        if (found := read_header(rows, hints)) is None:
            continue
        position, names = found
        header = _fit_trailing_delimiter(names, rows[position + 1 :])
        agreeing = sum(len(row) == len(header) > 1 for row in rows[position:])
        fit = (known_names(header, hints), agreeing, len(header))
        layouts.append(_Layout(delimiter, header, ends[position], fit))
    if not layouts:
        if (line := hints.reading.header_line) and lines:
            raise InputError("read_blank_header_line", source=source, line=line)
        raise InputError("read_empty_file", source=source)
    return max(layouts, key=lambda layout: layout.fit)


def _fit_trailing_delimiter(header: list[str], rows: list[list[str]]) -> list[str]:
    """Some programs end every row with a delimiter but not the header, or the other way round."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if widths.keys() == {len(header) + 1} and not any(row[-1].strip() for row in rows if len(row) > 1):
        return [*header, ""]
    if widths.keys() == {len(header) - 1} and not header[-1].strip():
        return header[:-1]
    return header


class _RowReader:
    """Reads the rows below the header. A row with another number of fields goes to `ragged`."""

    def __init__(self, source: str, layout: _Layout) -> None:
        self._source, self._layout, self._width = source, layout, len(layout.header)
        self._skipped: list[int] = []
        self._error: InputError | None = None
        self._ragged_errors: list[InputError] = []
        self.ragged: list[Line] = []

    def read(self, text: _TextStream, header_text: str) -> Iterator[Batch]:
        delimiter = self._layout.delimiter
        # Arrow would keep the quotes of a cell that follows a space.
        is_spaced = 0 < header_text.count(delimiter) == header_text.count(delimiter + " ")
        batches = batches_of(self._python_rows(text), self._width) if is_spaced else self._arrow_batches(text)
        for batch in batches:
            self._refuse_swallowed_rows(batch)
            yield batch

    def _python_rows(self, text: _TextStream) -> Iterator[tuple[int, list[str]]]:
        delimiter = self._layout.delimiter
        rows = csv.reader(text.lines(), delimiter=delimiter, skipinitialspace=True)
        for line, row in enumerate(rows, self._layout.header_line + 1):
            if len(row) == self._width:
                yield line, row
            elif error := self._add_ragged(line, len(row), delimiter.join(row)):
                raise error

    def _arrow_batches(self, text: _TextStream) -> Iterator[Batch]:
        names = [str(position) for position in range(self._width)]
        next_line = self._layout.header_line + 1
        try:
            with pyarrow.csv.open_csv(
                text,
                # With threads, Arrow does not number the rows that it refuses.
                pyarrow.csv.ReadOptions(column_names=names, block_size=4 * MAX_ROW_BYTES, use_threads=False),
                pyarrow.csv.ParseOptions(
                    delimiter=self._layout.delimiter,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=self._on_invalid_row,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()),
                    null_values=[""],
                    strings_can_be_null=True,
                    check_utf8=False,
                ),
            ) as reader:
                for batch in reader:
                    if batch.num_rows:
                        lines = np.arange(next_line, next_line + batch.num_rows + len(self._skipped))
                        lines = lines[~np.isin(lines, self._skipped)][: batch.num_rows]
                        next_line = lines[-1] + 1
                        self._skipped = [line for line in self._skipped if line >= next_line]
                        yield Batch(lines, batch.columns)
        except pa.ArrowInvalid as error:
            if self._error:
                raise self._error from None
            if "Empty CSV file" not in str(error):
                raise

    def _on_invalid_row(self, row: pyarrow.csv.InvalidRow) -> str:
        line = self._layout.header_line + row.number
        self._error = self._error or self._add_ragged(line, row.actual_columns, row.text)
        self._skipped.append(line)
        return "error" if self._error else "skip"

    def _add_ragged(self, line: int, fields: int, text: str) -> InputError | None:
        """Keep a ragged line, which may be a footer. Return an error once the lines cannot be a footer."""
        if _RULE.fullmatch(text):
            return None
        error = InputError(
            "read_ragged_line",
            quote_line(text),
            source=self._source,
            line=line,
            fields=fields,
            header_line=self._layout.header_line,
            width=self._width,
        )
        words = " ".join(next(csv.reader([text.replace("\n", " ")], delimiter=self._layout.delimiter)))
        known = next(filter(is_known_remark, (text, words)), None)
        self.ragged.append(Line(line, known or text.strip(' "'), None if known else error))
        if not known:
            self._ragged_errors.append(error)
        is_no_footer = len(self._ragged_errors) > MAX_FOOTER_LINES or (not known and "\n" in text)
        return self._ragged_errors[0] if is_no_footer else None

    def _refuse_swallowed_rows(self, batch: Batch) -> None:
        """An open quote takes the next lines into its cell, and the number of fields can still be right."""
        for column in batch.columns:
            if (pc.max(pc.binary_length(column)).as_py() or 0) < self._width:
                continue
            has_break = pc.match_substring(column, "\n")
            if not pc.any(has_break).as_py():
                continue
            delimiters = pc.count_substring(column, self._layout.delimiter)
            holds_a_row = pc.and_(has_break, pc.greater_equal(delimiters, self._width - 1))
            position = pc.index(holds_a_row, True).as_py()
            if position >= 0:
                raise InputError("read_open_quote", source=self._source, line=int(batch.lines[position]))

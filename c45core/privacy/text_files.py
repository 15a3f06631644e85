"""Copying delimited text without some subscribers' rows. All other rows keep their bytes."""

import csv
import io
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc

from c45core.privacy.findings import Findings, UnsearchableError
from c45core.reading.footers import MAX_FOOTER_LINES, with_fewer_rows
from c45core.reading.headers import SAMPLE_ROWS
from c45core.reading.limits import MAX_ROW_BYTES
from c45core.reading.text_files import DELIMITERS

BLOCK_CHARACTERS, HEAD_BYTES = 2**23, 2**14
MAX_LINES_IN_ROW = 200
# Latin-1 keeps any bytes, so it serves for every encoding that extends ASCII, without knowing which it is.
BYTES = "latin-1"
WIDE_ENCODINGS = ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


@dataclass(frozen=True)
class TextOptions:
    """What the workspace's settings say about its files."""

    delimiters: str = ""
    other_encodings: tuple[str, ...] = ()  # those that do not extend ASCII
    header_line: int = 0


def copy_text(
    source: "io.BufferedReader[Any]", target: IO[bytes] | None, findings: Findings, options: TextOptions
) -> None:
    """Without a `target`, only search."""
    csv.field_size_limit(max(csv.field_size_limit(), 8 * MAX_ROW_BYTES))
    encoding = _encoding_of(source.peek(HEAD_BYTES)[:HEAD_BYTES], options)
    text = io.TextIOWrapper(source, encoding, newline="")
    head = [*islice(text, SAMPLE_ROWS + options.header_line)]
    rows, held, is_empty = _Rows(head, encoding, findings, options), list[str](), True
    while lines := head + text.readlines(BLOCK_CHARACTERS):
        kept = held + rows.without_erased(lines, text)
        # The last lines may be a footer.
        head, held, is_empty = [], kept[-MAX_FOOTER_LINES:], not kept
        if target:
            target.write("".join(kept[:-MAX_FOOTER_LINES]).encode(encoding))
    if target and is_empty and rows.removed:  # A list without any line would be refused.
        target.write(f"{findings.id_names[-1]}\n".encode("utf-8" if encoding == BYTES else encoding))
    elif target:
        target.write("".join(rows.with_corrected_footer(held)).encode(encoding))


def _encoding_of(head: bytes, options: TextOptions) -> str:
    """Return the encoding that finds the most ASCII characters. No text has a null character."""
    texts = {
        name: head.decode(name, "replace") for name in (BYTES, *WIDE_ENCODINGS, *options.other_encodings)
    }
    counts = {
        name: sum(" " <= character <= "~" for character in text)
        for name, text in texts.items()
        if "\0" not in text and (name == BYTES or "\ufffd" not in text[:-1])
    }
    if not counts:
        raise UnsearchableError
    return max(counts, key=counts.__getitem__)


class _Rows:
    """The rows of one file, whose layout is taken from its first lines."""

    def __init__(self, head: list[str], encoding: str, findings: Findings, options: TextOptions) -> None:
        erased, is_bytes = findings.erased, encoding == BYTES
        self._findings = findings
        self._encodings = erased.encodings if is_bytes else ()
        self._anywhere = erased.anywhere_in_bytes if is_bytes else erased.anywhere
        self._mentions = erased.mentions_in_bytes if is_bytes else erased.mentions
        self._delimiter, self._position, self._width = self._find_layout(head, options.delimiters)
        self.removed = 0

    def without_erased(self, lines: list[str], later: Iterator[str]) -> list[str]:
        """A row that the lines leave unfinished is completed from `later`."""
        texts = pa.array(lines, pa.large_string())
        odd = pc.indices_nonzero(pc.bit_wise_and(pc.count_substring(texts, '"'), 1)).to_pylist()
        if odd:
            lines = self._joined(lines, odd, later)
            texts = pa.array(lines, pa.large_string())
        for at in self._anywhere.positions(texts):
            lines[at] = self._cleaned(lines[at])
        return [*filter(None, lines)]

    def with_corrected_footer(self, lines: list[str]) -> list[str]:
        """A file is refused if it has fewer rows than its footer says."""
        for at in reversed(range(len(lines)) if self.removed else ()):
            for encoding in self._encodings or [None]:
                with suppress(UnicodeError):
                    line = lines[at].encode(BYTES).decode(encoding) if encoding else lines[at]
                    if line := with_fewer_rows(line, self.removed) or "":
                        line = line.encode(encoding).decode(BYTES) if encoding else line
                        return [*lines[:at], line, *lines[at + 1 :]]
        return lines

    def _cleaned(self, row: str) -> str:
        findings, position = self._findings, self._position
        readings = [self._cells(text, self._delimiter) for text in self._decoded(row)]
        # In a row with too many or too few cells, the id may be elsewhere.
        positions = [position] if len(readings[0]) == self._width else [position, None]
        owners = (findings.owner_of(cells, place) for place in positions for cells in readings)
        if owner := next(filter(None, owners), None):
            self.removed += 1
            findings.add(ids=[owner])
            return ""
        if position is None:
            findings.add(left=1)
            return row
        if (replaced := self._mentions.replace(row)) == row:
            return row
        # Another subscriber's id must not change, or they would seem to have left.
        before, after = (self._cells(each, self._delimiter)[position:][:1] for each in (row, replaced))
        findings.add(replaced=before == after, left=before != after)
        return replaced if before == after else row

    def _joined(self, lines: list[str], odd: Sequence[int], later: Iterator[str]) -> list[str]:
        """Join the lines of each row that has a line break in a cell. `odd` lines have an unpaired quote."""
        waiting = deque(odd)

        def lines_from(start: int) -> Iterator[str]:
            for at in range(start, start + MAX_LINES_IN_ROW):
                if at == len(lines):
                    if not (line := next(later, "")):
                        return
                    lines.append(line)
                    waiting.extend([at] if line.count('"') % 2 else [])
                yield lines[at]

        while waiting:
            if not lines[start := waiting.popleft()]:
                continue
            reader = self._reader(lines_from(start), self._delimiter)
            cells = next(reader)
            # A quote that is never closed would take other subscribers' rows into its cell.
            is_open = any("\n" in cell and cell.count(self._delimiter) >= self._width - 1 for cell in cells)
            if len(cells) == self._width and not is_open:
                end = start + reader.line_num
                lines[start:end] = ["".join(lines[start:end]), *[""] * (reader.line_num - 1)]
        return lines

    def _find_layout(self, head: list[str], configured: str) -> tuple[str, int | None, int]:
        """Return the delimiter, the position of the id, and the number of cells in a row."""
        layouts: list[tuple[bool, int, str, int | None]] = []
        declared = head[0].strip('"\r\n').partition("sep=")[2][:1] if head else ""
        for delimiter in dict.fromkeys(configured + declared + DELIMITERS):
            # A name in the header may have a line break.
            texts = (io.StringIO(text, newline="") for text in self._decoded("".join(head)))
            rows = [row for text in texts for row in self._reader(text, delimiter)]
            position, width = self._findings.find_id_column(rows) or (None, max(map(len, rows), default=0))
            layouts.append((position is not None, width, delimiter, position))
        _, width, delimiter, position = max(layouts, key=lambda layout: layout[:2])
        return delimiter, 0 if width == 1 else position, width

    def _decoded(self, text: str) -> list[str]:
        raw = text.encode(BYTES) if self._encodings else b""
        return [*dict.fromkeys(raw.decode(encoding, "replace") for encoding in self._encodings)] or [text]

    def _cells(self, row: str, delimiter: str) -> list[str]:
        lines = io.StringIO(row, newline="")
        return list(next(self._reader(lines, delimiter), []))

    @staticmethod
    def _reader(lines: Iterator[str], delimiter: str) -> Any:
        first = (line.removeprefix("\ufeff") for line in islice(lines, 1))
        return csv.reader(chain(first, lines), delimiter=delimiter, skipinitialspace=delimiter != " ")

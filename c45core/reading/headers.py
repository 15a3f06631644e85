"""Finding the column names below any title rows."""

from collections.abc import Sequence

from c45core.reading.names import name_key
from c45core.reading.options import Expected

SAMPLE_ROWS = 100


def known_names(row: Sequence[str], expected: Expected) -> int:
    """Count the cells that name an expected column."""
    names = [expected.id, *expected.names]
    return len({name_key(name) for name in names if name} & {name_key(cell) for cell in row})


def find_header(rows: Sequence[Sequence[str]], expected: Expected) -> int | None:
    """Return the header's position among a table's first rows, or None if they are all empty."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if expected.reading.header_line is not None:
        position = expected.reading.header_line - 1
        return position if position < len(rows) and filled[position] else None
    if not any(filled):
        return None
    # A title, a line of export details or a row of group names leaves most of the width empty.
    wide = [position for position, count in enumerate(filled) if count > max(filled) / 2]
    named = {
        position: known_names(rows[position], expected)
        for position in range(wide[0] + 5)
        if position < len(rows)
    }
    best = max(named, key=lambda position: (named[position], position in wide, -position))
    return best if named[best] else wide[0]


def sample_size(expected: Expected) -> int:
    return SAMPLE_ROWS + (expected.reading.header_line or 0)

"""Finding the column names below any title rows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from c45core.reading.names import find_name, name_key
from c45core.reading.options import ReadHints

SAMPLE_ROWS = 100
_NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d\s*")


def known_names(row: Sequence[str], hints: ReadHints) -> int:
    """Count the cells that name an expected column."""
    names = [hints.id, *hints.names]
    return len({name_key(name) for name in names if name} & {name_key(cell) for cell in row})


def _find_header(rows: Sequence[Sequence[str]], hints: ReadHints) -> int | None:
    """Return the header's position among a table's first rows, or None if they are all empty."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if hints.reading.header_line is not None:
        position = hints.reading.header_line - 1
        return position if position < len(rows) and filled[position] else None
    if not any(filled):
        return None
    # A title, a line of export details or a row of group names leaves most of the width empty.
    wide = [position for position, count in enumerate(filled) if count > max(filled) / 2]
    named = {position: known_names(row, hints) for position, row in enumerate(rows[: wide[0] + 5])}
    best = max(named, key=lambda position: (named[position], position in wide, -position))
    return best if named[best] else wide[0]


def read_header(rows: Sequence[Sequence[str]], hints: ReadHints) -> tuple[int, list[str]] | None:
    """Return the position of the header's last row, and the names. Merged cells may spread it over two."""
    position = _find_header(rows, hints)
    if position is None:
        return None
    if hints.reading.header_line is None:
        for last in (position + 1, position):
            if 0 < last < len(rows) and _are_one_header(rows[last - 1], rows[last], rows[last + 1 :], hints):
                return last, _joined(rows[last - 1], rows[last])
    return position, list(rows[position])


def _are_one_header(
    upper: Sequence[str], lower: Sequence[str], below: Sequence[Sequence[str]], hints: ReadHints
) -> bool:
    """Whether two rows form one header. A merged cell leaves blanks to its right, or below it."""
    pairs = [(above.strip(), under.strip()) for above, under in zip_longest(upper, lower, fillvalue="")]
    names = [name_key(under) for _, under in pairs if under]
    has_span = any(left[0] and left[1] and right[1] and not right[0] for left, right in pairwise(pairs))
    is_incomplete = len(set(names)) < len(names) or any(above and not under for above, under in pairs)
    if not (has_span and is_incomplete) or sum(bool(above) for above, _ in pairs) < 2:
        return False
    # A subscriber's row has an id, and looks like the rows below it.
    lacks_id = any(above and not under and find_name(above, [hints.id or "id"]) for above, under in pairs)
    heads_numbers = any(
        under
        and not _NUMBER.fullmatch(under)
        and all(_NUMBER.fullmatch(row[place]) for row in below[:5] if row[place:])
        for place, (_, under) in enumerate(pairs)
    )
    return lacks_id or (heads_numbers and not any(map(_NUMBER.fullmatch, names)))


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Join a header's two rows. A lower name gets its group's name only if it is ambiguous without it."""
    counts, names, group = Counter(map(name_key, lower)), [], ""
    for above, under in zip_longest(upper, lower, fillvalue=""):
        group = above if above.strip() else group
        is_ambiguous = counts[name_key(under)] > 1 or _NUMBER.fullmatch(under)
        names.append(above if not under.strip() else f"{group} {under}" if is_ambiguous else under)
    return names


def sample_size(hints: ReadHints) -> int:
    return SAMPLE_ROWS + (hints.reading.header_line or 0)

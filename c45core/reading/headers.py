"""Finding the column names below any title rows, and a named column among them."""

import difflib
import unicodedata
from collections.abc import Sequence

from c45core.data.contract import Contract, find_name, name_key
from c45core.reading.notices import QuotingError

SAMPLE_ROWS = 100


def known_names(row: Sequence[str], contract: Contract) -> int:
    """Count the cells that name a column of the contract."""
    names = [contract.id, contract.label, contract.month_column, *contract.columns]
    return len({name_key(name) for name in names if name} & {name_key(cell) for cell in row})


def find_header(rows: Sequence[Sequence[str]], contract: Contract) -> int | None:
    """Return the header's position among a table's first rows, or None if they are all empty."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if contract.reading.header_line is not None:
        position = contract.reading.header_line - 1
        return position if position < len(rows) and filled[position] else None
    if not any(filled):
        return None
    # A title, a line of export details or a row of group names leaves most of the width empty.
    wide = [position for position, count in enumerate(filled) if count > max(filled) / 2]
    named = {
        position: known_names(rows[position], contract)
        for position in range(wide[0] + 5)
        if position < len(rows)
    }
    best = max(named, key=lambda position: (named[position], position in wide, -position))
    return best if named[best] else wide[0]


def sample_size(contract: Contract) -> int:
    return SAMPLE_ROWS + (contract.reading.header_line or 0)


def clean_name(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\ufeff", "").replace("\0", " ").split())


def require_name(source: str, name: str, names: Sequence[str], remedy: str) -> str:
    """Return the source's spelling of a column, or say what it has instead."""
    found = find_name(name, names)
    if found is not None:
        return found
    spellings = {name_key(other): other for other in names}
    nearest = difflib.get_close_matches(name_key(name), spellings, n=1)
    # Without a header, the "names" are a subscriber's cells: they go to the terminal only.
    listing = ", ".join(names[:40]) + (", ..." if len(names) > 40 else "")
    hint = f" Did you mean '{spellings[nearest[0]]}'?" if nearest else ""
    raise QuotingError(f"{source} has no column '{name}'.{hint} {remedy}", f"Its columns: {listing}")

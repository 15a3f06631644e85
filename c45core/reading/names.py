"""Matching column names, however people spell them."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence

from c45core.errors import InputError
from c45core.wording import Message


def name_key(name: str) -> str:
    """Return a key under which names match whatever their letter case, spacing or character width."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_name(name: str, names: Iterable[str]) -> str | None:
    key = name_key(name)
    return next((other for other in names if name_key(other) == key), None)


def distinct_name(name: str, taken: Iterable[str]) -> str:
    """Return the name of an extract's column in an output whose other columns have the names `taken`."""
    keys = set(map(name_key, taken))
    while name_key(name) in keys:
        name = f"extract_{name}"
    return name


def clean_name(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\ufeff", "").replace("\0", " ").split())


def require_name(source: str | Message, name: str, names: Sequence[str], remedy: Message) -> str:
    """Return the source's spelling of a column, or raise an error that lists the source's columns."""
    found = find_name(name, names)
    if found is not None:
        return found
    spellings = {name_key(other): other for other in names}
    nearest = [spellings[key] for key in difflib.get_close_matches(name_key(name), spellings, n=1)]
    # Without a header, the "names" are a subscriber's cells: they go to the terminal only.
    listing = ", ".join(names[:40]) + (", ..." if len(names) > 40 else "")
    raise InputError(
        "read_misspelt_column" if nearest else "read_missing_column",
        Message("quote_columns", {"columns": listing}),
        source=source,
        column=name,
        nearest="".join(nearest),
        remedy=remedy,
    )


def flag_remedy(flag: str) -> Message:
    """Return the remedy for a missing column that `flag` names."""
    return Message("read_name_column_with", {"flag": flag})

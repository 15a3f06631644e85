"""The phrases that messages about a file share: a place in it, a quoted cell, and a column's type."""

from c45core.wording import Message


def place_in(source: str, line: int, *, is_text: bool) -> Message:
    """Name a line of a text file, or a row of any other table."""
    return Message("read_line" if is_text else "read_row", {"source": source, "line": int(line)})


def quote_cell(cell: str | None) -> Message:
    return Message("quote_cell", {"cell": cell or ""})


def quote_line(text: str) -> Message:
    return Message("quote_line", {"text": text[:120]})


def type_name(kind: str) -> Message:
    return {
        "number": Message("column_type_number"),
        "category": Message("column_type_category"),
        "date": Message("column_type_date"),
    }[kind]

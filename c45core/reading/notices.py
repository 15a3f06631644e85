"""What the user is told about data: column names, places and counts, but never a cell or an id."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    kind: str
    column: str | None
    count: int | None
    text: str

    def __str__(self) -> str:
        return self.text

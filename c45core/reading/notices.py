"""What the user is told about data: column names, places and counts, but never a cell or an id."""

from dataclasses import dataclass

from c45core.errors import InputError


@dataclass(frozen=True)
class Notice:
    kind: str
    column: str | None
    count: int | None
    text: str

    def __str__(self) -> str:
        return self.text


class QuotingError(InputError):
    """The message may be logged. What quotes a cell or an id is a note, which only the terminal shows."""

    def __init__(self, message: str, quotation: str | None = None) -> None:
        super().__init__(message)
        if quotation:
            self.add_note(quotation)

"""What the readers of all kinds of file share: which rows belong to an erased subscriber, and the count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from c45core.privacy.ids import ErasedIds
from c45core.reading.names import clean_name, name_key
from c45core.warehouse.erased import is_distinctive


class UnsearchableError(Exception):
    """Nothing tells whether the file holds an id."""


class FirstFinding(Exception):
    """Ends a search that only asks whether a file holds an id."""


@dataclass
class Findings:
    """The search of one file."""

    erased: ErasedIds
    id_names: Sequence[str]  # the names that its column of ids may have, the likeliest first
    stops_at_first: bool = False
    ids: set[str] = field(default_factory=set)  # of those who have rows
    rows: int = 0
    replaced: int = 0  # the places at which an id is mentioned
    left: int = 0  # the places that may hold an id, but are not safe to change

    @property
    def has_changes(self) -> bool:
        return bool(self.rows or self.replaced)

    def add(self, *, ids: Sequence[str] = (), replaced: int = 0, left: int = 0) -> None:
        """`ids` has an entry for each row."""
        self.ids.update(ids)
        self.rows += len(ids)
        self.replaced += replaced
        self.left += left
        if self.stops_at_first and self.has_changes:
            raise FirstFinding

    def find_id_column(self, rows: Iterable[Sequence[str]]) -> tuple[int, int] | None:
        """Return the column's position and the header's width, given a table's first rows."""
        keys = [[name_key(clean_name(cell)) for cell in row] for row in rows]
        for name in map(name_key, self.id_names):
            if headers := [row for row in keys if name in row]:
                header = max(headers, key=len)  # A title above it may name the column too.
                return header.index(name), len(header)
        return None

    def owner_of(self, cells: Sequence[str], position: int | None) -> str | None:
        """Return the erased subscriber whose row this is. `position` is that of the id, if it is known."""
        if position is not None:
            return self.erased.named_by(cells[position]) if position < len(cells) else None
        return next(filter(is_distinctive, filter(None, map(self.erased.named_by, cells))), None)

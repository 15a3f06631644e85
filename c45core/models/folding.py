"""Rows that must share a fold although their ids differ: those of one person, and copies of one row."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import MAX_ROWS_OF_ONE, MIN_PEOPLE, Sharing
from c45core.data.contract import Contract
from c45core.data.named_columns import as_text
from c45core.data.snapshots import Snapshot
from c45core.engine.database import Database, Record
from c45core.tree.cases import Column
from c45core.wording import Note

# Rows are taken for one case where this share of a leaver's twins left too.
MIN_AGREEMENT = 0.8
# Where there are ids, fewer repeats than this share cannot flatter, and the ids keep deciding.
MIN_REPEATS = 0.01


@dataclass(frozen=True)
class Folding:
    """Rows that are equal in `columns` share a fold."""

    columns: tuple[str, ...]
    is_person: bool  # the one column names a person; otherwise the rows are copies
    repeats: int = field(compare=False)  # the rows that are not the first of their kind
    is_household: bool = False  # the user named the column

    @classmethod
    def of_households(cls, column: str) -> Self:
        return cls((column,), is_person=True, repeats=0, is_household=True)

    @property
    def note(self) -> Note | None:
        if self.is_household:
            return None
        if self.is_person:
            return Note("note_repeated_person", {"column": self.columns[0], "count": self.repeats})
        return Note("note_copied_rows", {"count": self.repeats})

    def keep_units(self, db: Database, view: str, snapshots: Sequence[Snapshot], contract: Contract) -> None:
        """Keep each subscriber's `snapshot`, `id` and `unit`, which takes the id's place in the folds."""
        inputs = Inputs(as_text(contract, self.columns) if self.is_household else contract, self.columns)
        with db.temporary(subscribers := f"{view}_subscribers"):
            inputs.view(db, subscribers, snapshots)
            db.keep(
                view,
                "models/folds.units",
                table=subscribers,
                columns=inputs.attributes,
                is_person=self.is_person,
            )


def choose_folding(
    db: Database,
    cases: str,
    variety: Mapping[Column, tuple[int, bool]],
    personal: Mapping[Column, Sharing],
    has_ids: bool,
) -> Folding | None:
    """Return None where the ids alone keep everybody on one side of the split."""

    def groups(columns: Sequence[Column], by_month: bool) -> Record:
        return db.row("models/folds.groups", cases=cases, columns=columns, by_month=by_month)

    found = []
    for column in (column for column, sharing in personal.items() if sharing.largest <= MAX_ROWS_OF_ONE):
        tally = groups([column], by_month=has_ids)
        is_likely_id = not has_ids and tally["repeats"] and tally["rows"] >= 0.9 * tally["all_rows"]
        if is_likely_id or _share_their_fate(tally, has_ids):
            found.append((tally["left_twins"], Folding((column.name,), True, tally["repeats"])))
    if others := [column for column in variety if column not in personal]:
        tally = groups(others, by_month=True)
        if _share_their_fate(tally, has_ids) and _are_copies(tally, [variety[one][0] for one in others]):
            names = tuple(column.name for column in others)
            found.append((tally["left_twins"], Folding(names, False, tally["repeats"])))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _share_their_fate(tally: Record, has_ids: bool) -> bool:
    is_material = tally["repeats"] > MIN_REPEATS * tally["all_rows"] * has_ids
    return bool(is_material and tally["left_twins"] >= MIN_AGREEMENT * tally["twins"])


def _are_copies(tally: Record, value_counts: Sequence[int]) -> bool:
    """With few attributes of few values, strangers look alike by chance."""
    rows, patterns = tally["rows"], math.exp(min(sum(math.log(max(count, 1)) for count in value_counts), 60))
    by_chance = rows + patterns * math.expm1(-rows / patterns)
    return bool(tally["repeats"] >= 2 * by_chance and rows - tally["repeats"] >= max(MIN_PEOPLE, rows / 20))

"""Rows that repeat one another under different ids: duplicates, and the lines of one person or household.

A model that learns from one such row knows the outcome of the others. The test set is never changed for
that, so it stays a fair sample whatever is found here. The repeats of its rows leave the training set.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from c45core.attributes.personal import MAX_ROWS_OF_ONE, MIN_PEOPLE, Sharing
from c45core.engine.database import Database
from c45core.tree.cases import Column
from c45core.wording import Message

# Equal rows are repeats if their outcomes differ at most half as often as those of nearly equal rows. Dormant
# accounts and equal amounts fail this test, since their neighbours behave as they do.
MAX_RELATIVE_DISAGREEMENT = 0.5
# Many columns are tested, so the evidence must be strong. It takes at least 16 groups of rows.
MIN_Z_SCORE = 4.0
MIN_FILLED_SHARE = 0.9
# Most groups of this size have a row in the test set, so leaving those out would leave little to learn from.
LARGE_GROUP = 5


@dataclass(frozen=True)
class Repeats:
    """Rows that are equal in `columns` share their outcome."""

    columns: tuple[Column, ...]
    is_whole_row: bool
    rows: int  # in groups of two or more
    groups: int
    z_score: float

    @property
    def has_large_groups(self) -> bool:
        return self.rows >= LARGE_GROUP * self.groups

    def note(self, left_out: int) -> Message:
        values: dict[str, str | int] = {"rows": self.rows, "left_out": left_out}
        if self.is_whole_row:
            return Message("note_duplicates", values)
        return Message("note_shared_outcome", values | {"column": self.columns[0].name})


def find_person(
    db: Database, cases: str, codes: Mapping[Column, Sharing], personal: Collection[Column]
) -> Column | None:
    """Find the column that identifies a person in a file that was loaded without ids."""
    repeats = {}
    for column in (one for one in personal if codes[one].largest <= MAX_ROWS_OF_ONE):
        counts = db.row("models/repeats.counts", cases=cases, columns=[column], by_month=False)
        if counts["rows"] >= MIN_FILLED_SHARE * counts["all_rows"]:
            repeats[column] = counts["repeats"]
    # A row's own number repeats less than a person's.
    return max(repeats, key=repeats.__getitem__, default=None)


def find_repeats(
    db: Database,
    cases: str,
    unit: str,
    variety: Mapping[Column, tuple[int, bool]],
    codes: Mapping[Column, Sharing],
    personal: Collection[Column],
) -> list[Repeats]:
    """Find duplicated rows, and the code of a household. Rows of one `unit` are in one set already."""
    # Sorted like this, neighbouring rows differ only in the column with the finest steps.
    others = sorted((one for one in variety if one not in personal), key=lambda one: variety[one][0])
    duplicates = _duplicates(db, cases, others, unit) if others else None
    # Among duplicates, every rare amount would look like the code of a household.
    member = [column.source for column in others] if duplicates else [unit]
    households = [
        found
        for column, sharing in codes.items()
        if (column in personal or _has_many_small_groups(sharing))
        and (found := _sharing_outcomes(db, cases, [column], member, is_whole_row=False))
    ]
    best = max(households, key=lambda one: (one.columns[0] in personal, one.z_score), default=None)
    return [one for one in (duplicates, best) if one]


def drop_repeats_of_test_rows(db: Database, cases: str, repeats: Repeats, carried: Sequence[str]) -> Message:
    """Rewrite `cases`, and say what was done. `carried` names all their columns."""
    before = db.row("engine/tables.count", table=cases)["count_rows"]
    db.keep(
        cases, "models/repeats.separated", cases=cases, repeats=repeats, carried=carried, most=MAX_ROWS_OF_ONE
    )
    return repeats.note(before - db.row("engine/tables.count", table=cases)["count_rows"])


def _has_many_small_groups(sharing: Sharing) -> bool:
    """The commonest value is set aside, since it may stand for none."""
    return sharing.values >= MIN_PEOPLE and (
        sharing.subscribers - sharing.largest <= MAX_ROWS_OF_ONE * sharing.values
    )


def _duplicates(db: Database, cases: str, columns: Sequence[Column], unit: str) -> Repeats | None:
    counts = db.row("models/repeats.counts", cases=cases, columns=columns, by_month=True)
    found = counts["repeats"] and _sharing_outcomes(db, cases, columns, [unit], is_whole_row=True)
    if not found:
        return None
    # With few attributes of few values, strangers are equal by chance.
    log_patterns = db.row("models/repeats.log_patterns", cases=cases, columns=columns)["log_patterns"]
    rows, patterns = counts["rows"] / counts["months"], math.exp(min(log_patterns, 60))
    by_chance = counts["months"] * (rows + patterns * math.expm1(-rows / patterns))
    return found if found.rows - found.groups >= 2 * by_chance else None


def _sharing_outcomes(
    db: Database, cases: str, columns: Sequence[Column], member: Sequence[str], is_whole_row: bool
) -> Repeats | None:
    sums = db.row(
        "models/repeats.disagreement", cases=cases, columns=columns, member=member, most=MAX_ROWS_OF_ONE
    )
    if not sums["squares"] or sums["within"] > MAX_RELATIVE_DISAGREEMENT * sums["across"]:
        return None
    z_score = (sums["across"] - sums["within"]) / math.sqrt(sums["squares"])
    if z_score < MIN_Z_SCORE:
        return None
    return Repeats(tuple(columns), is_whole_row, sums["rows"], sums["groups"], round(z_score, 6))

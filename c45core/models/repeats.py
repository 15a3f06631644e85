"""Rows that repeat one another under different ids: duplicates, and the lines of one person or household.

A model that is trained on one such row knows the outcome of the others. So the repeats of test rows are
dropped from the training set. The test set itself is never changed, and stays a fair sample.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from c45core.attributes.personal import MAX_ROWS_PER_PERSON, MIN_PEOPLE, Cardinality, ValueCounts
from c45core.engine.database import Database, Relation, TempTable
from c45core.tree.cases import Column
from c45core.wording import Message

# Equal rows are repeats if their outcomes differ at most half as often as those of nearly equal rows. Dormant
# accounts and equal amounts fail this test, since their neighbours behave as they do.
MAX_RELATIVE_DISAGREEMENT = 0.5
# Many columns are tested, so the evidence must be strong. It takes at least 16 groups of rows.
MIN_Z_SCORE = 4.0
MIN_FILLED_SHARE = 0.9
# Most groups of this size have a row in the test set, so dropping them would leave little to train on.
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


def find_person(
    db: Database, table: Relation, codes: Mapping[Column, ValueCounts], personal: Collection[Column]
) -> Column | None:
    """Find the column that identifies a person in a file that was loaded without ids."""
    repeats = {}
    for column in (column for column in personal if codes[column].largest <= MAX_ROWS_PER_PERSON):
        counts = db.row("models/repeats.counts", table=table, columns=[column], by_month=False)
        if counts["rows"] >= MIN_FILLED_SHARE * counts["all_rows"]:
            repeats[column] = counts["repeats"]
    # A row number is personal too, but repeats less often than a person's key.
    return max(repeats, key=repeats.__getitem__, default=None)


def find_repeats(
    db: Database,
    table: Relation,
    key: str,
    cardinalities: Mapping[Column, Cardinality],
    codes: Mapping[Column, ValueCounts],
    personal: Collection[Column],
) -> list[Repeats]:
    """Find duplicated rows, and the code of a household. Rows with the same `key` share a set already."""
    # Sorted like this, neighbouring rows differ only in the column with the finest steps.
    others = sorted((c for c in cardinalities if c not in personal), key=lambda c: cardinalities[c].values)
    duplicates = _duplicates(db, table, others, key) if others else None
    # Among duplicates, every rare amount would look like the code of a household.
    member = [column.source for column in others] if duplicates else [key]
    households = [
        household
        for column, counts in codes.items()
        if (column in personal or _has_many_small_groups(counts))
        and (household := _test_shared_outcomes(db, table, [column], member, is_whole_row=False))
    ]
    best = max(households, key=lambda h: (h.columns[0] in personal, h.z_score), default=None)
    return [repeats for repeats in (duplicates, best) if repeats]


def drop_repeats_of_test_rows(
    db: Database, table: TempTable, repeats: Repeats, columns: Sequence[str]
) -> Message:
    """Rewrite the table, whose columns are `columns`, and return a note on what was dropped."""
    before = db.count_rows(table)
    table.replace(
        "models/repeats.separated", table=table, repeats=repeats, columns=columns, cap=MAX_ROWS_PER_PERSON
    )
    counts = {"rows": repeats.rows, "left_out": before - db.count_rows(table)}
    if repeats.is_whole_row:
        return Message("note_duplicates", counts)
    return Message("note_shared_outcome", counts | {"column": repeats.columns[0].name})


def _has_many_small_groups(counts: ValueCounts) -> bool:
    """The commonest value is ignored, since it may mean "none"."""
    return counts.values >= MIN_PEOPLE and (
        counts.subscribers - counts.largest <= MAX_ROWS_PER_PERSON * counts.values
    )


def _duplicates(db: Database, table: Relation, columns: Sequence[Column], key: str) -> Repeats | None:
    counts = db.row("models/repeats.counts", table=table, columns=columns, by_month=True)
    repeats = counts["repeats"] and _test_shared_outcomes(db, table, columns, [key], is_whole_row=True)
    if not repeats:
        return None
    # With few attributes of few values, unrelated subscribers are equal by chance.
    log_patterns = db.row("models/repeats.log_patterns", table=table, columns=columns)["log_patterns"]
    rows, patterns = counts["rows"] / counts["months"], math.exp(min(log_patterns, 60))
    by_chance = counts["months"] * (rows + patterns * math.expm1(-rows / patterns))
    return repeats if repeats.rows - repeats.groups >= 2 * by_chance else None


def _test_shared_outcomes(
    db: Database, table: Relation, columns: Sequence[Column], member: Sequence[str], is_whole_row: bool
) -> Repeats | None:
    """Return the repeats if rows that are equal in `columns` share their outcome significantly often."""
    sums = db.row(
        "models/repeats.disagreement", table=table, columns=columns, member=member, cap=MAX_ROWS_PER_PERSON
    )
    if not sums["squares"] or sums["within"] > MAX_RELATIVE_DISAGREEMENT * sums["across"]:
        return None
    z_score = (sums["across"] - sums["within"]) / math.sqrt(sums["squares"])
    if z_score < MIN_Z_SCORE:
        return None
    return Repeats(tuple(columns), is_whole_row, sums["rows"], sums["groups"], round(z_score, 6))

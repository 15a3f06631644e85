"""Randomised cases, and how their units are dealt into folds and parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from uuid import uuid4

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.tree.cases import Column

MOST_OFFERS = 12
# A unit's bucket gives its fold and its part, and each fold has a third of its units in the estimating part.
FOLDS = 5
BUCKETS = range(3 * FOLDS)
ESTIMATING = range(FOLDS)


@dataclass(frozen=True)
class DrawnCases:
    """Beside the attributes, `table` has these columns.

    offer: as drawn, and NULL for a control. A case with an offer that `offers` lacks is passed over.
    churned: 1 or 0, and NULL where it is unknown.
    weight: one over the chance of the case's arm. A constant serves where a draw gave all one chance.
    unit: the subscriber or household, which stays within one fold and part. NULL: the case is its own.
    snapshot: the draw, such as a month or a trial. An offer is measured against its own draws' controls.
    risk: what the list would otherwise be ranked by. NULL: a C4.5 tree learns it from the controls.
    """

    table: str
    columns: tuple[Column, ...]
    offers: tuple[str, ...]


@contextmanager
def dealt(db: Database, cases: DrawnCases) -> Iterator[DrawnCases]:
    """Keep the usable cases, with their arms, buckets and folds, as `sql/uplift/cases.sql` names them."""
    if not 0 < len(cases.offers) <= MOST_OFFERS:
        raise InputError(f"An uplift tree takes from 1 to {MOST_OFFERS} offers, not {len(cases.offers):,}.")
    table = f"uplift_{uuid4().hex[:8]}"
    with db.temporary(table):
        db.keep(table, "uplift/cases.dealt", cases=cases, buckets=len(BUCKETS), folds=FOLDS)
        if not db.row("engine/tables.count", table=table)["count_rows"]:
            raise InputError("No draw has known outcomes both for controls and for an offer.")
        columns = tuple(replace(one, source=f"value_{index}") for index, one in enumerate(cases.columns))
        yield DrawnCases(table, columns, cases.offers)

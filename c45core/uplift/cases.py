"""The cases of a randomised campaign: their folds, and each arm's churn rate and variance in a node."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from uuid import uuid4

from c45core.engine.database import Database, Relation
from c45core.errors import InputError
from c45core.tree.cases import Column
from c45core.tree.model import Tree
from c45core.uplift.predict import leaf_sql, own_columns

MAX_OFFERS = 12
# A unit's bucket gives its fold and its part, and each fold has a third of its units in the estimating part.
FOLDS = 5
BUCKETS = range(3 * FOLDS)
ESTIMATING = range(FOLDS)


@dataclass(frozen=True)
class RandomisedCases:
    """Beside the attributes, `table` has these columns.

    offer: as drawn, and NULL for a control. A case with an offer that `offers` lacks is passed over.
    churned: 1 or 0, and NULL where it is unknown.
    weight: one over the chance of the case's arm. A constant serves where a draw gave all one chance.
    unit: the subscriber or household, which stays within one fold and part. NULL: the case is its own.
    snapshot: the draw, such as a month or a trial. An offer is measured against its own draws' controls.
    risk: what the list would otherwise be ranked by. NULL: a C4.5 tree learns it from the controls.
    """

    table: Relation
    columns: tuple[Column, ...]
    offers: tuple[str, ...]


@contextmanager
def dealt(db: Database, cases: RandomisedCases) -> Iterator[RandomisedCases]:
    """Keep the usable cases, with their arms, buckets and folds, as `sql/uplift/cases.sql` names them."""
    if not 0 < len(cases.offers) <= MAX_OFFERS:
        raise InputError(f"An uplift tree takes from 1 to {MAX_OFFERS} offers, not {len(cases.offers):,}.")
    table = f"uplift_{uuid4().hex[:8]}"
    with db.temporary(table):
        db.keep(table, "uplift/cases.dealt", cases=cases, buckets=len(BUCKETS), folds=FOLDS)
        if not db.row("engine/tables.count", table=table)["count_rows"]:
            raise InputError("No draw has known outcomes both for controls and for an offer.")
        columns = tuple(replace(one, source=f"value_{index}") for index, one in enumerate(cases.columns))
        yield RandomisedCases(table, columns, cases.offers)


@dataclass(frozen=True)
class ArmSums:
    """`lost` is the weight of the leavers. Squares and products are taken of each unit's sums."""

    cases: int
    leavers: int
    weight: float
    lost: float
    case_squares: float
    weight_squares: float
    products: float
    lost_squares: float

    @property
    def rate(self) -> float:
        return self.lost / self.weight

    @property
    def size(self) -> float:
        """As many cases of equal weight would tell as much."""
        return self.weight**2 / self.case_squares

    @property
    def variance(self) -> float:
        """Clustered by unit. One imagined case keeps it above zero where nobody left."""
        spread = self.lost_squares - 2 * self.rate * self.products + self.rate**2 * self.weight_squares
        return max(spread, 0.0) / self.weight**2 + 1 / self.size**2


class NodeSums:
    """Those of all nodes of a tree, over the cases of some buckets."""

    def __init__(self, db: Database, cases: RandomisedCases, shape: Tree, buckets: Sequence[int]) -> None:
        self._rows = defaultdict(list)
        for row in db.rows(
            "uplift/cases.node_sums",
            dealt=cases.table,
            leaf=leaf_sql(shape, own_columns(shape, cases.columns)),
            ancestors=[(leaf, node) for leaf in shape.leaves for node in _lineage(shape, leaf)],
            buckets=buckets,
            estimating=ESTIMATING,
        ):
            self._rows[row["node"], row["arm"]].append(row)

    def of(self, node: int, arm: int, beside: int = 0, *, only_estimating: bool = False) -> ArmSums:
        """Only draws that dealt the arm `beside` too count, so that the two compare fairly."""
        rows = [
            row
            for row in self._rows[node, arm]
            if row["design"] >> beside & 1 and (row["is_estimating"] or not only_estimating)
        ]
        return ArmSums(*(sum(row[field.name] for row in rows) for field in fields(ArmSums)))


def _lineage(shape: Tree, node: int) -> list[int]:
    return [node, *_lineage(shape, shape.parents[node][0])] if node else [0]


DrawnCases = RandomisedCases  # OLD
MOST_OFFERS = MAX_OFFERS  # OLD

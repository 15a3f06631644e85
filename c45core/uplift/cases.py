"""The cases of a randomised campaign: their folds, and each arm's churn rate and variance in a node."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace

from c45core.engine.database import Database, Relation
from c45core.errors import InputError
from c45core.tree.cases import Column
from c45core.tree.model import Tree
from c45core.uplift.predict import leaf_sql, table_writer

MAX_OFFERS = 12
# Units are hashed into buckets, each of which is in one fold. A third of each fold's buckets choose no
# split, so that the effects estimated on them are unbiased (an "honest" tree).
FOLDS = 5
BUCKETS = range(3 * FOLDS)
ESTIMATION_BUCKETS = range(FOLDS)


@dataclass(frozen=True)
class RandomisedCases:
    """The cases of a randomised campaign. Besides the attributes, `table` has these columns.

    offer: the assigned offer, or NULL for a control. A case whose offer is not in `offers` is ignored.
    churned: 1 or 0, and NULL where it is unknown.
    weight: one over the probability of the case's arm, which is its offer or the control group. A constant
        will do if all cases of a draw had the same probabilities.
    unit: the subscriber or household, whose cases stay in one bucket. If NULL, the case is its own unit.
    snapshot: the draw, which is one randomisation, such as a month or a trial. An offer is compared only
        with the controls of the draws in which it was made.
    risk: what the list would otherwise be ranked by. If NULL, the blend estimates it.
    """

    table: Relation
    columns: tuple[Column, ...]
    offers: tuple[str, ...]


@contextmanager
def prepared_cases(db: Database, cases: RandomisedCases) -> Iterator[RandomisedCases]:
    """Yield the usable cases with their arms, buckets and folds, as `sql/uplift/cases.sql` names them."""
    if not 0 < len(cases.offers) <= MAX_OFFERS:
        raise InputError("uplift_offer_count", limit=MAX_OFFERS, count=len(cases.offers))
    with db.create_temp_table(
        "uplift/cases.prepared", cases=cases, buckets=len(BUCKETS), folds=FOLDS
    ) as table:
        if not db.count_rows(table):
            raise InputError("uplift_nothing_to_compare")
        columns = (replace(column, source=f"value_{index}") for index, column in enumerate(cases.columns))
        yield RandomisedCases(table, tuple(columns), cases.offers)


@dataclass(frozen=True)
class ArmSums:
    """One arm's sums in one node. `churn` is the leavers' weight. Squares and products are of unit sums."""

    cases: int
    leavers: int
    weight: float
    churn: float
    case_squares: float
    weight_squares: float
    products: float
    churn_squares: float

    @property
    def rate(self) -> float:
        return self.churn / self.weight

    @property
    def size(self) -> float:
        """The effective sample size."""
        return self.weight**2 / self.case_squares

    @property
    def variance(self) -> float:
        """The variance of `rate`, clustered by unit. A pseudo-case keeps it above zero if nobody left."""
        spread = self.churn_squares - 2 * self.rate * self.products + self.rate**2 * self.weight_squares
        return max(spread, 0.0) / self.weight**2 + 1 / self.size**2


class NodeSums:
    """The `ArmSums` of all nodes of a tree, over the cases of some buckets."""

    def __init__(self, db: Database, cases: RandomisedCases, shape: Tree, buckets: Sequence[int]) -> None:
        self._rows = defaultdict(list)
        for row in db.rows(
            "uplift/cases.node_sums",
            cases=cases.table,
            leaf=leaf_sql(table_writer(shape, cases.columns)),
            ancestors=[(leaf, node) for leaf in shape.leaves for node in _ancestors(shape, leaf)],
            buckets=buckets,
            estimation_buckets=ESTIMATION_BUCKETS,
        ):
            self._rows[row["node"], row["arm"]].append(row)

    def of(self, node: int, arm: int, compared_with: int = 0, *, only_estimation: bool = False) -> ArmSums:
        """Sum over the draws that also had the arm `compared_with`, so that the two arms are comparable."""
        rows = [
            row
            for row in self._rows[node, arm]
            if row["design"] >> compared_with & 1 and (row["is_estimation"] or not only_estimation)
        ]
        return ArmSums(*(sum(row[field.name] for row in rows) for field in fields(ArmSums)))


def _ancestors(shape: Tree, node: int) -> list[int]:
    return [node, *_ancestors(shape, shape.parents[node][0])] if node else [0]

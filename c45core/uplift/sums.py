"""An arm's churn rate in a node and its variance, from the sums that SQL takes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields

from c45core.engine.database import Database
from c45core.tree.model import Tree
from c45core.uplift.cases import ESTIMATING, DrawnCases
from c45core.uplift.expressions import leaf_sql, own_columns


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

    def __init__(self, db: Database, cases: DrawnCases, shape: Tree, buckets: Sequence[int]) -> None:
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

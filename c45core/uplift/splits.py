"""Choose an uplift tree's splits with the C4.5 grower, using (arm, outcome) as the class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scipy.special import chdtri

from c45core.engine.database import ROWS, Database
from c45core.tree.cases import Cases, Column, training_session
from c45core.tree.growing.bins import bin_edges
from c45core.tree.growing.encoding import Field, encode
from c45core.tree.growing.grow import Criteria, grow, start_at_roots
from c45core.tree.growing.nodes import GrowingNode
from c45core.tree.model import Attribute, Node, Partition, Split, Tree
from c45core.uplift.cases import BUCKETS, ESTIMATION_BUCKETS, ArmSums, NodeSums, RandomisedCases

MAX_BINS = 32
# Deeper leaves would hold too few controls to show an effect.
MAX_DEPTH = 5
# Each side of a cut needs this many controls. An offer counts only if each side has this many of its cases.
MIN_ARM_CASES = 25.0
# How often a node below the root may split by chance. Shrinkage makes such a split mostly harmless.
SPLIT_ALPHA = 0.1


@dataclass(frozen=True)
class GrownTree:
    shape: Tree
    penalties: tuple[float, ...] = (0.0,)  # by node: the log of the number of cuts that its attribute had


def one_leaf(attributes: tuple[Attribute, ...]) -> Tree:
    return Tree("ranking", attributes, (0, 1), (Node((), ()),))


def choose_splits(
    db: Database, cases: RandomisedCases, bucket_sets: Sequence[Sequence[int]]
) -> list[GrownTree]:
    """Grow a tree from each set of buckets, without its estimation buckets. All trees share the queries."""
    if not cases.columns:
        return [GrownTree(one_leaf(())) for _ in bucket_sets]
    arms = range(len(cases.offers) + 1)
    sums = NodeSums(db, cases, one_leaf(()), BUCKETS)
    scales = [_weight_scale(sums.of(0, arm)) for arm in arms]
    # The bucket is encoded as one more attribute, on which no node may split.
    columns = (*cases.columns, Column("bucket", "bucket", False, tuple(BUCKETS)))
    classes = tuple(range(2 * len(arms)))
    min_score = float(chdtri(len(cases.offers), SPLIT_ALPHA / len(cases.columns)))
    criteria = Criteria(
        "ranking",
        2 * MIN_ARM_CASES,
        range(len(cases.columns)),
        query="uplift/choose_splits",
        query_context={"min_arm": MIN_ARM_CASES, "min_score": min_score},
        max_depth=MAX_DEPTH,
    )
    with (
        db.create_temp_view("uplift/cases.with_classes", cases=cases.table, scales=scales) as view,
        training_session(db, Cases(view, columns, classes, "class", "effective_weight")) as session,
        db.tuned_for_short_queries(session.count_rows),
    ):
        encoding = encode(session, bin_edges(session, MAX_BINS))
        attributes, filters = encoding.attributes[:-1], _bucket_filters(encoding.fields[-1], bucket_sets)
        # Each root reads the cases. A table saves encoding them for each.
        encoded = session.create_table(ROWS, table=encoding.table)
        with start_at_roots(encoding, encoded, filters) as rows:
            if db.count_rows(rows) < 4 * MIN_ARM_CASES:
                return [GrownTree(one_leaf(attributes)) for _ in bucket_sets]
            roots = grow(encoding, rows, len(bucket_sets), criteria)
    return [_as_tree(root, attributes) for root in roots]


def _weight_scale(arm: ArmSums) -> float:
    """Return the factor that makes an arm's weights add up to its effective number of independent cases."""
    if not arm.cases:
        return 0.0
    size = min(arm.size, arm.rate * (1 - arm.rate) / arm.variance or arm.size)
    return size / arm.weight


def _bucket_filters(field: Field, bucket_sets: Sequence[Sequence[int]]) -> dict[int, str]:
    """Return for each root the SQL condition for the encoded cases that choose its splits."""
    column = f"((word_{field.word} >> {field.shift}) & {field.mask}) - 1"
    return {
        root: f"{column} in {tuple(bucket for bucket in buckets if bucket not in ESTIMATION_BUCKETS)}"
        for root, buckets in enumerate(bucket_sets)
    }


def _as_tree(root: GrowingNode, attributes: tuple[Attribute, ...]) -> GrownTree:
    numbers = {node: number for number, node in enumerate(root.preorder())}
    nodes = tuple(
        Node((), (), node.share, _split(node, attributes), tuple(numbers[child] for child in node.children))
        for node in numbers
    )
    return GrownTree(replace(one_leaf(attributes), nodes=nodes), tuple(node.penalty for node in numbers))


def _split(node: GrowingNode, attributes: tuple[Attribute, ...]) -> Split | None:
    split = node.split.decoded() if node.split else None
    if not isinstance(split, Partition):
        return split
    # Values that did not reach the node go where the missing values go.
    absent = set(range(len(attributes[split.attribute].values or ()))).difference(*split.groups)
    groups = (
        tuple(sorted(absent.union(group))) if child.share else group
        for group, child in zip(split.groups, node.children, strict=True)
    )
    return replace(split, groups=tuple(groups))

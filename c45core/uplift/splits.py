"""Choosing the splits: the C4.5 grower, with classes of (arm, outcome) and another criterion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scipy.special import chdtri

from c45core.engine.database import Database
from c45core.tree.cases import Cases, Column
from c45core.tree.growing.bins import bin_edges
from c45core.tree.growing.encoding import Encoding, encode
from c45core.tree.growing.grow import Criteria, grow, settle_cuts
from c45core.tree.growing.nodes import Draft
from c45core.tree.growing.scratch import Scratch
from c45core.tree.model import Attribute, Cut, Node, Partition, Presence, Split, Tree
from c45core.uplift.cases import BUCKETS, ESTIMATING, ArmSums, NodeSums, RandomisedCases

MAX_BINS = 32
MAX_DEPTH = 5
# A side of a cut needs as many controls, and as many cases of an offer for that offer to count.
LEAST_ARM = 25.0
# How often a node below the root may split by chance. Shrinking takes most of the harm out of such a split.
CHANCE_OF_SPLIT = 0.1


@dataclass(frozen=True)
class Grown:
    shape: Tree
    charges: tuple[float, ...] = (0.0,)  # by node: the log of how many cuts its attribute offered


def one_leaf(attributes: tuple[Attribute, ...]) -> Tree:
    return Tree("ranking", attributes, (0, 1), (Node((), ()),))


def choose_splits(db: Database, cases: RandomisedCases, bucket_sets: Sequence[Sequence[int]]) -> list[Grown]:
    """Grow a tree from the choosing part of each set of buckets, all in the same queries."""
    if not cases.columns:
        return [Grown(one_leaf(())) for _ in bucket_sets]
    arms, view = range(len(cases.offers) + 1), f"{cases.table}_classed"
    sums = NodeSums(db, cases, one_leaf(()), BUCKETS)
    # The bucket is encoded as one more attribute, on which no node may split.
    columns = (*cases.columns, Column("bucket", "bucket", False, tuple(BUCKETS)))
    classed = Cases(view, columns, tuple(range(2 * len(arms))), "class", "evidence")
    limits = {
        "least_arm": LEAST_ARM,
        "least_merit": float(chdtri(len(cases.offers), CHANCE_OF_SPLIT / len(cases.columns))),
    }
    criteria = Criteria(
        "ranking",
        2 * LEAST_ARM,
        list(range(len(cases.columns))),
        chooser="uplift/choose_splits",
        chooser_context=limits,
        max_depth=MAX_DEPTH,
    )
    with db.temporary(view):
        db.view(view, "uplift/cases.classed", dealt=cases.table, scales=[_scale(sums.of(0, a)) for a in arms])
        with Scratch(db, classed) as scratch, db.tuned_for_training(scratch.count_rows):
            numeric = [index for index, column in enumerate(columns) if column.is_numeric]
            encoding = encode(scratch, bin_edges(scratch, numeric, MAX_BINS))
            seated = _seat(scratch, encoding, bucket_sets)
            if db.row("engine/tables.count", table=seated)["count_rows"] < 4 * LEAST_ARM:
                return [Grown(one_leaf(encoding.attributes[:-1])) for _ in bucket_sets]
            roots = grow(scratch, encoding, seated, len(bucket_sets), criteria, None)
            settle_cuts(scratch, encoding, roots)
    return [_grown(root, encoding.attributes[:-1]) for root in roots]


def _scale(arm: ArmSums) -> float:
    """Make an arm's weights count as independent cases, though they are unequal and units repeat."""
    if not arm.cases:
        return 0.0
    size = min(arm.size, arm.rate * (1 - arm.rate) / arm.variance or arm.size)
    return size / arm.weight


def _seat(scratch: Scratch, encoding: Encoding, bucket_sets: Sequence[Sequence[int]]) -> str:
    field = encoding.fields[-1]
    bucket = f"((word_{field.word} >> {field.shift}) & {field.mask}) - 1"
    seats = [
        (root, f"{bucket} in {tuple(one for one in buckets if one not in ESTIMATING)}")
        for root, buckets in enumerate(bucket_sets)
    ]
    return scratch.keep(
        "level", "tree/growing/cases.seated", encoded=encoding.table, words=encoding.words, seats=seats
    )


def _grown(root: Draft, attributes: tuple[Attribute, ...]) -> Grown:
    drafts = root.preorder()
    numbers = {draft: number for number, draft in enumerate(drafts)}
    nodes = tuple(
        Node((), (), draft.share, _split(draft, attributes), tuple(map(numbers.__getitem__, draft.children)))
        for draft in drafts
    )
    return Grown(replace(one_leaf(attributes), nodes=nodes), tuple(draft.charge for draft in drafts))


def _split(draft: Draft, attributes: tuple[Attribute, ...]) -> Split | None:
    if (test := draft.test) is None:
        return None
    if test.threshold is not None:
        return Cut(test.attribute, test.threshold)
    if test.is_presence:
        return Presence(test.attribute)
    # Values that did not reach the node go where the missing ones go.
    groups = [{code - 1 for code in group} for group in test.groups]
    absent = set(range(len(attributes[test.attribute].values or ()))).difference(*groups)
    return Partition(
        test.attribute,
        tuple(
            tuple(sorted(group | absent if child.share else group))
            for group, child in zip(groups, draft.children, strict=True)
        ),
    )

"""Train an uplift tree: choose splits, test their significance, and estimate each offer's effect."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from scipy.special import log_ndtr

from c45core.engine.database import Database
from c45core.tree.model import Node, Tree
from c45core.uplift.cases import BUCKETS, ArmSums, NodeSums, RandomisedCases, prepared_cases
from c45core.uplift.model import Effect, EffectTree
from c45core.uplift.splits import MIN_ARM_CASES, GrownTree, choose_splits, one_leaf

# The significance level of the root's split, with Bonferroni's correction, when no effect varies between
# subscribers. Each level below gets half as much as the level above it.
TREE_ALPHA = 0.03
# A split whose sides differ by two standard errors keeps half of that difference.
SHRINKAGE_Z_SQUARED = 2.0**2


def train_uplift(db: Database, cases: RandomisedCases) -> EffectTree:
    with prepared_cases(db, cases) as prepared:
        return train_on_buckets(db, prepared, [BUCKETS])[0]


def train_on_buckets(
    db: Database, prepared: RandomisedCases, bucket_sets: Sequence[Sequence[int]]
) -> list[EffectTree]:
    """Return a tree for each set of buckets of the prepared cases."""
    row = db.row("uplift/cases.with_missing", cases=prepared.table, count_attributes=len(prepared.columns))
    lacked = tuple(index for index, has_missing in enumerate(row["has_missing"]) if has_missing)
    trees = []
    for grown, buckets in zip(choose_splits(db, prepared, bucket_sets), bucket_sets, strict=True):
        tree = _estimate_effects(grown, NodeSums(db, prepared, grown.shape, buckets), prepared.offers)
        trees.append(replace(tree, lacked=lacked))
    return trees


def _estimate_effects(grown: GrownTree, sums: NodeSums, offers: tuple[str, ...]) -> EffectTree:
    arms = range(len(offers) + 1)
    shape = grown.shape if _has_significant_split(grown, sums, arms) else one_leaf(grown.shape.attributes)
    shrunk = {arm: _shrunk_effects(shape, sums, arm) for arm in arms[1:]}
    effects = tuple(
        tuple(_effect(sums, node, arm, shrunk[arm][node]) for arm in arms[1:])
        for node in range(len(shape.nodes))
    )
    nodes = tuple(_with_counts(node, sums, index, arms) for index, node in enumerate(shape.nodes))
    return EffectTree(replace(shape, nodes=nodes), offers, effects)


def _has_significant_split(grown: GrownTree, sums: NodeSums, arms: range) -> bool:
    """Return whether, on all cases, any split significantly changes the gap between two arms."""
    shape, pairs = grown.shape, list(combinations(arms, 2))
    for node, penalty, depth in zip(shape.nodes, grown.penalties, shape.depths, strict=True):
        if node.children:
            z = math.sqrt(max(_squared_z(sums, node, *pair) for pair in pairs))
            comparisons = len(shape.attributes) * len(pairs) * 4**depth
            if log_ndtr(-z) + math.log(2 * comparisons) + penalty < math.log(TREE_ALPHA):
                return True
    return False


def _squared_z(sums: NodeSums, node: Node, arm: int, other: int) -> float:
    """Return the squared z of the difference between a node's two children in the gap between two arms."""
    gaps, variance = [], 0.0
    for child in node.children:
        pair = sums.of(child, arm, other), sums.of(child, other, arm)
        if min(group.cases for group in pair) < MIN_ARM_CASES:
            return 0.0
        gaps.append(pair[0].rate - pair[1].rate)
        # A small arm that happens to have few leavers would understate its own variance.
        pooled = sum(group.rate * group.size for group in pair) / sum(group.size for group in pair)
        variance += sum(max(group.variance, pooled * (1 - pooled) / group.size) for group in pair)
    return (gaps[0] - gaps[1]) ** 2 / variance


def _churn_reduction(control: ArmSums, treated: ArmSums) -> tuple[float, float] | None:
    """Return the controls' churn rate minus the arm's, and the variance of that difference."""
    if not (control.cases and treated.cases):
        return None
    return control.rate - treated.rate, control.variance + treated.variance


def _shrunk_effects(shape: Tree, sums: NodeSums, arm: int) -> list[float]:
    """Return an offer's effect by node. The root is shrunk toward zero, and each node toward its parent."""
    nodes = range(len(shape.nodes))
    effects = [_churn_reduction(sums.of(node, 0, arm), sums.of(node, arm)) for node in nodes]
    overall, variance = effects[0] or (0.0, 0.0)
    shrunk = [overall - variance / overall if overall**2 > variance else 0.0]
    for node in nodes[1:]:
        parent, _ = shape.parents[node]
        own, above = effects[node], effects[parent]
        squared_z = _squared_z(sums, shape.nodes[parent], 0, arm)
        step = own[0] - above[0] if own and above else 0.0
        effect = shrunk[parent] + step * squared_z / (squared_z + SHRINKAGE_Z_SQUARED)
        shrunk.append(max(-1.0, min(effect, 1.0)))
    return shrunk


def _effect(sums: NodeSums, node: int, arm: int, shrunk: float) -> Effect:
    is_below_root = node > 0  # The root chose no split, so all cases may estimate its effect.
    control = sums.of(node, 0, arm, only_estimation=is_below_root)
    treated = sums.of(node, arm, only_estimation=is_below_root)
    measured = _churn_reduction(control, treated)
    fall, error = (measured[0], math.sqrt(measured[1])) if measured else (None, None)
    return Effect(fall, error, shrunk, treated.cases, treated.leavers, control.cases, control.leavers)


def _with_counts(node: Node, sums: NodeSums, index: int, arms: range) -> Node:
    cases = sum(sums.of(index, arm).cases for arm in arms)
    leavers = sum(sums.of(index, arm).leavers for arm in arms)
    counts = (float(cases - leavers), float(leavers))
    return replace(node, counts=counts, probabilities=tuple(count / max(cases, 1) for count in counts))

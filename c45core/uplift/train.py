"""Train an uplift tree: choose splits, test their significance, and estimate each offer's effect."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from scipy.special import log_ndtr

from c45core.engine.database import Database
from c45core.tree.model import Node, Tree
from c45core.uplift.cases import BUCKETS, NodeSums, RandomisedCases, dealt
from c45core.uplift.model import Effect, EffectTree
from c45core.uplift.splits import LEAST_ARM, Grown, choose_splits, one_leaf

# Bonferroni's bound on the chance that the root's split passes, where every offer does the same for all.
# Each level below gets half as much as the one above it.
CHANCE_OF_TREE = 0.03
# A split whose sides differ by two standard errors keeps half of that difference.
HALF_TRUSTED = 2.0**2


def train_uplift(db: Database, cases: RandomisedCases) -> EffectTree:
    with dealt(db, cases) as ready:
        return train_on_buckets(db, ready, [BUCKETS])[0]


def train_on_buckets(
    db: Database, ready: RandomisedCases, bucket_sets: Sequence[Sequence[int]]
) -> list[EffectTree]:
    """Return a tree for each set of buckets of cases that are `dealt`."""
    row = db.row("uplift/cases.with_missing", dealt=ready.table, count_attributes=len(ready.columns))
    lacked = tuple(index for index, is_lacked in enumerate(row["lacked"]) if is_lacked)
    return [
        replace(estimate(grown, NodeSums(db, ready, grown.shape, buckets), ready.offers), lacked=lacked)
        for grown, buckets in zip(choose_splits(db, ready, bucket_sets), bucket_sets, strict=True)
    ]


def estimate(grown: Grown, sums: NodeSums, offers: tuple[str, ...]) -> EffectTree:
    arms = range(len(offers) + 1)
    shape = grown.shape if _stands(grown, sums, arms) else one_leaf(grown.shape.attributes)
    shrunk = {arm: _shrunk_falls(shape, sums, arm) for arm in arms[1:]}
    effects = tuple(
        tuple(_effect(sums, node, arm, shrunk[arm][node]) for arm in arms[1:])
        for node in range(len(shape.nodes))
    )
    nodes = tuple(_counted(node, sums, index, arms) for index, node in enumerate(shape.nodes))
    return EffectTree(replace(shape, nodes=nodes), offers, effects)


def _stands(grown: Grown, sums: NodeSums, arms: range) -> bool:
    """Whether, on all cases, some split changes the gap between two arms beyond chance."""
    shape, pairs = grown.shape, list(combinations(arms, 2))
    for node, charge, depth in zip(shape.nodes, grown.charges, shape.depths, strict=True):
        if node.children:
            z = math.sqrt(max(_squared_z(sums, node, *pair) for pair in pairs))
            tried = len(shape.attributes) * len(pairs) * 4**depth
            if log_ndtr(-z) + math.log(2 * tried) + charge < math.log(CHANCE_OF_TREE):
                return True
    return False


def _squared_z(sums: NodeSums, node: Node, arm: int, other: int) -> float:
    """How far the gap between two arms differs between a node's two children."""
    gaps, variance = [], 0.0
    for child in node.children:
        pair = sums.of(child, arm, other), sums.of(child, other, arm)
        if min(one.cases for one in pair) < LEAST_ARM:
            return 0.0
        gaps.append(pair[0].rate - pair[1].rate)
        # A small arm that happens to have few leavers would understate its own variance.
        pooled = sum(one.rate * one.size for one in pair) / sum(one.size for one in pair)
        variance += sum(max(one.variance, pooled * (1 - pooled) / one.size) for one in pair)
    return (gaps[0] - gaps[1]) ** 2 / variance


def _fall(
    sums: NodeSums, node: int, arm: int, *, only_estimating: bool = False
) -> tuple[float, float] | None:
    """With its variance."""
    control = sums.of(node, 0, arm, only_estimating=only_estimating)
    treated = sums.of(node, arm, only_estimating=only_estimating)
    if not (control.cases and treated.cases):
        return None
    return control.rate - treated.rate, control.variance + treated.variance


def _shrunk_falls(shape: Tree, sums: NodeSums, arm: int) -> list[float]:
    """The root is drawn toward no effect, and each node toward its parent."""
    falls = [_fall(sums, node, arm) for node in range(len(shape.nodes))]
    overall, variance = falls[0] or (0.0, 0.0)
    shrunk = [overall - variance / overall if overall**2 > variance else 0.0]
    for node in range(1, len(shape.nodes)):
        parent, _ = shape.parents[node]
        own, above = falls[node], falls[parent]
        evidence = _squared_z(sums, shape.nodes[parent], 0, arm)
        step = own[0] - above[0] if own and above else 0.0
        shrunk.append(max(-1.0, min(shrunk[parent] + step * evidence / (evidence + HALF_TRUSTED), 1.0)))
    return shrunk


def _effect(sums: NodeSums, node: int, arm: int, shrunk: float) -> Effect:
    part = {"only_estimating": node > 0}
    control, treated = sums.of(node, 0, arm, **part), sums.of(node, arm, 0, **part)
    measured = _fall(sums, node, arm, **part)
    fall, error = (measured[0], math.sqrt(measured[1])) if measured else (None, None)
    return Effect(fall, error, shrunk, treated.cases, treated.leavers, control.cases, control.leavers)


def _counted(node: Node, sums: NodeSums, index: int, arms: range) -> Node:
    cases = sum(sums.of(index, arm).cases for arm in arms)
    leavers = sum(sums.of(index, arm).leavers for arm in arms)
    counts = (float(cases - leavers), float(leavers))
    return replace(node, counts=counts, probabilities=tuple(count / max(cases, 1) for count in counts))

"""The pruning passes that need nothing but a grown tree's counts."""

import math
from functools import cache
from statistics import NormalDist

import numpy as np

from c45core.tree.growing.nodes import Counts, GrowingNode, errors
from c45core.tree.model import EPSILON, majority

# C4.5 prefers the simpler tree unless it is worse by more than this many estimated errors.
SIMPLICITY_MARGIN = 0.1


def collapse(root: GrowingNode) -> None:
    """Make a leaf of every subtree that makes as many training errors as its root alone."""
    leaf_errors: dict[GrowingNode, float] = {}
    for node in reversed(root.preorder()):
        as_leaf = errors(node.counts)
        leaf_errors[node] = sum(leaf_errors[child] for child in node.children) if node.children else as_leaf
        if leaf_errors[node] >= as_leaf - 1e-3:
            node.make_leaf()


def prune_by_error(root: GrowingNode, confidence: float) -> None:
    """C4.5's error-based pruning, without subtree raising."""
    estimates: dict[GrowingNode, float] = {}
    for node in reversed(root.preorder()):
        as_leaf = estimated_errors(node.counts, confidence)
        as_tree = sum(estimates[child] for child in node.children)
        if no_worse(as_leaf, as_tree):
            node.make_leaf()
        estimates[node] = as_tree if node.children else as_leaf


def prune_by_holdout(root: GrowingNode) -> None:
    """Make a leaf of every subtree that makes at least as many validation errors as its root alone."""
    nodes = root.preorder()
    predicted = {root: majority(root.counts.tolist())}
    for node in nodes:
        for child in node.children:
            predicted[child] = predicted[node] if child.weight < EPSILON else majority(child.counts.tolist())
    saved: dict[GrowingNode, float] = {}
    for node in reversed(nodes):
        saved[node] = 0.0
        for child in node.children:
            assert child.validation is not None
            saved[node] += (
                saved[child] + child.validation[predicted[child]] - child.validation[predicted[node]]
            )
        if saved[node] < EPSILON:
            node.make_leaf()
            saved[node] = 0.0


def no_worse(simpler: float, other: float) -> bool:
    return simpler - (other + SIMPLICITY_MARGIN) < EPSILON


def estimated_errors(counts: Counts, confidence: float) -> float:
    """Return the upper confidence limit of the errors that a leaf with these class weights makes."""
    weight = float(counts.sum())
    if weight < EPSILON:
        return 0.0
    observed = errors(counts)
    return observed + _added_errors(weight, observed, *_confidence_terms(confidence))


@cache
def _confidence_terms(confidence: float) -> tuple[float, float]:
    # J48 holds the confidence as a 32-bit float.
    rounded = float(np.float32(confidence))
    return rounded, NormalDist().inv_cdf(1 - rounded)


def _added_errors(weight: float, observed: float, confidence: float, z: float) -> float:
    if confidence > 0.5:
        return 0.0
    if observed < 1:
        without_errors = weight * (1 - confidence ** (1 / weight))
        return without_errors + observed * (_added_errors(weight, 1, confidence, z) - without_errors)
    if observed + 0.5 >= weight:
        return max(weight - observed, 0.0)
    rate = (observed + 0.5) / weight
    spread = z * math.sqrt(rate * (1 - rate) / weight + z**2 / (4 * weight**2))
    return weight * (rate + z**2 / (2 * weight) + spread) / (1 + z**2 / weight) - observed

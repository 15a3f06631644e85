"""How much each attribute tells the tree."""

import math
from collections.abc import Sequence

from c45core.tree.model import Tree


def importances(tree: Tree) -> list[float]:
    """Return each attribute's share of the entropy that the tree's splits remove from the training cases."""
    removed = [0.0] * len(tree.attributes)
    for node in tree.nodes:
        if node.split is not None:
            left = sum(_information(tree.nodes[child].counts) for child in node.children)
            removed[node.split.attribute] += max(_information(node.counts) - left, 0.0)
    total = sum(removed)
    return [bits / total if total else 0.0 for bits in removed]


def _information(counts: Sequence[float]) -> float:
    weight = sum(counts)
    return sum(count * math.log2(weight / count) for count in counts if count > 0)

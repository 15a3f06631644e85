"""How far each attribute moves a tree model's prediction from that of the month's average subscriber.

Each step down a tree changes the expected prediction, and the change is credited to the attribute that
the step tested (Saabas's method). That costs one prediction, where Shapley values cost dozens.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from c45core.models.blend import log_odds
from c45core.models.leaf_tables import LeafTables
from c45core.tree.model import Tree


@dataclass(frozen=True)
class Paths:
    """The paths from root to leaf in a model's trees. Row `offsets[tree] + leaf` of `credits` is one path."""

    base: float  # the prediction before any test
    credits: np.ndarray  # leaves x attributes
    offsets: np.ndarray

    def contributions(self, leaves: np.ndarray) -> np.ndarray:
        """Return rows x attributes from rows x trees. With `base`, a row sums to the model's raw score."""
        rows, trees = leaves.shape
        reached = (np.ones(leaves.size), (leaves + self.offsets).ravel(), np.arange(rows + 1) * trees)
        return csr_array(reached, shape=(rows, len(self.credits))) @ self.credits

    def contributions_in_log_odds(self, leaves: np.ndarray) -> np.ndarray:
        """For a model that predicts probabilities: scale each row so that it sums to its move in log-odds."""
        credits = self.contributions(leaves)
        move = credits.sum(axis=1)
        move[np.abs(move) < 1e-9] = 1e-9
        return credits * ((log_odds(self.base + move) - log_odds(self.base)) / move)[:, None]


def tree_paths(tree: Tree, attributes: Sequence[str]) -> Paths:
    """Return a C4.5 tree's paths by rule id. One ends at a leaf, or at the first test of a missing value."""
    count = len(tree.nodes)
    credits = np.zeros((tree.missing_rule_id(count - 1) + 1, len(attributes)))
    for index, node in enumerate(tree.nodes):
        if node.split is None:
            continue
        credits[tree.missing_rule_id(index)] = credits[index]
        position = attributes.index(tree.attributes[node.split.attribute].name)
        for child in node.children:
            credits[child] = credits[index]
            credits[child, position] += tree.nodes[child].probabilities[1] - node.probabilities[1]
    return Paths(tree.nodes[0].probabilities[1], credits, np.zeros(1, dtype=np.int64))


def booster_paths(tables: LeafTables, background: np.ndarray) -> Paths:
    """Return a LightGBM model's paths. A node's expected prediction is the mean over the background rows."""
    model, leaves = tables.model, tables.leaves(background)
    base, blocks = 0.0, []
    for position, entry in enumerate(model["tree_info"]):
        # A leaf that no background row reaches still needs some weight.
        visits = np.bincount(leaves[:, position], minlength=entry["num_leaves"]) + 0.01
        blocks.append(np.zeros((entry["num_leaves"], background.shape[1])))
        base += _credit_steps(entry["tree_structure"], visits, blocks[-1])[0]
    scale = 1 / len(blocks) if model["average_output"] else 1
    offsets = np.cumsum([0, *map(len, blocks[:-1])])
    return Paths(base * scale, np.vstack(blocks) * scale, offsets)


def _credit_steps(
    node: dict[str, Any], visits: np.ndarray, credits: np.ndarray
) -> tuple[float, float, list[int]]:
    """Credit the steps below `node` to its leaves. Return its mean prediction, its visits and its leaves."""
    if "leaf_value" in node:
        leaf = node.get("leaf_index", 0)
        return node["leaf_value"], visits[leaf], [leaf]
    sides = [_credit_steps(node[side], visits, credits) for side in ("left_child", "right_child")]
    total = sum(weight for _, weight, _ in sides)
    mean = sum(prediction * weight for prediction, weight, _ in sides) / total
    for prediction, _, leaves in sides:
        credits[leaves, node["split_feature"]] += prediction - mean
    return mean, total, sides[0][2] + sides[1][2]

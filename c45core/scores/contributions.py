"""How far each attribute moves a subscriber's log-odds from those of the month's average subscriber.

Each step down a tree changes the expected answer, and the change is credited to the attribute that
the step tested (Saabas's method). That costs one prediction, where Shapley values cost dozens.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from c45core.models.blend import log_odds
from c45core.models.ensemble import Ensemble
from c45core.models.features import encode
from c45core.models.leaf_tables import LeafTables
from c45core.tree.model import Tree
from c45core.tree.using.conditions import missing_rule_id, tested_attributes
from c45core.tree.using.predict import encode_frame, rule_ids


@dataclass(frozen=True)
class Paths:
    """The leaves of a model's trees. Row `offsets[tree] + leaf` of `credits` is that leaf's path."""

    base: float  # the answer before any test
    credits: np.ndarray  # leaves x attributes
    offsets: np.ndarray

    def follow(self, leaves: np.ndarray) -> np.ndarray:
        """Return rows x attributes from rows x trees. With `base`, a row sums to the model's answer."""
        rows, trees = leaves.shape
        reached = (np.ones(leaves.size), (leaves + self.offsets).ravel(), np.arange(rows + 1) * trees)
        return csr_array(reached, shape=(rows, len(self.credits))) @ self.credits


class Contributions:
    """Explains the blend, or the tree if it stands alone. `background` is a sample of the month."""

    def __init__(self, tree: Tree, companions: Ensemble | None, background: pa.Table) -> None:
        self.attributes = explained_attributes(tree, companions)
        self._tree = tree
        self._companions = companions
        self._paths = {"c45": _tree_paths(tree, self.attributes)}
        if companions:
            matrix = encode(companions.features, background)
            for model, tables in companions.tables.items():
                if companions.blend.weights[model] > 0:
                    self._paths[model] = _booster_paths(tables, matrix)

    def of(self, rows: pa.Table) -> np.ndarray:
        """Return rows x attributes, in log-odds. `rows` holds the attributes under the user's names."""
        total = self._member("c45", self._tree_leaves(rows))
        if self._companions is None:
            return total
        blend = self._companions.blend
        total *= blend.weights["c45"]
        matrix = encode(self._companions.features, rows)
        for model, tables in self._companions.tables.items():
            if blend.weights[model] > 0:
                total += blend.weights[model] * self._member(model, tables.leaves(matrix))
        return blend.slope * total

    def _member(self, model: str, leaves: np.ndarray) -> np.ndarray:
        paths = self._paths[model]
        credits = paths.follow(leaves)
        if model == "gbm":
            return credits
        # The others answer in probabilities: stretch each row to the same move in log-odds.
        move = credits.sum(axis=1)
        move[np.abs(move) < 1e-9] = 1e-9
        return credits * ((log_odds(paths.base + move) - log_odds(paths.base)) / move)[:, None]

    def _tree_leaves(self, rows: pa.Table) -> np.ndarray:
        tested = tested_attributes(self._tree)
        attributes = [self._tree.attributes[index] for index in tested]
        frame = rows.select([attribute.name for attribute in attributes]).to_pandas()
        encoded = dict(zip(tested, encode_frame(attributes, frame), strict=True))
        unused = np.zeros(rows.num_rows)
        columns = [encoded.get(index, unused) for index in range(len(self._tree.attributes))]
        return rule_ids(self._tree, columns or [unused])[:, None]


def explained_attributes(tree: Tree, companions: Ensemble | None) -> tuple[str, ...]:
    if companions:
        return companions.attributes
    return tuple(tree.attributes[index].name for index in tested_attributes(tree))


def _tree_paths(tree: Tree, attributes: tuple[str, ...]) -> Paths:
    """A path ends at a leaf, or at the first test that the subscriber's value cannot answer."""
    count = len(tree.nodes)
    credits = np.zeros((missing_rule_id(tree, count - 1) + 1, len(attributes)))
    for index, node in enumerate(tree.nodes):
        if node.split is None:
            continue
        credits[missing_rule_id(tree, index)] = credits[index]
        position = attributes.index(tree.attributes[node.split.attribute].name)
        for child in node.children:
            credits[child] = credits[index]
            credits[child, position] += tree.nodes[child].probabilities[1] - node.probabilities[1]
    return Paths(tree.nodes[0].probabilities[1], credits, np.zeros(1, dtype=np.int64))


def _booster_paths(tables: LeafTables, background: np.ndarray) -> Paths:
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
    """Credit the steps below `node` to its leaves. Return its mean answer, its visits and its leaves."""
    if "leaf_value" in node:
        leaf = node.get("leaf_index", 0)
        return node["leaf_value"], visits[leaf], [leaf]
    sides = [_credit_steps(node[side], visits, credits) for side in ("left_child", "right_child")]
    total = sum(weight for _, weight, _ in sides)
    mean = sum(answer * weight for answer, weight, _ in sides) / total
    for answer, _, leaves in sides:
        credits[leaves, node["split_feature"]] += answer - mean
    return mean, total, sides[0][2] + sides[1][2]

"""A LightGBM model's predictions by table lookups, several times faster than walking each of its trees.

This is QuickScorer's idea. A tree's leaves are the bits of an integer, from left to right. A test that sends
a row to the right clears the bits of its left side, and the lowest bit that remains is the row's leaf. For
each attribute, a table says which bits each of its values clears in each tree.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import lightgbm as lgb

MAX_LEAVES = 64
# With one code for a missing value and one for any other, these fit LightGBM's 255 bins.
MAX_CATEGORIES = 250
# Small enough that a block's bits stay in the processor's cache.
BLOCK_ROWS = 2048

Node = dict[str, Any]


@dataclass(frozen=True)
class _Table:
    """`bits` has a row for each category code, or for each range of a number and then for a missing one."""

    feature: int
    edges: np.ndarray | None
    bits: np.ndarray

    def bits_of(self, values: np.ndarray) -> np.ndarray:
        rows = values.astype(np.intp) if self.edges is None else np.searchsorted(self.edges, values)
        return self.bits.take(rows, axis=0)


class LeafTables:
    """The lookup tables of one model. If a tree has more than 64 leaves, LightGBM predicts instead."""

    def __init__(self, booster: "lgb.Booster") -> None:
        self._booster = booster
        self.model = booster.dump_model()
        trees = self.model["tree_info"]
        self._width = max(tree["num_leaves"] for tree in trees)
        if self._width > MAX_LEAVES:
            return
        self._type = np.min_scalar_type(2**self._width - 1)
        self._numbers = np.zeros((len(trees), self._width), dtype=np.int32)
        self._values = np.zeros((len(trees), self._width))
        tests: dict[int, list[tuple[int, Node, int]]] = defaultdict(list)
        for position, tree in enumerate(trees):
            self._collect(position, tree["tree_structure"], 0, tests)
        self._tables = [self._table(feature, tests[feature], len(trees)) for feature in tests]
        self._starts = np.arange(len(trees)) * self._width

    def raw_scores(self, matrix: np.ndarray) -> np.ndarray:
        """Return the sum of the trees' values, or for a forest their mean."""
        if self._width > MAX_LEAVES:
            sums = np.asarray(self._booster.predict(matrix, raw_score=True, num_threads=1))
        else:
            sums = self._in_blocks(matrix, lambda cells: self._values.take(cells).sum(axis=1))
        return sums / len(self.model["tree_info"]) if self.model["average_output"] else sums

    def raw_scores_of_variants(
        self, matrix: np.ndarray, variants: Sequence[Sequence[np.ndarray]]
    ) -> np.ndarray:
        """Return rows x variants. A variant has the last columns; the others are looked up only once."""
        shared, scores = matrix.shape[1], np.empty((len(matrix), len(variants)))
        fixed = [table for table in self._tables if table.feature < shared]
        varying = [table for table in self._tables if table.feature >= shared]
        for start in range(0, len(matrix), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            common = self._bits(matrix[block], fixed)
            for position, columns in enumerate(variants):
                bits = common.copy()
                for table in varying:
                    bits &= table.bits_of(columns[table.feature - shared][block])
                scores[block, position] = self._values.take(self._cells(bits)).sum(axis=1)
        return scores

    def leaves(self, matrix: np.ndarray) -> np.ndarray:
        """Return rows x trees: the leaf that each row reaches, as LightGBM numbers it."""
        if self._width > MAX_LEAVES:
            leaves = self._booster.predict(matrix, pred_leaf=True, num_threads=1)
            return np.reshape(leaves, (len(matrix), self._booster.num_trees()))
        return self._in_blocks(matrix, self._numbers.take)

    def _in_blocks(self, matrix: np.ndarray, finish: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        blocks = (matrix[start : start + BLOCK_ROWS] for start in range(0, max(len(matrix), 1), BLOCK_ROWS))
        return np.concatenate([finish(self._cells(self._bits(block, self._tables))) for block in blocks])

    def _bits(self, block: np.ndarray, tables: Sequence[_Table]) -> np.ndarray:
        bits = np.full((len(block), len(self._starts)), np.iinfo(self._type).max, dtype=self._type)
        for table in tables:
            bits &= table.bits_of(block[:, table.feature])
        return bits

    def _cells(self, bits: np.ndarray) -> np.ndarray:
        """Return the position of each row's leaf in the tables of leaf values and numbers."""
        return np.asarray(self._starts + np.bitwise_count(~bits & (bits - 1)))

    def _collect(
        self, tree: int, node: Node, first: int, tests: dict[int, list[tuple[int, Node, int]]]
    ) -> int:
        """Number the leaves below `node` from `first`, and return the next number."""
        if "leaf_value" in node:
            self._numbers[tree, first] = node.get("leaf_index", 0)
            self._values[tree, first] = node["leaf_value"]
            return first + 1
        middle = self._collect(tree, node["left_child"], first, tests)
        tests[node["split_feature"]].append((tree, node, 2**middle - 2**first))
        return self._collect(tree, node["right_child"], middle, tests)

    def _table(self, feature: int, tests: list[tuple[int, Node, int]], trees: int) -> _Table:
        is_number = tests[0][1]["decision_type"] == "<="
        edges = np.unique([np.inf, *(node["threshold"] for _, node, _ in tests)]) if is_number else None
        values = np.arange(MAX_CATEGORIES + 2) if edges is None else edges
        cleared = np.zeros((len(values) + 1 if is_number else len(values), trees), dtype=self._type)
        for tree, node, left_side in tests:
            if is_number:
                # A number that was never missing in training counts as zero.
                if_missing = node["default_left"] if node["missing_type"] == "NaN" else node["threshold"] >= 0
                goes_left = np.append(values <= node["threshold"], if_missing)
            else:
                goes_left = np.isin(values, [*map(int, str(node["threshold"]).split("||"))])
            cleared[~goes_left, tree] |= self._type.type(left_side)
        return _Table(feature, edges, ~cleared)

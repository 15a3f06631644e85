"""Finding the conditions that a node's rule can do without, because its other conditions imply them."""

from dataclasses import replace
from functools import cache

import numpy as np

from c45core.tree.model import Condition, Tree
from c45core.tree.using.predict import MISSING, Columns, predict_columns

# A shortened rule may cover this share more cases, and more expected leavers, than its leaf does.
MAX_WIDENING = 0.03
# In a smaller leaf, a condition may exclude nobody just by chance.
MIN_LEAF_ROWS = 20


def mark_implied(tree: Tree, columns: Columns, row_count: int) -> Tree:
    """Return the tree with `implied` set on its nodes, as judged on a sample of its training cases."""
    risks = predict_columns(tree, columns, row_count)[:, 1]
    nodes = list(tree.nodes)
    meeting = cache(lambda condition: _meets(condition, columns[condition.attribute]))
    for index, path in enumerate(tree.paths()):
        if len(path) > 1:
            meets = np.array([*map(meeting, path)])
            implied = tuple(path[position].attribute for position in _implied(meets, risks))
            nodes[index] = replace(nodes[index], implied=implied)
    return replace(tree, nodes=tuple(nodes))


def _implied(meets: np.ndarray, risks: np.ndarray) -> list[int]:
    """Drop conditions, from the root down, while the rest selects nearly the same cases."""
    failures = (~meets).sum(axis=0, dtype=np.int16)
    rows, leavers = np.count_nonzero(failures == 0), risks[failures == 0].sum()
    widest_rows, widest_leavers = (1 + MAX_WIDENING) * rows, (1 + MAX_WIDENING) * leavers
    dropped: list[int] = []
    if rows < MIN_LEAF_ROWS:
        return dropped
    for position, passes in enumerate(meets):
        if len(dropped) == len(meets) - 1:
            break
        remaining = failures - ~passes
        covered = remaining == 0
        if np.count_nonzero(covered) <= widest_rows and risks[covered].sum() <= widest_leavers:
            failures = remaining
            dropped.append(position)
    return dropped


def _meets(condition: Condition, values: np.ndarray) -> np.ndarray:
    is_missing = np.isnan(values) if values.dtype.kind == "f" else values == MISSING
    if condition.only_missing:
        return np.asarray(is_missing)
    meets = np.isin(values, condition.among) if condition.among else ~is_missing
    if condition.above is not None:
        meets &= values > condition.above
    if condition.up_to is not None:
        meets &= values <= condition.up_to
    return np.asarray(meets)

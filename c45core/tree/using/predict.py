"""Score with a tree in numpy, one node at a time."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from c45core.errors import InputError
from c45core.tree.model import EPSILON, Attribute, Cut, Partition, Presence, Split, Tree

if TYPE_CHECKING:
    import pandas as pd

# A nominal column's code is a position in `Attribute.values`, or one of these. `branches` returns them too.
MISSING = -1
UNSEEN = -2

# Encoded columns, by the attribute's position in the model.
Columns = Mapping[int, np.ndarray]


def predict_frame(tree: Tree, frame: "pd.DataFrame") -> np.ndarray:
    """Return rows x classes. The frame needs only the columns that the tree tests."""
    return predict_columns(tree, encode_frame(tree.tested_attributes, frame), len(frame))


def predict_columns(tree: Tree, columns: Columns, row_count: int) -> np.ndarray:
    probabilities = np.zeros((row_count, len(tree.classes)))
    pending = [(0, np.arange(row_count), np.ones(row_count))]
    while pending:
        index, rows, weights = pending.pop()
        node = tree.nodes[index]
        if node.split is None:
            probabilities[rows] += np.outer(weights, node.probabilities)
            continue
        taken = branches(tree, node.split, columns[node.split.attribute][rows])
        is_missing, is_unseen = taken == MISSING, taken == UNSEEN
        if is_unseen.any():
            probabilities[rows[is_unseen]] += np.outer(weights[is_unseen], node.probabilities)
        has_missing = is_missing.any()
        for branch, child in enumerate(node.children):
            share = tree.nodes[child].share
            is_shared = has_missing and share > 0
            chosen = np.flatnonzero((taken == branch) | is_missing if is_shared else taken == branch)
            if len(chosen):
                shares = np.where(is_missing[chosen], share, 1.0) if is_shared else 1.0
                pending.append((child, rows[chosen], weights[chosen] * shares))
    return probabilities


def majorities(probabilities: np.ndarray) -> np.ndarray:
    """Return each row's class. A later class must lead by more than EPSILON, as in C4.5."""
    winners = np.zeros(len(probabilities), dtype=np.intp)
    best = np.zeros(len(probabilities))
    for index, column in enumerate(probabilities.T):
        leads = column - best > EPSILON
        winners[leads] = index
        best[leads] = column[leads]
    return winners


def rule_ids(tree: Tree, columns: Columns, row_count: int) -> np.ndarray:
    """Return for each row the rule that it meets for certain, as the scoring query does."""
    ids = np.zeros(row_count, dtype=np.int32)
    pending = [(0, np.arange(row_count))]
    while pending:
        index, rows = pending.pop()
        node = tree.nodes[index]
        ids[rows] = index
        if node.split is None or not len(rows):
            continue
        taken = branches(tree, node.split, columns[node.split.attribute][rows])
        ids[rows[taken == MISSING]] = tree.missing_rule_id(index)
        pending.extend((child, rows[taken == branch]) for branch, child in enumerate(node.children))
    return ids


def branches(tree: Tree, split: Split, values: np.ndarray) -> np.ndarray:
    """Return each value's branch: MISSING if it takes them all, UNSEEN if it takes none."""
    declared = tree.attributes[split.attribute].values
    match split:
        case Cut(limit=limit):
            return np.where(np.isnan(values), MISSING, values > np.float64(limit))
        case Presence():
            return (np.isnan(values) if declared is None else values == MISSING).astype(np.intp)
        case Partition(groups=groups):
            # The two negative codes index the last two entries.
            by_code = np.full(len(declared or ()) + 2, UNSEEN)
            by_code[MISSING] = MISSING
            for branch, group in enumerate(groups):
                by_code[list(group)] = branch
            return by_code[values]


def encode_frame(attributes: Mapping[int, Attribute], frame: "pd.DataFrame") -> Columns:
    """Return floats with NaN for each numeric attribute, and codes for each nominal one."""
    absent = [repr(each.name) for each in attributes.values() if each.name not in frame.columns]
    if absent:
        raise InputError("predict_lacks_columns", columns=", ".join(absent))
    return {
        position: _numbers(frame[attribute.name]) if attribute.values is None else _codes(attribute, frame)
        for position, attribute in attributes.items()
    }


def encode_values(attribute: Attribute, values: Sequence[Any]) -> np.ndarray:
    """Encode a few plain Python values, of which None is missing."""
    if attribute.values is None:
        return np.array([np.nan if value in (None, "") else value for value in values], dtype=np.float64)
    # A code such as 415 is the same category whether it comes as text, an integer or a float.
    positions: dict[Any, int] = {_as_text(value): code for code, value in enumerate(attribute.values)}
    positions |= {value: code for code, value in enumerate(attribute.values)}
    unlisted = UNSEEN if attribute.others is None else attribute.others
    codes = [
        MISSING
        if value is None or value == "" or value != value
        else positions.get(value, positions.get(_as_text(value), unlisted))
        for value in values
    ]
    return np.array(codes, dtype=np.int32)


def _numbers(column: "pd.Series") -> np.ndarray:
    if column.dtype.kind not in "biuf":
        cells = column.astype(object)
        column = cells.where(cells.notna() & (cells != ""), np.nan)
    try:
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    except ValueError:
        raise InputError("predict_text_for_number", column=str(column.name)) from None


def _codes(attribute: Attribute, frame: "pd.DataFrame") -> np.ndarray:
    column = frame[attribute.name]
    codes, distinct = (
        (column.cat.codes.to_numpy(), column.cat.categories)
        if column.dtype == "category"
        else column.factorize()
    )
    # Both mark a null with -1, which indexes the None.
    return encode_values(attribute, [*distinct.tolist(), None])[codes]


def _as_text(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)

"""Scoring with an uplift tree: in numpy, in the product's own SQL, and in SQL for the operator's database."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from c45core.engine.queries import render
from c45core.tree.cases import Column
from c45core.tree.model import Presence, Tree
from c45core.tree.using.dialects import DIALECTS
from c45core.tree.using.expressions import SqlWriter
from c45core.tree.using.predict import Columns, branches, encode_frame
from c45core.uplift.model import EffectTree

if TYPE_CHECKING:
    import pandas as pd


def predict_effects(tree: EffectTree, frame: "pd.DataFrame") -> NDArray[np.float64]:
    """Return rows x offers. The frame needs only the columns that the tree tests."""
    return leaf_effects(tree, encode_frame(tree.shape.tested_attributes, frame), len(frame))


def leaf_effects(tree: EffectTree, columns: Columns, row_count: int) -> NDArray[np.float64]:
    shape, reached = tree.shape, np.zeros(row_count, dtype=np.intp)
    for index, node in enumerate(shape.nodes):
        if node.split is not None:
            rows = np.flatnonzero(reached == index)
            taken = branches(shape, node.split, columns[node.split.attribute][rows])
            taken = np.where(taken < 0, int(shape.nodes[node.children[1]].share), taken)
            reached[rows] = np.array(node.children)[taken]
    return np.array([[effect.shrunk for effect in effects] for effects in tree.effects])[reached]


def to_select(
    tree: EffectTree, dialect: str, table: str = "subscribers", expressions: Mapping[str, str] | None = None
) -> str:
    """Return a statement that adds `uplift_leaf`, and `uplift_OFFER` for each offer, to a user's table."""
    writer = SqlWriter.for_export(tree.shape, dialect, expressions)
    columns = {"uplift_leaf": leaf_sql(writer)}
    for offer, effect in zip(tree.offers, effects_sql(tree, writer), strict=True):
        columns[writer.dialect.column(f"uplift_{offer}")] = effect
    return render("uplift/effects.exported", table=table, columns=columns)


def table_writer(shape: Tree, columns: Sequence[Column]) -> SqlWriter:
    """Return a writer for one of the product's own tables, which has these columns."""
    sql, sources = DIALECTS["duckdb"], {column.name: column.source for column in columns}
    return SqlWriter(shape, sql, sql.source_columns(shape.tested_attributes, sources))


def leaf_sql(writer: SqlWriter) -> str:
    return _nested(writer, str)


def effects_sql(tree: EffectTree, writer: SqlWriter) -> list[str]:
    """Return an expression for each offer's effect."""
    by_offer = [
        [writer.dialect.factor(effect.shrunk) for effect in offer]
        for offer in zip(*tree.effects, strict=True)
    ]
    return [_nested(writer, by_node.__getitem__) for by_node in by_offer]


def _nested(writer: SqlWriter, leaf_value: Callable[[int], str], index: int = 0) -> str:
    shape, node = writer.tree, writer.tree.nodes[index]
    if node.split is None:
        return leaf_value(index)
    # No test holds for a missing or unseen value, so their branch is the `else`.
    tested, other = node.children
    if shape.nodes[tested].share and not isinstance(node.split, Presence):
        tested, other = other, tested
    first, second = (_nested(writer, leaf_value, child) for child in (tested, other))
    return f"case when {writer.passes(shape.condition(tested))}\nthen {first}\nelse {second} end"

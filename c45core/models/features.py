"""Attributes as the matrix of numbers that LightGBM reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c45core.tree.cases import Column
from c45core.tree.model import OTHER

# With one code for a missing value and one for any other, these fit LightGBM's 255 bins.
MAX_CATEGORIES = 250
# A rarer value teaches nothing.
MIN_CATEGORY_ROWS = 5


@dataclass(frozen=True)
class Feature:
    """An attribute under the user's name. A nominal one lists the values that have a code of their own."""

    name: str
    categories: tuple[str, ...] | None = None


def learn_features(rows: pa.Table, columns: Sequence[Column]) -> tuple[Feature, ...]:
    """`rows` holds the columns under the user's names."""
    return tuple(
        Feature(column.name, None if column.is_numeric else _common_values(rows[column.name]))
        for column in columns
    )


def encode(features: Sequence[Feature], rows: pa.Table) -> np.ndarray:
    """Return one row for each of `rows`, and one column for each feature."""
    matrix = np.empty((rows.num_rows, len(features)), order="F")
    for position, feature in enumerate(features):
        values = rows[feature.name]
        if feature.categories is not None:
            known = pa.array([None, *feature.categories], pa.string())
            values = pc.index_in(values.cast(pa.string()), value_set=known).fill_null(len(known))
        matrix[:, position] = values.cast(pa.float64(), safe=False).to_numpy()
    return matrix


def by_name(rows: pa.Table, columns: Sequence[Column]) -> pa.Table:
    """Return the attributes of a query's result under the user's names."""
    return rows.select([column.source for column in columns]).rename_columns([c.name for c in columns])


def _common_values(values: pa.ChunkedArray) -> tuple[str, ...]:
    counts = pa.Table.from_struct_array(values.cast(pa.string()).drop_null().value_counts())
    common = counts.filter((pc.field("counts") >= MIN_CATEGORY_ROWS) & (pc.field("values") != OTHER))
    ranked = common.sort_by([("counts", "descending"), ("values", "ascending")])
    return tuple(ranked["values"][:MAX_CATEGORIES].to_pylist())

"""What the members of the blend are given: attributes encoded as a matrix of numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c45core.models.leaf_tables import MAX_CATEGORIES
from c45core.tree.cases import Column
from c45core.tree.model import OTHER

# A model can learn nothing from a rarer category.
MIN_CATEGORY_ROWS = 5


@dataclass(frozen=True)
class Feature:
    """An attribute under the user's name. A categorical one lists the values that have their own code."""

    name: str
    categories: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Batch:
    """Rows to predict, in both forms: a table under the user's names, and its encoding."""

    attributes: pa.Table
    matrix: np.ndarray


@dataclass(frozen=True)
class LabelledRows:
    matrix: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    categorical: list[int]  # the matrix's columns that hold category codes

    def every(self, step: int) -> Self:
        matrix = np.asfortranarray(self.matrix[::step])
        return replace(self, matrix=matrix, labels=self.labels[::step], weights=self.weights[::step])


@dataclass(frozen=True)
class TrainingSample:
    training: LabelledRows
    subsample: LabelledRows  # A part of a large training set is enough for most fits. Otherwise all of it.
    validation: LabelledRows
    raise_if_cancelled: Callable[[], None]  # for a long fit to call between its rounds
    options: dict[str, Any] = field(default_factory=dict)  # the user's parameters for the member being fitted

    @property
    def is_large(self) -> bool:
        return len(self.subsample.labels) < len(self.training.labels)


def fit_features(rows: pa.Table, columns: Sequence[Column]) -> tuple[Feature, ...]:
    """Choose the category codes. `rows` holds the columns under the user's names."""
    return tuple(
        Feature(column.name, None if column.is_numeric else _common_values(rows[column.name]))
        for column in columns
    )


def encode(features: Sequence[Feature], rows: pa.Table) -> np.ndarray:
    """Return rows x features. A missing category has code 0, and an unknown one the highest code."""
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

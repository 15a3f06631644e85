"""Turn frames and arrays in memory into cases for the grower."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.utils import assert_all_finite, check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from c45core.errors import InputError
from c45core.tree.cases import Column
from c45core.tree.model import Attribute, Value
from c45core.tree.using.predict import encode_frame

NUMERIC_DTYPES = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}


def as_frame(data: Any) -> pd.DataFrame:
    """Return the data with a name for each column. Unnamed columns become x0, x1 and so on."""
    if not isinstance(data, pd.DataFrame):
        # Without the object type, a list of mixed rows would turn its numbers into text.
        dtype = object if isinstance(data, list | tuple) else None
        data = pd.DataFrame(check_array(data, dtype=dtype, ensure_all_finite=False))
    if not has_names(data):
        return data.set_axis([f"x{index}" for index in range(data.shape[1])], axis="columns")
    if not data.columns.is_unique:
        duplicate = data.columns[data.columns.duplicated()][0]
        raise InputError("fit_duplicate_column", column=str(duplicate))
    return data


def has_names(data: Any) -> bool:
    return isinstance(data, pd.DataFrame) and all(isinstance(name, str) for name in data.columns)


def attributes_of(frame: pd.DataFrame) -> tuple[Attribute, ...]:
    return tuple(_attribute_of(frame[name]) for name in frame.columns)


def columns_of(attributes: Sequence[Attribute]) -> tuple[Column, ...]:
    """Describe the columns of `case_table`, in which a nominal value is its position."""
    return tuple(
        Column(attribute.name, f"column_{index}", True)
        if attribute.values is None
        else Column(attribute.name, f"column_{index}", False, tuple(range(len(attribute.values))))
        for index, attribute in enumerate(attributes)
    )


def _attribute_of(column: pd.Series) -> Attribute:
    """A column of numbers is numeric. A Categorical keeps its declared order, and other values are sorted."""
    name = str(column.name)
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = [_plain(value) for value in column.cat.categories.tolist()]
    elif column.dtype.kind in "mMc":
        raise InputError("fit_unusable_type", column=name, type=str(column.dtype))
    elif column.dtype.kind in "iuf" or (
        column.dtype == object and pd.api.types.infer_dtype(column) in NUMERIC_DTYPES
    ):
        return Attribute(name)
    else:
        try:
            values = sorted({_plain(value) for value in column.dropna().unique().tolist()}, key=str)
        except TypeError:
            raise TypeError(
                f"Each cell of the argument must be a string or a number; see column {name!r}."
            ) from None
    return Attribute(name, tuple(value for value in values if value != ""))


def classes_of(labels: Any) -> NDArray[Any]:
    """Return a Categorical's declared classes, or else the sorted ones. A missing label is unknown."""
    if isinstance(getattr(labels, "dtype", None), pd.CategoricalDtype):
        return labels.dtype.categories.to_numpy()
    labels = as_labels(labels)
    is_known = ~pd.isna(labels)
    known = labels[is_known] if is_known.any() else labels
    if known.dtype == object:
        known = pd.Series(pd.unique(known), dtype=object).infer_objects().to_numpy()
    assert_all_finite(known, input_name="y")
    check_classification_targets(known[:1] if known.dtype.kind in "iub" else known)
    return np.unique(known)


def as_labels(labels: Any, *, warn: bool = False) -> NDArray[Any]:
    return column_or_1d(np.asarray(labels), warn=warn)


def case_table(
    frame: pd.DataFrame,
    attributes: Sequence[Attribute],
    labels: Any,
    classes: NDArray[Any],
    weights: Any = None,
) -> pa.Table:
    """Return numbers as doubles, and nominal values and labels as their positions. Null is missing."""
    positions = pd.Index(classes).get_indexer(as_labels(labels, warn=True))
    if len(positions) != len(frame):
        raise InputError("fit_label_count", rows=len(frame), labels=len(positions))
    columns = {"label": pa.array(positions, pa.int32(), mask=positions < 0)}
    for index, values in encode_frame(dict(enumerate(attributes)), frame).items():
        attribute = attributes[index]
        if attribute.values is None and np.isinf(values).any():
            raise InputError("fit_infinite_value", column=attribute.name)
        is_missing = np.isnan(values) if attribute.values is None else values < 0
        columns[f"column_{index}"] = pa.array(values, mask=is_missing if is_missing.any() else None)
    columns["weight"] = pa.array(np.ones(len(frame)) if weights is None else _weights(weights, len(frame)))
    return pa.table(columns)


def _weights(sample_weight: Any, count_rows: int) -> NDArray[np.float64]:
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (count_rows,) or (weights < 0).any():
        raise InputError("fit_bad_weights", rows=count_rows)
    return weights


def _plain(value: Any) -> Value:
    return value if isinstance(value, str | int | float | bool) else str(value)

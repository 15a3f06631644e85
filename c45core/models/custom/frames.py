"""The typed frame that an estimator gets: floats for numbers, and pandas categories for text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from c45core.models.features import Feature
from c45core.tree.model import OTHER

MISSING_CODE = 0  # of a category, in the matrix of `features.encode`


@dataclass(frozen=True)
class FrameColumn:
    """An attribute as it was in training. Many estimators fail on a kind of value that is new to them.

    So a new category becomes "(other)" if training had that, and otherwise a missing value. A missing value
    becomes the median or the commonest category, unless training had missing values too.
    """

    name: str
    categories: tuple[str, ...] | None
    fill: float | None  # what replaces a missing value: a number, or a category's position

    @classmethod
    def of(cls, feature: Feature, values: np.ndarray) -> Self:
        if feature.categories is None:
            return cls(feature.name, None, float(np.median(values)) if np.isfinite(values).all() else None)
        has_others = bool((values > len(feature.categories)).any())
        categories = (*feature.categories, OTHER) if has_others else feature.categories
        return cls(feature.name, categories, None if (values == MISSING_CODE).any() else 0)

    def decode(self, values: np.ndarray) -> np.ndarray | pd.Categorical:
        if self.categories is None:
            return np.where(np.isfinite(values), values, np.nan if self.fill is None else self.fill)
        is_known = (values != MISSING_CODE) & (values <= len(self.categories))
        codes = np.where(is_known, values - 1, -1 if self.fill is None else self.fill)
        return pd.Categorical.from_codes(codes.astype(np.int16), self.categories)


def describe_columns(features: Sequence[Feature], matrix: np.ndarray) -> tuple[FrameColumn, ...]:
    return tuple(FrameColumn.of(feature, values) for feature, values in zip(features, matrix.T, strict=True))


def typed_frame(columns: Sequence[FrameColumn], matrix: np.ndarray) -> pd.DataFrame:
    """Return the built-in members' matrix as a frame. So it has neither ids nor rare values."""
    return pd.DataFrame(
        {column.name: column.decode(values) for column, values in zip(columns, matrix.T, strict=True)}
    )

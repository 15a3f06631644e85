"""Pickling a fitted estimator, with the user's own code and without subscribers' rows."""

import io
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from importlib.metadata import packages_distributions, version
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import pandas as pd

from c45core.models.custom.errors import CustomModelError, running_user_code

# Where scikit-learn and its imitators keep some of the training rows: nearest neighbours, support vector
# machines, Gaussian processes and kernel methods.
ROW_ATTRIBUTES = {"_fit_X", "support_vectors_", "X_train_", "X_fit_", "X_", "component_indices_"}
# An array with one or two values for each training row holds labels or predictions, which identify nobody.
MIN_ROW_WIDTH = 3

_distributions = cache(packages_distributions)


@dataclass(frozen=True)
class Pickled:
    content: bytes
    requirements: tuple[str, ...]
    has_bytecode: bool


def pickle_estimator(
    name: str, estimator: Any, own_modules: Collection[ModuleType], training: pd.DataFrame
) -> Pickled:
    """The code of `own_modules` is stored too, so that a version outlives a later edit of those files."""
    pickler = _InspectingPickler(buffer := io.BytesIO(), name, training)
    with ExitStack() as registered, running_user_code(name, "custom_storing_failed"):
        for module in own_modules:
            cloudpickle.register_pickle_by_value(module)
            registered.callback(cloudpickle.unregister_pickle_by_value, module)
        pickler.dump(estimator)
    modules = pickler.modules - {module.__name__ for module in own_modules} - sys.stdlib_module_names
    # A registered model carries its own copy of c45churn.
    packages = {package for module in modules for package in _distributions().get(module, ())} - {"c45churn"}
    requirements = tuple(f"{package}=={version(package)}" for package in sorted(packages))
    return Pickled(buffer.getvalue(), requirements, pickler.has_bytecode)


class _InspectingPickler(cloudpickle.Pickler):
    """Sees each object that is stored, however deep it lies in a pipeline, a search or a closure."""

    def __init__(self, file: io.BytesIO, name: str, training: pd.DataFrame) -> None:
        super().__init__(file)
        self._name, self._training = name, training
        self.modules: set[str] = set()
        self.has_bytecode = False

    def reducer_override(self, obj: Any) -> Any:
        self.has_bytecode |= isinstance(obj, CodeType)
        if isinstance(obj, ModuleType):
            self.modules.add(obj.__name__.partition(".")[0])
        elif isinstance(obj, type | FunctionType):
            self.modules.add(str(obj.__module__).partition(".")[0])
        elif place := next(self._places_with_rows(obj), None):
            raise CustomModelError("custom_keeps_rows", name=self._name, place=place)
        return super().reducer_override(obj)

    def _places_with_rows(self, obj: Any) -> Iterator[str]:
        for attribute, value in getattr(obj, "__dict__", {}).items():
            if (attribute in ROW_ATTRIBUTES and value is not None) or self._holds_rows(value):
                yield f"{type(obj).__name__}.{attribute}"
        if self._holds_rows(obj):
            yield type(obj).__name__

    def _holds_rows(self, value: Any) -> bool:
        """Whether this is a part of the training frame, or a table that is as long as it."""
        rows, attributes = self._training.shape
        if isinstance(value, pd.DataFrame) and len(value) and value.dtypes.equals(self._training.dtypes):
            return True
        if isinstance(value, list | tuple) and value and isinstance(value[0], list | tuple | dict):
            shape: Any = (len(value), len(value[0]))
        else:
            shape = getattr(value, "shape", None)
        is_table = isinstance(shape, tuple) and len(shape) == 2
        return is_table and shape[0] == rows and shape[1] >= min(MIN_ROW_WIDTH, attributes)

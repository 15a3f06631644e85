"""C4.5 trained by SQL aggregates. The names in `__all__` are public; the submodules are internal."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from c45core.scorecard.estimator import Scorecard
    from c45core.tree.estimator import C45Classifier
    from c45core.uplift.estimator import UpliftBlend, UpliftTree
    from c45core.workspace.notebook import open_workspace

__all__ = ["C45Classifier", "Scorecard", "UpliftBlend", "UpliftTree", "open_workspace"]

# The names are imported on demand, because scikit-learn would double the start-up time of every command.
_MODULES = {
    "C45Classifier": "c45core.tree.estimator",
    "Scorecard": "c45core.scorecard.estimator",
    "UpliftBlend": "c45core.uplift.estimator",
    "UpliftTree": "c45core.uplift.estimator",
    "open_workspace": "c45core.workspace.notebook",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)

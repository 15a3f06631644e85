"""C4.5 trained by SQL aggregates. The names in `__all__` are public; the submodules are internal."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from c45core.scorecard.estimator import Scorecard
    from c45core.tree.estimator import C45Classifier
    from c45core.uplift.estimator import UpliftTree
    from c45core.workspace.notebook import open_workspace

__all__ = ["C45Classifier", "Scorecard", "UpliftTree", "open_workspace"]


def __getattr__(name: str) -> Any:
    # Imported on demand: scikit-learn would double the start-up time of every command.
    if name == "C45Classifier":
        from c45core.tree.estimator import C45Classifier

        return C45Classifier
    if name == "Scorecard":
        from c45core.scorecard.estimator import Scorecard

        return Scorecard
    if name == "UpliftTree":
        from c45core.uplift.estimator import UpliftTree

        return UpliftTree
    if name == "open_workspace":
        from c45core.workspace.notebook import open_workspace

        return open_workspace
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

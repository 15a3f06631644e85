"""The model that a reading command speaks of."""

from c45core.errors import InputError
from c45core.models.document import ChurnModel, load_model
from c45core.models.versions import list_versions
from flows.display.console import tell
from flows.tracking.champion import require_champion
from flows.tracking.documents import read_model
from flows.workspace.folder import Workspace


def open_model(ws: Workspace, version: str | None) -> ChurnModel:
    if not ws.warehouse.exists():
        require_champion(ws.mlflow)
    with ws.open(read_only=True) as db:
        return read_model(ws.mlflow, db, version or require_champion(ws.mlflow))


def open_with_scorecard(ws: Workspace, version: str | None) -> ChurnModel:
    """The newest model stands in for a champion that has none."""
    if (model := open_model(ws, version)).scorecard:
        return model
    with ws.open(read_only=True) as db:
        newest = next(reversed(list_versions(db)), None)
        if version is None and newest and (model := load_model(db, newest)).scorecard:
            tell(f"The champion has no scorecard. This is that of version {newest}.")
            return model
    raise InputError(
        "This model has no scorecard: it was trained on Spark or by an earlier release. `churn train` fits "
        "one."
    )

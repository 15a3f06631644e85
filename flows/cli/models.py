"""Opening the model that a read-only command shows."""

from c45core.errors import InputError
from c45core.models.document import ChurnModel, load_model
from c45core.models.versions import list_versions
from c45core.pipeline.registry import read_model, require_champion
from c45core.workspace.folder import Workspace
from flows.display.console import tell
from flows.tracking.tracker import open_tracker


def open_model(ws: Workspace, version: str | None) -> ChurnModel:
    """Return that version, or by default the champion."""
    registry = open_tracker(ws).registry
    if not ws.warehouse.exists():
        require_champion(registry)
    with ws.open(read_only=True) as db:
        return read_model(registry, db, version or require_champion(registry))


def open_with_scorecard(ws: Workspace, version: str | None) -> ChurnModel:
    """Return a model that has a scorecard. If the champion has none, the newest version stands in."""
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

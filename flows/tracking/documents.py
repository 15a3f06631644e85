"""Reading a version's model: from the warehouse's copy where that is sure to be the same one."""

from c45core.engine.database import Database
from c45core.models.copies import load_model
from c45core.models.document import ChurnModel
from c45core.models.versions import list_versions
from flows.tracking.champion import open_registry
from flows.tracking.store import MlflowStore


def read_model(store: MlflowStore, db: Database, version: str) -> ChurnModel:
    # Another registry's numbers need not mean the same models as the warehouse's copies.
    if store.has_own_registry and version in list_versions(db):
        return load_model(db, version)
    return open_registry(store).load(version)

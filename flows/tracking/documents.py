# OLD module -> c45core.pipeline.registry
from c45core.engine.database import Database
from c45core.models.document import ChurnModel
from c45core.pipeline import registry
from flows.tracking.registry import MlflowRegistry
from flows.tracking.store import MlflowStore


def read_model(store: MlflowStore, db: Database, version: str) -> ChurnModel:
    return registry.read_model(MlflowRegistry(store), db, version)

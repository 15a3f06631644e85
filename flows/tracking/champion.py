# OLD module -> c45core.pipeline.registry
from c45core.pipeline import registry
from c45core.pipeline.registry import NO_CHAMPION as NO_CHAMPION
from flows.tracking.registry import MlflowRegistry
from flows.tracking.store import MlflowStore

open_registry = MlflowRegistry


def champion_version(store: MlflowStore) -> str | None:
    return MlflowRegistry(store).champion()


def require_champion(store: MlflowStore) -> str:
    return registry.require_champion(MlflowRegistry(store))

"""Finding the champion quickly: with the workspace's own store, MLflow is not even imported."""

from typing import TYPE_CHECKING

from c45core.errors import InputError
from flows.tracking.embedded_store import read_champion
from flows.tracking.store import MlflowStore

if TYPE_CHECKING:
    from flows.tracking.registry import Registry

NO_CHAMPION = (
    "There is no champion model yet. Train one on an extract that says who left: "
    "`churn run FILE --id ID --label LABEL`."
)


def champion_version(store: MlflowStore) -> str | None:
    if store.has_own_registry:
        return read_champion(store.folder, store.model_name)
    return open_registry(store).champion()


def require_champion(store: MlflowStore) -> str:
    version = champion_version(store)
    if version is None:
        raise InputError(NO_CHAMPION)
    return version


def open_registry(store: MlflowStore) -> "Registry":
    from flows.tracking.registry import Registry  # imports MLflow

    return Registry(store)

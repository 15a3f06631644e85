"""The pipeline's `Registry`, on MLflow's model registry.

Slow imports are inside the methods: with the embedded store, finding the champion needs none of them.
"""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from c45core.errors import InputError
from c45core.pipeline.registry import ForeignModelError, RegisteredVersion
from c45core.wording import Message
from flows.tracking.mlflow_internals import read_champion, read_model_tag
from flows.tracking.store import MlflowStore

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities.model_registry import ModelVersion, RegisteredModel

    from c45core.models.document import ChurnModel

CHAMPION_ALIAS = "champion"
DECIDED_STATE_TAG = "judged_fingerprint"  # on the registered model
RECORDED_CHAMPION_TAG = "last_known_champion"  # on the registered model
FINGERPRINT_TAG = "fingerprint"  # on every version that training registers
DECISION_TAG = "promotion"  # on every version that was promoted or rejected, or was a trial
TRIAL = "trial"  # that tag's value for a version that has no decision yet
COMPARED_TAG = "compared_on"  # on a version: JSON with the fingerprint of each month's comparison
DOCUMENT = "artifacts/model.json"  # within a version's files
ESTIMATORS, PICKLE = "estimators", "model.pkl"  # A custom model is in artifacts/estimators/NAME/model.pkl.


class MlflowRegistry:
    def __init__(self, store: MlflowStore) -> None:
        self._store = store
        self._name = store.model_name

    @property
    def belongs_to_workspace(self) -> bool:
        return self._store.has_own_registry

    def champion(self) -> str | None:
        if self.belongs_to_workspace:
            return read_champion(self._store.folder, self._name)
        with self._store.connect_for_reading() as client:
            model = self._registered_model(client)
        return str(model.aliases[CHAMPION_ALIAS]) if model and CHAMPION_ALIAS in model.aliases else None

    def recorded_champion(self) -> str | None:
        if self.belongs_to_workspace:
            return read_model_tag(self._store.folder, self._name, RECORDED_CHAMPION_TAG)
        with self._store.connect_for_reading() as client:
            model = self._registered_model(client)
        return model.tags.get(RECORDED_CHAMPION_TAG) if model else None

    def record_champion(self, version: str) -> None:
        self._store.connect().set_registered_model_tag(self._name, RECORDED_CHAMPION_TAG, version)

    def set_champion(self, version: str) -> None:
        client = self._store.connect()
        # Without the record, a kill between the next two writes cannot pass for a user's rollback.
        with ignoring_error("RESOURCE_DOES_NOT_EXIST"):
            client.delete_registered_model_tag(self._name, RECORDED_CHAMPION_TAG)
        client.set_registered_model_alias(self._name, CHAMPION_ALIAS, version)
        client.set_registered_model_tag(self._name, RECORDED_CHAMPION_TAG, version)

    def clear_champion(self) -> None:
        self._store.connect().delete_registered_model_alias(self._name, CHAMPION_ALIAS)

    def versions(self) -> dict[str, RegisteredVersion]:
        return self._versions(self._store.connect())

    def decided_state(self) -> str | None:
        model = self._registered_model(self._store.connect())
        return model.tags.get(DECIDED_STATE_TAG) if model else None

    def set_decided_state(self, fingerprint: str) -> None:
        self._store.connect().set_registered_model_tag(self._name, DECIDED_STATE_TAG, fingerprint)

    def load(self, version: str) -> "ChurnModel":
        """Read a version's JSON document. None of the code that is stored with it runs."""
        from mlflow import MlflowException, artifacts

        from c45core.models.document import ChurnModel

        with self._store.connect_for_reading() as client, self._store.temporary_folder() as folder:
            versions = self._versions(client)
            if version not in versions:
                known = ", ".join(versions) or Message("registry_no_versions")
                raise InputError("registry_unknown_version", version=version, versions=known)
            location = client.get_model_version_download_uri(self._name, version)
            download = partial(
                artifacts.download_artifacts, dst_path=folder, tracking_uri=client.tracking_uri
            )
            if versions[version].fingerprint:  # Beside the document lie the library's hundreds of files.
                file = Path(download(f"{location}/{DOCUMENT}"))
            else:
                try:
                    file = Path(download(location), DOCUMENT)
                except (MlflowException, OSError):
                    raise self._foreign(version, versions.values(), "foreign_unfetchable") from None
            document = _read_document(file)
        if document is None:
            raise self._foreign(version, versions.values(), "foreign_other_kind")
        return ChurnModel.from_json(document)

    def read_pickle(self, version: str, name: str) -> bytes:
        from mlflow import artifacts

        with (
            self._store.connect_for_reading() as client,
            self._store.temporary_folder() as folder,
            ignoring_error("RESOURCE_DOES_NOT_EXIST"),
        ):
            location = client.get_model_version_download_uri(self._name, version)
            uri = f"{location}/artifacts/{ESTIMATORS}/{name}/{PICKLE}"
            file = artifacts.download_artifacts(uri, dst_path=folder, tracking_uri=client.tracking_uri)
            return Path(file).read_bytes()
        return b""

    def require_own(self, version: str) -> None:
        with self._store.connect_for_reading() as client:
            tags = client.get_model_version(self._name, version).tags
        if FINGERPRINT_TAG not in tags:  # Only then are the files worth fetching.
            self.load(version)

    def _versions(self, client: "MlflowClient") -> dict[str, RegisteredVersion]:
        entries = client.search_model_versions(f"name = '{self._name}'")
        versions = [
            RegisteredVersion(
                str(entry.version),
                entry.tags.get(FINGERPRINT_TAG),
                entry.tags.get(DECISION_TAG, TRIAL) != TRIAL,
                compared_on(entry),
            )
            for entry in sorted(entries, key=lambda entry: int(entry.version))
        ]
        return {entry.version: entry for entry in versions}

    def _registered_model(self, client: "MlflowClient") -> "RegisteredModel | None":
        with ignoring_error("RESOURCE_DOES_NOT_EXIST"):
            return client.get_registered_model(self._name)
        return None

    def _foreign(
        self, version: str, versions: Collection[RegisteredVersion], cause: str
    ) -> ForeignModelError:
        own = ", ".join(entry.version for entry in versions if entry.fingerprint)
        if version != self.champion():
            remedy = Message("foreign_choose", {"versions": own or Message("registry_no_versions")})
        elif own:
            remedy = Message("foreign_promote", {"versions": own})
        else:
            remedy = Message("foreign_remove_alias", {"alias": CHAMPION_ALIAS})
        return ForeignModelError(
            "foreign_model", version=version, name=self._name, cause=Message(cause), remedy=remedy
        )


def compared_on(entry: "ModelVersion") -> dict[str, str]:
    """A user can edit the tag. If it is damaged, the version is simply compared again."""
    with suppress(ValueError, TypeError):
        return dict(json.loads(entry.tags.get(COMPARED_TAG, "{}")))
    return {}


@contextmanager
def ignoring_error(code: str) -> Iterator[None]:
    """Suppress MLflow's exceptions that have this error code."""
    from mlflow import MlflowException

    try:
        yield
    except MlflowException as error:
        if error.error_code != code:
            raise


def _read_document(file: Path) -> str | None:
    """Return the text of a c45churn model document. Other libraries also call their file model.json."""
    try:
        text = file.read_text(encoding="utf-8")
        document = json.loads(text)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    return text if isinstance(document, dict) and {"format_version", "contract"} <= document.keys() else None

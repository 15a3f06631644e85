"""MLflow's model registry: the versions of the model, and which of them is the champion."""

import json
import os
import tempfile
import warnings
from pathlib import Path

import mlflow
from mlflow.entities.model_registry import ModelVersion, RegisteredModel
from mlflow.exceptions import MlflowException
from mlflow.models import ModelSignature
from mlflow.tracking._tracking_service import utils as tracking_utils
from mlflow.types.schema import AnyType, ColSpec, ParamSchema, ParamSpec, Schema

from c45core.errors import InputError
from c45core.models.document import ChurnModel
from flows.tracking.embedded_store import prepare_store
from flows.tracking.errors import ForeignModelError
from flows.tracking.store import MlflowStore
from flows.tracking.wheel import write_wheel

CHAMPION = "champion"
JUDGED = "judged_fingerprint"
OWN_TAG = "fingerprint"  # Every version that training registers has it.
MODEL_CODE = Path(__file__).with_name("served_model.py")


class Registry:
    """Use it within a turn of the workspace."""

    def __init__(self, store: MlflowStore) -> None:
        store.require_reachable()
        if store.embedded_uri in (store.tracking_uri, store.registry_uri):
            prepare_store(store.folder)
            # MLflow remembers each run's folder by its id, which a copied workspace shares.
            getattr(tracking_utils, "_artifact_repos_cache", {}).clear()
        _point_at(store.tracking_uri, store.registry_uri)
        self.client = mlflow.MlflowClient()
        self.name = store.model_name
        self._scratch = store.scratch

    def champion(self) -> str | None:
        version = (model := self._model()) and model.aliases.get(CHAMPION)
        return str(version) if version else None

    def make_champion(self, version: str) -> None:
        self.client.set_registered_model_alias(self.name, CHAMPION, version)

    def versions(self) -> dict[str, ModelVersion]:
        """Return every version, oldest first."""
        found = self.client.search_model_versions(f"name = '{self.name}'")
        return {str(entry.version): entry for entry in sorted(found, key=lambda entry: int(entry.version))}

    def retire_champion(self) -> None:
        self.client.delete_registered_model_alias(self.name, CHAMPION)

    def judged(self) -> str | None:
        """The fingerprint of the data and settings under which the champion's place was last decided."""
        model = self._model()
        return model.tags.get(JUDGED) if model else None

    def mark_judged(self, fingerprint: str) -> None:
        self.client.set_registered_model_tag(self.name, JUDGED, fingerprint)

    def load(self, version: str) -> ChurnModel:
        """Read a version's JSON. None of the code that is stored with it runs."""
        if version not in (known := self.versions()):
            raise InputError(
                f"There is no version {version}. The versions are: {', '.join(known) or 'none'}."
            )
        with self._temporary_folder() as folder:
            try:
                copy = mlflow.artifacts.download_artifacts(f"models:/{self.name}/{version}", dst_path=folder)
            except (MlflowException, OSError):
                if OWN_TAG in known[version].tags:
                    raise
                raise self._foreign(version, known, "its files cannot be fetched") from None
            if (text := _own_document(Path(copy))) is None:
                raise self._foreign(version, known, "it holds another kind of model")
        return ChurnModel.from_json(text)

    def require_own(self, version: str) -> None:
        """Refuse a foreign model. The files are fetched only if the version's tags leave a doubt."""
        if OWN_TAG not in self.client.get_model_version(self.name, version).tags:
            self.load(version)

    def _foreign(self, version: str, known: dict[str, ModelVersion], sign: str) -> ForeignModelError:
        own = [number for number, entry in known.items() if OWN_TAG in entry.tags]
        remedy = (
            f"Make one of its own versions ({', '.join(own)}) the champion with `churn promote VERSION`"
            if own
            else f"Remove the alias '{CHAMPION}' in MLflow"
        )
        if version != self.champion():
            remedy = f"Its own versions are: {', '.join(own) or 'none'}. Choose one of them"
        return ForeignModelError(
            f"Version {version} of '{self.name}' in MLflow is not a c45churn model: {sign}. c45churn can use "
            f"only the models that it trained. {remedy}, or set `model_name` in mlflow.yml to a name that "
            "nobody else uses."
        )

    def register(self, model: ChurnModel, tags: dict[str, str], description: str) -> str:
        """Log the model to the active run and add a version, which exists only once its files do."""
        with self._temporary_folder() as folder, warnings.catch_warnings():
            # The example that MLflow asks for would be a subscriber's row.
            warnings.filterwarnings("ignore", ".*An input example was not provided")
            document = Path(folder, "model.json")
            document.write_text(model.to_json(), encoding="utf-8")
            wheel = write_wheel(Path(folder))
            logged = mlflow.pyfunc.log_model(
                name="model",
                python_model=str(MODEL_CODE),
                artifacts={"model": str(document), "wheel": str(wheel)},
                signature=_signature(model),
                pip_requirements=[f"artifacts/{wheel.name}"],
            )
        try:
            self.client.create_registered_model(self.name, description="Each subscriber's chance of leaving.")
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":
                raise
        entry = self.client.create_model_version(
            self.name,
            logged.model_uri,
            run_id=logged.run_id,
            tags=tags,
            model_id=logged.model_id,
            description=description,
        )
        return str(entry.version)

    def _model(self) -> RegisteredModel | None:
        try:
            return self.client.get_registered_model(self.name)
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            return None

    def _temporary_folder(self) -> tempfile.TemporaryDirectory[str]:
        # There is no scratch folder while the input of a first run is checked, nor in a read-only workspace.
        return tempfile.TemporaryDirectory(dir=self._scratch if self._scratch.exists() else None)


def _own_document(folder: Path) -> str | None:
    """Other libraries also call their file model.json."""
    try:
        document = json.loads(text := (folder / "artifacts" / "model.json").read_text(encoding="utf-8"))
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    return text if isinstance(document, dict) and {"format_version", "contract"} <= document.keys() else None


def _point_at(tracking_uri: str, registry_uri: str) -> None:
    """MLflow also exports the addresses, which would then pass for the user's own settings."""
    before = {name: os.environ.get(name) for name in ("MLFLOW_TRACKING_URI", "MLFLOW_REGISTRY_URI")}
    mlflow.set_tracking_uri(tracking_uri)
    mlflow.set_registry_uri(registry_uri)
    for name, value in before.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


def _signature(model: ChurnModel) -> ModelSignature:
    """Name the columns and leave their types to the column contract.

    MLflow's own types would refuse an extract as pandas reads it: integers where a double is declared, a
    missing value among integers, or a numeric column that a blank cell has turned into text.
    """
    spellings = [dict.fromkeys([name, model.contract.header_of(name)]) for name in model.needed_columns]
    # The model itself refuses rows without a derived attribute, and says how to get it.
    inputs = [
        ColSpec(AnyType(), name, required=len(names) == 1 and name not in model.inputs.derived)
        for names in spellings
        for name in names
    ]
    return ModelSignature(
        inputs=Schema(list(inputs)) if inputs else None,
        outputs=Schema([ColSpec("double", name) for name in model.predictor.outputs]),
        params=ParamSchema([ParamSpec("month", "string", "")]),
    )

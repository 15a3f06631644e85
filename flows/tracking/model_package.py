"""What a registered model consists of: its document, custom models, code and signature."""

import re
import warnings
from importlib.metadata import requires, version
from pathlib import Path

import mlflow
from mlflow.models import Model, ModelSignature
from mlflow.models.model import ModelInfo
from mlflow.types.schema import AnyType, ColSpec, ParamSchema, ParamSpec, Schema

import c45core
from c45core.models.custom.model import CustomModel
from c45core.models.document import ChurnModel
from flows.tracking.registry import ESTIMATORS, PICKLE

MODEL_CODE = Path(__file__).with_name("served_model.py")


def log_model(model: ChurnModel, scratch: Path) -> ModelInfo:
    """Log the model to the active run. `scratch` is a folder for its document until MLflow has copied it."""
    document = scratch / "model.json"
    document.write_text(model.to_json(), encoding="utf-8")
    artifacts = {"model": str(document)}
    for custom in model.custom_models:
        _save_estimator(custom, scratch / ESTIMATORS / custom.name)
        artifacts[ESTIMATORS] = str(scratch / ESTIMATORS)
    with warnings.catch_warnings():
        # The example that MLflow asks for would be a subscriber's row.
        warnings.filterwarnings("ignore", ".*An input example was not provided")
        logged: ModelInfo = mlflow.pyfunc.log_model(
            name="model",
            python_model=str(MODEL_CODE),
            artifacts=artifacts,
            code_paths=_library_folders(),
            signature=_signature(model),
            pip_requirements=_requirements(model),
        )
    return logged


def _save_estimator(model: CustomModel, folder: Path) -> None:
    """Write a model in MLflow's scikit-learn flavour.

    `mlflow.sklearn.save_model` would pickle it again, into other bytes than those that have the checksum.
    """
    assert model.read_pickle is not None
    folder.mkdir(parents=True)
    (folder / PICKLE).write_bytes(model.read_pickle())
    (folder / "requirements.txt").write_text("\n".join(model.requirements), encoding="utf-8")
    flavour = {"pickled_model": PICKLE, "serialization_format": "cloudpickle", "code": None}
    Model().add_flavor("sklearn", sklearn_version=version("scikit-learn"), **flavour).save(folder / "MLmodel")


def _library_folders() -> list[str]:
    """No package index has c45churn, so each registered model carries a copy of the library."""
    package = Path(c45core.__file__).parent
    # An installed package has the queries inside it. A checkout keeps them beside it.
    return [str(package)] if (package / "_sql").exists() else [str(package), str(package.parent / "sql")]


def _requirements(model: ChurnModel) -> list[str]:
    """Return c45churn's requirements without Prefect and the extras, and the pins of the custom models."""
    own = [line for line in requires("c45churn") or () if ";" not in line and "prefect" not in line]
    pins = [line for custom in model.custom_models for line in custom.requirements]
    return list({re.split(r"[<>=]", line)[0].lower(): line for line in [*own, *pins]}.values())


def _signature(model: ChurnModel) -> ModelSignature:
    """Name the input columns, and leave their types to the model's own column contract.

    MLflow's types would refuse an extract as pandas reads it: integers where a double is declared, a missing
    value among integers, or numbers that a blank cell has turned into text.
    """
    inputs = []
    for name in model.needed_columns:
        spellings = dict.fromkeys([name, model.contract.header_of(name)])
        # The model itself refuses rows without a derived attribute, and says how to get it.
        is_required = len(spellings) == 1 and name not in model.inputs.derived
        inputs += [ColSpec(AnyType(), spelling, required=is_required) for spelling in spellings]
    return ModelSignature(
        inputs=Schema(list(inputs)) if inputs else None,
        outputs=Schema([ColSpec("double", name) for name in model.outputs]),
        params=ParamSchema([ParamSpec("month", "string", "")]),
    )

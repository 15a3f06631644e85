"""What a registered model consists of: its document, the code that runs it, and its signature."""

import warnings
from importlib.metadata import requires
from pathlib import Path

import mlflow
from mlflow.models import ModelSignature
from mlflow.models.model import ModelInfo
from mlflow.types.schema import AnyType, ColSpec, ParamSchema, ParamSpec, Schema

import c45core
from c45core.models.document import ChurnModel

MODEL_CODE = Path(__file__).with_name("served_model.py")


def log_model(model: ChurnModel, scratch: Path) -> ModelInfo:
    """Log the model to the active run. `scratch` is a folder for its document until MLflow has copied it."""
    document = scratch / "model.json"
    document.write_text(model.to_json(), encoding="utf-8")
    with warnings.catch_warnings():
        # The example that MLflow asks for would be a subscriber's row.
        warnings.filterwarnings("ignore", ".*An input example was not provided")
        logged: ModelInfo = mlflow.pyfunc.log_model(
            name="model",
            python_model=str(MODEL_CODE),
            artifacts={"model": str(document)},
            code_paths=_library_folders(),
            signature=_signature(model),
            pip_requirements=_requirements(),
        )
    return logged


def _library_folders() -> list[str]:
    """No package index has c45churn, so each registered model carries a copy of the library."""
    package = Path(c45core.__file__).parent
    # An installed package has the queries inside it. A checkout keeps them beside it.
    return [str(package)] if (package / "_sql").exists() else [str(package), str(package.parent / "sql")]


def _requirements() -> list[str]:
    """Return c45churn's requirements, without Prefect and the optional extras."""
    return [line for line in requires("c45churn") or () if ";" not in line and "prefect" not in line]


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

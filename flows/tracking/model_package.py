"""What a registered model consists of: its document, the code that runs it, and its signature."""

import warnings
from pathlib import Path

import mlflow
from mlflow.models import ModelSignature
from mlflow.models.model import ModelInfo
from mlflow.types.schema import AnyType, ColSpec, ParamSchema, ParamSpec, Schema

from c45core.models.document import ChurnModel
from flows.tracking.wheel import write_wheel

MODEL_CODE = Path(__file__).with_name("served_model.py")


def log_model(model: ChurnModel, scratch: Path) -> ModelInfo:
    """Log the model to the active run. `scratch` is an empty folder in which to assemble its files."""
    document = scratch / "model.json"
    document.write_text(model.to_json(), encoding="utf-8")
    wheel = write_wheel(scratch)
    with warnings.catch_warnings():
        # The example that MLflow asks for would be a subscriber's row.
        warnings.filterwarnings("ignore", ".*An input example was not provided")
        logged: ModelInfo = mlflow.pyfunc.log_model(
            name="model",
            python_model=str(MODEL_CODE),
            artifacts={"model": str(document), "wheel": str(wheel)},
            signature=_signature(model),
            pip_requirements=[f"artifacts/{wheel.name}"],
        )
    return logged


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

"""The code of the registered model. MLflow stores this file beside model.json and runs it on loading."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from traceback import walk_stack
from typing import Any

import mlflow
import pandas as pd
from mlflow.pyfunc import PythonModel, PythonModelContext, scoring_server
from mlflow.types.schema import AnyType

from c45core.models.document import ChurnModel


class ServedModel(PythonModel):
    def load_context(self, context: PythonModelContext) -> None:
        self.model = ChurnModel.from_json(Path(context.artifacts["model"]).read_text(encoding="utf-8"))
        # Only a process in which MLflow's own server or command loads this model is touched.
        if any(frame.f_globals.get("__name__") == scoring_server.__name__ for frame, _ in walk_stack(None)):
            scoring_server.parse_csv_input = partial(_read_csv, scoring_server.parse_csv_input)

    def predict(  # type: ignore[no-untyped-def]
        self, context, model_input: pd.DataFrame, params: dict[str, Any] | None = None
    ) -> pd.DataFrame:
        return self.model.predict(model_input, month=(params or {}).get("month") or None)


def _read_csv(parse: Callable[..., pd.DataFrame], csv_input: Any, schema: Any = None) -> pd.DataFrame:
    """MLflow cannot read CSV for columns of any type. As text, a code such as 007 also stays whole."""
    if schema is not None and not all(isinstance(kind, AnyType) for kind in schema.input_types()):
        return parse(csv_input, schema)
    return pd.read_csv(csv_input, dtype=str, keep_default_na=False)


mlflow.models.set_model(ServedModel())

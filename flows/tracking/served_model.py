"""The code of the registered model. MLflow stores this file beside model.json and runs it on loading."""

from pathlib import Path
from typing import Any

import mlflow
import pandas as pd
from mlflow.pyfunc import PythonModel, PythonModelContext, scoring_server

from c45core.models.document import ChurnModel


class ServedModel(PythonModel):
    def load_context(self, context: PythonModelContext) -> None:
        self.model = ChurnModel.from_json(Path(context.artifacts["model"]).read_text(encoding="utf-8"))
        # MLflow's server cannot read CSV for a signature whose columns take any type. Reading it as text
        # also keeps a code such as 007 whole, and leaves the typing to the column contract.
        scoring_server.parse_csv_input = _read_as_text

    def predict(  # type: ignore[no-untyped-def]
        self, context, model_input: pd.DataFrame, params: dict[str, Any] | None = None
    ) -> pd.DataFrame:
        return self.model.predict(model_input, month=(params or {}).get("month") or None)


def _read_as_text(csv_input: Any, schema: object = None) -> pd.DataFrame:
    return pd.read_csv(csv_input, dtype=str, keep_default_na=False)


mlflow.models.set_model(ServedModel())

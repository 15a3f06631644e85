"""The code of the registered model. MLflow stores this file beside model.json and runs it on loading."""

from pathlib import Path
from typing import Any

import mlflow
import pandas as pd
from mlflow.pyfunc import PythonModel, PythonModelContext

from c45core.models.document import ChurnModel


class ServedModel(PythonModel):
    def load_context(self, context: PythonModelContext) -> None:
        self.model = ChurnModel.from_json(Path(context.artifacts["model"]).read_text(encoding="utf-8"))

    def predict(  # type: ignore[no-untyped-def]
        self, context, model_input: pd.DataFrame, params: dict[str, Any] | None = None
    ) -> pd.DataFrame:
        return self.model.predict(model_input, month=(params or {}).get("month") or None)


mlflow.models.set_model(ServedModel())

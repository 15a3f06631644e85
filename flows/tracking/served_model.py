"""The code of the registered model. MLflow stores this file beside model.json and runs it on loading."""

from pathlib import Path
from traceback import walk_stack
from typing import Any

import mlflow
import pandas as pd
from mlflow.environment_variables import MLFLOW_ALLOW_PICKLE_DESERIALIZATION
from mlflow.pyfunc import PythonModel, PythonModelContext, scoring_server

from c45core.errors import InputError
from c45core.models.document import ChurnModel


class ServedModel(PythonModel):
    def load_context(self, context: PythonModelContext) -> None:
        def read_pickle(name: str) -> bytes:
            if not MLFLOW_ALLOW_PICKLE_DESERIALIZATION.get():
                raise InputError("custom_pickle_forbidden", name=name)
            return Path(context.artifacts["estimators"], name, "model.pkl").read_bytes()

        model = ChurnModel.from_json(Path(context.artifacts["model"]).read_text(encoding="utf-8"))
        # There is no warehouse here. Whoever loads this model runs its code, and so trusts its checksums too.
        self.model = model.with_pickles(read_pickle, is_trusted=lambda _: True)
        self.model.load_estimators()
        # MLflow's server cannot read CSV for columns of any type, and has no public hook for a parser.
        # So the parser is replaced, but only in a process in which that server loads this model.
        if any(frame.f_globals.get("__name__") == scoring_server.__name__ for frame, _ in walk_stack(None)):
            scoring_server.parse_csv_input = _read_csv

    def predict(  # type: ignore[no-untyped-def]
        self, context, model_input: pd.DataFrame, params: dict[str, Any] | None = None
    ) -> pd.DataFrame:
        return self.model.predict(model_input, month=(params or {}).get("month") or None)


def _read_csv(csv_input: Any, schema: Any = None) -> pd.DataFrame:
    """Read every cell as text, so that a code such as 007 keeps its zeros."""
    return pd.read_csv(csv_input, dtype=str, keep_default_na=False)


mlflow.models.set_model(ServedModel())

"""The train flow: a new model is grown, registered, and held against the champion."""

from c45core.pipeline.compare import compare_versions
from c45core.pipeline.context import RunContext
from c45core.pipeline.engines import single_step
from c45core.pipeline.ingest import IngestRequest, load_extracts
from c45core.pipeline.outcomes import derive_outcomes, save_activity_logs
from c45core.pipeline.train import (
    TrainedModel,
    TrainRequest,
    TrainResult,
    challenge_champion,
    find_trained_version,
    summarise_model,
    train_and_register,
)
from c45core.tree.model import Mode
from c45core.workspace.settings import Engine, Models
from flows.display.describe import month_span
from flows.runtime.decorators import churn_flow, open_run, retried_step, step
from flows.runtime.run_names import name_run
from flows.settings import ReadingFlags


@churn_flow("train")
def train(
    mode: Mode | None = None,
    models: Models | None = None,
    engine: Engine = "duckdb",
    table: str | None = None,
    reading: ReadingFlags | None = None,
    workspace: str | None = None,
    promote: bool = True,
) -> TrainResult:
    """Train on the newest months with outcomes. The same data and settings add no second version.

    Args:
        mode: ranking grows the tree for good target lists, c45 is textbook C4.5, and paper uses one attribute
            for each level. If it is empty, churn.yml decides.
        models: all blends the tree with the other models, c45 uses the tree alone, and a name under
            custom_models in churn.yml uses that model alone. If it is empty, churn.yml decides.
        engine: duckdb trains on the months that are stored in the workspace, and spark trains on `table`.
        table: For Spark, a table's name or a Parquet path on the cluster that churn.yml names.
        reading: For Spark, the table's id, label and month columns. The workspace remembers them.
        workspace: The workspace's folder. Leave it empty for the one that is served.
        promote: Turn it off to register and compare the model, but leave the champion as it is.
    """
    request = TrainRequest(mode, models, engine, table, reading, promote)
    with open_run(request, workspace) as opened, single_step(opened) as context:
        loaded = None if table is None else retried_step(load_extracts)(context, IngestRequest())
        save_activity_logs(context)
        outcomes = step(derive_outcomes)(context, just_loaded=loaded.labelled_months if loaded else ())
        return TrainResult(loaded, outcomes, _train(context, promote))


def _train(context: RunContext, promote: bool) -> TrainedModel:
    version = retried_step(find_trained_version)(context) or step(train_and_register)(context)
    promotion = retried_step(challenge_champion)(context, version, dry_run=not promote)
    retried_step(compare_versions)(context)
    model = step(summarise_model)(context, promotion)
    name_run(f"v{version} on {month_span(model.training.months)}")
    return model

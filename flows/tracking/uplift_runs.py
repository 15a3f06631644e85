"""The runs of uplift models. They are nested under one run, so that they take one line in MLflow's list."""

import hashlib

import mlflow
from mlflow import MlflowClient

from c45core.campaign.uplift_model import UpliftModel
from c45core.records import adapter
from flows.tracking import run_contents
from flows.tracking.registry import FINGERPRINT_TAG

PARENT_NAME = "uplift models"
PARENT_TAG = "mlflow.parentRunId"
ABOUT = "Each nested run is an uplift model, of a trial or of the campaigns before a month."


def log_uplift_run(client: MlflowClient, experiment: str, model_name: str, model: UpliftModel) -> str:
    """Return the id of the model's run. There is one for each source, and none repeats another's result."""
    name, result = f"uplift {model.source}", _result_checksum(model)
    runs = [
        run
        for run in client.search_runs([experiment], "tags.model = 'uplift'")
        if run.data.tags.get("uplift_of", model_name) == model_name
    ]
    for run in runs:
        # A new month or champion changes the fingerprint, even if the same trial gives the same model.
        is_same = model.fingerprint == run.data.tags.get(FINGERPRINT_TAG) or result == run.data.tags.get(
            "result"
        )
        if is_same and run.info.status == "FINISHED":
            return str(run.info.run_id)
    parent = _parent_run(client, experiment, model_name)
    tags = {"model": "uplift", "uplift_of": model_name, FINGERPRINT_TAG: model.fingerprint, "result": result}
    new = client.create_run(experiment, run_name=name, tags=tags | {PARENT_TAG: parent})
    with mlflow.start_run(new.info.run_id):
        run_contents.log_uplift_model(model)
    for run in runs:
        if run.info.run_name == name:  # The warehouse has replaced that model too.
            client.delete_run(run.info.run_id)
        elif run.data.tags.get(PARENT_TAG) != parent:
            client.set_tag(run.info.run_id, PARENT_TAG, parent)
    return str(new.info.run_id)


def _parent_run(client: MlflowClient, experiment: str, model_name: str) -> str:
    condition = f"tags.model = 'uplift_models' and tags.uplift_of = '{model_name}'"
    tags = {"model": "uplift_models", "uplift_of": model_name, "mlflow.note.content": ABOUT}
    found = client.search_runs([experiment], condition, max_results=1)
    run = found[0] if found else client.create_run(experiment, run_name=PARENT_NAME, tags=tags)
    if run.info.status != "FINISHED":
        client.set_terminated(run.info.run_id)
    return str(run.info.run_id)


def _result_checksum(model: UpliftModel) -> str:
    return hashlib.sha256(adapter(type(model.study)).dump_json(model.study)).hexdigest()[:16]

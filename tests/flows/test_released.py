"""What users stored with a release opens whole, and what they wrote against it still runs."""

import dataclasses
import inspect
import json
import lzma
import os
import pickle
import pickletools
import pkgutil
import shutil
import subprocess
from importlib import import_module

import duckdb
import numpy as np
import pandas as pd
import pytest

from c45core import C45Classifier
from c45core.models.document import ChurnModel
from c45core.warehouse.connection import FORMAT_VERSION
from c45core.workspace.folder import Workspace
from tests.commands import TypedChurn, contents
from tests.in_process import environment
from tests.needs import require
from tests.released import PICKLED_ESTIMATORS, unpack

FLOWS = {
    "backtest": "mode models workspace",
    "contacts": "file month workspace",
    "ingest": "files month reading database default_month replace confirm for_scoring workspace",
    "monthly": "files month reading mode models out min_votes replace confirm database default_month "
    "workspace",
    "outcomes": "file month replace confirm workspace",
    "scheduled": "month options wait workspace",
    "score": "month out min_votes engine table reading workspace",
    "train": "mode models engine table reading workspace",
}
PATHS = [
    "c45core:C45Classifier",
    "c45core.campaign.model:ChurnModel",
    "c45core.data.databases:DatabaseSource",
    "c45core.errors:InputError",
    "c45core.tree.model:Mode",
    "flows.cli:main",
    "flows.scheduled:RunOptions",
    "flows.settings:ReadingFlags",
]
PROBABILITIES = ["churn_probability", "p_c45", "p_cart", "p_forest", "p_gbm"]


@pytest.fixture(params=range(1, FORMAT_VERSION + 1), ids="format-{}".format)
def released(request, churn):
    unpack(request.param, churn.folder)
    return churn


def part_of(new, old):
    """`new` without the keys that later formats added."""
    if isinstance(old, dict):
        return {key: part_of(new[key], value) for key, value in old.items()}
    return [part_of(*pair) for pair in zip(new, old, strict=True)] if isinstance(old, list) else new


def march_scores(churn):
    return pd.read_csv(churn.workspace / "out/2026-03/scores.csv", index_col=0)


@pytest.mark.slow
def test_its_months_go_on(released):
    issued = march_scores(released)
    assert "2026-01" in released("status").stdout
    # A rule's wording may have changed since it was issued.
    usual = issued[issued["rule"] == issued["rule"].mode()[0]].iloc[0]
    explained = released("explain", usual.name, "--json").json
    assert explained["churn_probability"] == pytest.approx(usual["churn_probability"], abs=1e-4)
    assert explained["rule"] in released("rules", "--top", "1000").stdout

    printed = released("run", "extracts/synthetic-2026-04.csv").stdout
    assert f"2026-03, version {issued['model_version'].iloc[0]}: AUC" in printed
    assert "2 months pooled" in printed
    assert "version 3" in printed
    targets = pd.read_csv(released.workspace / "out/2026-04/targets.csv", index_col=0)
    called = pd.read_csv(released.workspace / "out/2026-03/targets.csv", index_col=0)
    assert len(targets) > 0
    assert targets.index.intersection(called.index).empty


def test_every_log_of_an_old_workspace_that_used_silence_stays_activity(churn):
    unpack(2, churn.folder)
    churn.edit("churn.yml", "silent_months:", "silent_months: 2")
    with duckdb.connect(churn.workspace / "warehouse.duckdb") as db:
        db.execute("update outcome_months set source = 'silence'")
    logs = [log["name"] for log in churn("status", "--json").json["logs"]]
    assert logs
    assert Workspace(churn.workspace).settings.outcomes.activity == logs


def test_estimators_that_were_pickled_with_the_release_predict_as_they_did():
    stored = pickle.loads(lzma.decompress(PICKLED_ESTIMATORS.read_bytes()))
    for estimator, method, expected in stored["fitted"]:
        np.testing.assert_allclose(getattr(estimator, method)(pd.DataFrame(stored["rows"])), expected)
    assert len(stored["fitted"]) == 4


def test_its_champion_loads_and_answers_as_it_did(released):
    import mlflow

    issued = march_scores(released)
    file = "extracts/synthetic-2026-03.csv"
    if released("status", "--json").json["logs"]:
        released("attributes", "--out", file)
    extract = pd.read_csv(released.folder / file, dtype=str)
    status = released("status", "--json").json
    released("promote", status["champion"])  # The first command that writes tells MLflow of the new folder.
    uri = status["tracking_uri"]
    with environment():
        mlflow.set_tracking_uri(uri)
        mlflow.set_registry_uri(uri)
        answers = mlflow.pyfunc.load_model("models:/churn@champion").predict(extract, {"month": "2026-03"})
    expected = issued.loc[extract[issued.index.name], PROBABILITIES]
    np.testing.assert_allclose(answers[PROBABILITIES], expected, atol=1e-6)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_its_model_documents_are_written_as_they_were_read(tmp_path, version):
    for path in (documents := list(unpack(version, tmp_path).rglob("model.json"))):
        stored = json.loads(path.read_text(encoding="utf-8"))
        for node in stored["tree"]["nodes"]:
            node.update({"split": None, "children": []} | node)
        if version < 3:  # Reading upgrades these.
            training = stored["training"]
            training.pop("pools_rare_values", None)
            training["notes"] = [{"values": {"text": text}} for text in training["notes"]]
            for finding in training["findings"]:
                finding["reason"] = {"values": {"text": finding["reason"]}}
        written = json.loads(ChurnModel.from_json(path.read_text(encoding="utf-8")).to_json())
        assert part_of(written, stored) | {"format_version": stored["format_version"]} == stored
    assert len(documents) == 2


@pytest.mark.slow
def test_a_read_only_workspace_is_migrated_in_a_copy(tmp_path):
    churn = TypedChurn(unpack(1, tmp_path))
    before = contents(churn.workspace)
    # Root may write anywhere, unless it gives that up.
    prefix = (
        ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    )
    require(not prefix or shutil.which("setpriv"), "needs setpriv when run as root")
    subprocess.run(["chmod", "-R", "a-w", churn.workspace], check=True)
    try:
        status = json.loads(churn("status", "--json", prefix=prefix).stdout)
        refusal = churn("run", "extracts/synthetic-2026-04.csv", prefix=prefix, status=2)
    finally:
        subprocess.run(["chmod", "-R", "u+w", churn.workspace], check=True)
    assert (status["champion"], len(status["months"])) == ("2", 3)
    assert "read-only" in refusal.stderr
    assert contents(churn.workspace) == before


@pytest.mark.parametrize(("name", "parameters"), FLOWS.items())
def test_a_flow_keeps_its_path_and_the_order_of_its_parameters(shared_prefect, name, parameters):
    flow = getattr(import_module(f"flows.{name}"), name)
    assert flow.name == name
    assert list(inspect.signature(flow.fn).parameters)[: len(parameters.split())] == parameters.split()


@pytest.mark.parametrize("name", [*FLOWS, "deliver", "events", "trial"])
def test_a_request_has_the_parameters_of_its_flow_in_their_order(shared_prefect, name):
    request = getattr(import_module(f"c45core.pipeline.{name}"), f"{name.capitalize()}Request")
    parameters = dict(inspect.signature(getattr(import_module(f"flows.{name}"), name).fn).parameters)
    del parameters["workspace"]
    assert [field.name for field in dataclasses.fields(request)] == [*parameters]


@pytest.mark.parametrize("path", PATHS)
def test_a_released_name_is_where_it_was(shared_prefect, path):
    assert pkgutil.resolve_name(path) is not None


def test_a_pickled_classifier_needs_only_names_that_are_still_there():
    tree = C45Classifier().fit(
        pd.DataFrame({"x": [1, 1, 2, 2] * 3, "y": [*"aaabbbaaabbb"]}), [0, 0, 1, 1] * 3
    )
    modules = {
        text for _, text, _ in pickletools.genops(pickle.dumps(tree)) if str(text).startswith("c45core")
    }
    assert modules == {"c45core.tree.estimator", "c45core.tree.model"}

"""The registered model, outside the process that trained it, answers as the batch does."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from io import StringIO

import httpx
import numpy as np
import pandas as pd
import pytest

from flows.runtime.managed_process import ManagedProcess
from flows.runtime.processes import free_port
from tests.commands import PROGRAMS, clean_environment, eventually
from tests.extracts import DESCRIPTION, write_extract
from tests.in_process import Churn

pytestmark = pytest.mark.slow

PREDICT = """
import mlflow, pandas as pd
model = mlflow.pyfunc.load_model("models:/churn@champion")
assert {*model.metadata.get_input_schema().input_names()} == {"tenure", "calls", "spend", "office", "joined"}
frame = pd.read_csv("2026-03.csv", dtype={"office": str})
assert [str(frame[name].dtype) for name in ("tenure", "calls", "spend")] == ["int64", "float64", "str"]
print(model.predict(frame, params={"month": "2026-03"}).to_csv(index=False))
"""

LOAD_WITHOUT_LIBRARY = """
import importlib.util, sys, mlflow, pandas as pd
from mlflow.pyfunc import scoring_server
# An editable install leaves a folder of data under that name, but no package.
assert getattr(importlib.util.find_spec("c45core"), "origin", None) is None
parser = scoring_server.parse_csv_input
model = mlflow.pyfunc.load_model(sys.argv[1])
assert scoring_server.parse_csv_input is parser
import c45core.wording
assert c45core.__file__.startswith(sys.argv[1]) and c45core.wording.sentences("zh")
print(model.predict(pd.read_csv("a.csv")).churn_probability.sum())
"""


def write_month(path, *, dates):
    """Integers, integers with gaps, numbers with blank cells, codes with leading zeros, and dates."""
    random, rows = np.random.default_rng(3), 3000
    tenure, calls, spend = random.integers(1, 60, rows), random.poisson(2, rows), random.uniform(5, 80, rows)
    office, days = random.choice(["007", "07", "12"], rows), random.integers(0, 900, rows)
    risk = 0.02 + 0.2 * np.array([tenure < 12, calls > 3, spend > 60, office == "007"]).sum(axis=0)
    frame = pd.DataFrame(
        {
            "id": [f"s{number}" for number in range(rows)],
            "tenure": tenure,
            "calls": pd.Series(calls, dtype="Int64").mask(random.random(rows) < 0.1),
            "spend": pd.Series(spend.round(2)).astype(str).mask(random.random(rows) < 0.02, " "),
            "office": office,
            "joined": pd.Timestamp("2026-03-31") - pd.to_timedelta(days, "D"),
            "left": (random.random(rows) < risk + 0.3 * dates * (days < 200)).astype(int),
        }
    )
    frame.drop(columns=[] if dates else ["joined"]).to_csv(path, index=False)


def run_month(folder, prefect_url, *, dates):
    churn = Churn(folder, prefect_url)
    write_month(folder / "2026-03.csv", dates=dates)
    churn("run", "2026-03.csv", "--id", "id", "--label", "left", "--out", "scores.csv")
    ids = pd.read_csv(folder / "2026-03.csv")["id"]
    batch = pd.read_csv(folder / "scores.csv", index_col="id").loc[ids]
    return churn, batch, churn("status", "--json").json["tracking_uri"]


def test_another_process_loads_the_champion_and_passes_the_month(tmp_path, prefect_url):
    churn, batch, uri = run_month(tmp_path, prefect_url, dates=True)
    printed = subprocess.run(
        [sys.executable, "-c", PREDICT],
        cwd=tmp_path,
        env=clean_environment(
            MLFLOW_TRACKING_URI=uri,
            MLFLOW_ALLOW_PICKLE_DESERIALIZATION="false",
            MLFLOW_DISABLE_TELEMETRY="true",
        ),
        capture_output=True,
        text=True,
    )
    assert printed.returncode == 0, printed.stderr
    predicted = pd.read_csv(StringIO(printed.stdout))["churn_probability"]
    assert list(predicted) == pytest.approx(list(batch["churn_probability"]), abs=1e-9)

    import duckdb

    assert "--month" in churn("export", "sql", status=2).stderr
    query = churn("export", "sql", "--month", "2026-03").stdout
    with duckdb.connect() as connection:
        connection.read_csv(str(tmp_path / "2026-03.csv"), na_values=["", " "]).create("subscribers")
        assert list(connection.sql(query).df()["p_c45"]) == pytest.approx(list(batch["p_c45"]), abs=1e-9)


def test_mlflow_models_serve_answers_json_and_csv_alike(tmp_path, prefect_url):
    _, batch, uri = run_month(tmp_path, prefect_url, dates=False)
    port, file = free_port(), tmp_path / "2026-03.csv"
    command = f"models serve -m models:/churn@champion --env-manager local --host 127.0.0.1 --port {port}"
    variables = {"MLFLOW_TRACKING_URI": uri, "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    server = ManagedProcess([str(PROGRAMS / "mlflow"), *command.split()], grace=0, environment=variables)

    def is_up():
        assert not server.has_ended
        try:
            return client.get("/ping").is_success
        except httpx.TransportError:
            return False

    def ask(body, content_type):
        answer = client.post("/invocations", content=body, headers={"Content-Type": content_type})
        assert answer.is_success, answer.text
        return [row["churn_probability"] for row in answer.json()["predictions"]]

    expected = pytest.approx(list(batch["churn_probability"]), abs=1e-9)
    frame = pd.read_csv(file, dtype={"office": str})
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client:
            eventually(is_up)
            assert ask(file.read_bytes(), "text/csv") == expected
            for orient in ("split", "records"):
                assert (
                    ask(f'{{"dataframe_{orient}": {frame.to_json(orient=orient)}}}', "application/json")
                    == expected
                )
            lacking = client.post("/invocations", json={"dataframe_records": [{"tenure": 3}]})
            assert (lacking.status_code, "office" in lacking.text) == (400, True)
    finally:
        server.stop()


def test_a_model_carries_its_code_and_takes_its_own_training_file(churn, tmp_path):
    frame = pd.read_csv(write_extract(tmp_path / "a.csv"))
    awkward_names = {"complaints": "complaints\nmade", "contract": "contract "}
    frame.rename(columns=awkward_names).to_csv(tmp_path / "a.csv", index=False)
    churn("run", "a.csv", *DESCRIPTION, "--out", "scores.csv")
    (requirements,) = churn.workspace.rglob("requirements.txt")
    assert "duckdb" in requirements.read_text() and "c45churn" not in requirements.read_text()
    folder = shutil.copytree(requirements.parent, tmp_path / "elsewhere/model")

    # This lends the dependencies but not the checkout: a lent folder's own .pth files are not read.
    venv.create(tmp_path / "bare")
    (packages,) = tmp_path.glob("bare/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    printed = subprocess.run(
        [tmp_path / "bare/bin/python", "-I", "-c", LOAD_WITHOUT_LIBRARY, folder],
        cwd=tmp_path,
        env=clean_environment(MLFLOW_DISABLE_TELEMETRY="true"),
        capture_output=True,
        text=True,
    )
    assert printed.returncode == 0 and "mismatch" not in printed.stderr, printed.stderr
    expected = pd.read_csv(tmp_path / "scores.csv").churn_probability.sum()
    assert float(printed.stdout) == pytest.approx(expected)

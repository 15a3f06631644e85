"""Living with another MLflow than the one that made the store, and beside other models."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pandas as pd
import pytest

from tests.commands import clean_environment
from tests.extracts import DESCRIPTION, write_extract

pytestmark = pytest.mark.slow

LOAD = """
import sys, mlflow, pandas as pd, c45core
from mlflow.pyfunc import scoring_server
parser = scoring_server.parse_csv_input
model = mlflow.pyfunc.load_model(sys.argv[1])
assert scoring_server.parse_csv_input is parser
assert c45core.__file__.startswith(sys.argv[2])
print(model.predict(pd.read_csv("a.csv")).churn_probability.sum())
"""


def test_a_store_of_an_older_mlflow_is_migrated_after_a_backup(trained):
    from alembic import command
    from mlflow.store.db.utils import _get_alembic_config

    store = trained.workspace / "mlflow/mlflow.db"
    command.downgrade(_get_alembic_config(f"sqlite:///{store}"), "-1")
    with closing(sqlite3.connect(store)) as old:
        (revision,) = old.execute("select version_num from alembic_version").fetchone()

    printed = trained.as_process()("run", "current.csv")
    assert "by version 1" in printed.stdout and f"mlflow.db.before-{revision}" in printed.stderr
    with closing(sqlite3.connect(f"{store}.before-{revision}")) as backup:
        assert backup.execute("select version_num from alembic_version").fetchone() == (revision,)

    with closing(sqlite3.connect(store)) as newer, newer:
        newer.execute("update alembic_version set version_num = 'from the future'")
    assert "newer MLflow" in trained("score", status=2).stderr


def test_a_model_carries_its_code_and_takes_its_own_training_file(churn, tmp_path):
    frame = pd.read_csv(write_extract(tmp_path / "a.csv"))
    frame.rename(columns={"complaints": "complaints\nmade", "contract": "contract "}).to_csv(
        tmp_path / "a.csv", index=False
    )
    churn("run", "a.csv", *DESCRIPTION, "--out", "scores.csv")
    (requirements,) = churn.workspace.rglob("requirements.txt")
    folder = shutil.copytree(requirements.parent, tmp_path / "model")
    (wheel,) = [line for line in requirements.read_text().splitlines() if "c45churn" in line]
    install = ["pip", "install", "--quiet", "--no-deps", "--no-index", "--target", tmp_path / "site", wheel]
    subprocess.run([sys.executable, "-m", *install], cwd=folder, check=True)

    printed = subprocess.run(
        [sys.executable, "-c", LOAD, folder, tmp_path / "site"],
        cwd=tmp_path,
        env=clean_environment(PYTHONPATH=str(tmp_path / "site"), MLFLOW_DISABLE_TELEMETRY="true"),
        capture_output=True,
        text=True,
    )
    assert printed.returncode == 0 and "mismatch" not in printed.stderr, printed.stderr
    assert float(printed.stdout) == pytest.approx(
        pd.read_csv(tmp_path / "scores.csv").churn_probability.sum()
    )

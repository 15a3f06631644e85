"""However a workspace came by its inputs, it holds what a fresh one would make of them."""

import json
import random
import re

import duckdb
import pandas as pd
import pytest

from c45core.ingest.demo import DEMO_ID, DemoWorld
from tests.in_process import Churn

pytestmark = pytest.mark.slow

MONTHS = DemoWorld.months[:4]
FAST = {"CHURN_MODELS": "c45", "CHURN_TRAINING__MAX_LEAVES": "4"}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Each month as it was and with wrong data, and two differing lists of its leavers."""
    folder, world = tmp_path_factory.mktemp("inputs"), DemoWorld(1500)
    for month in MONTHS:
        true = world.extract()[[DEMO_ID, "contract", "dropped_calls", "days_overdue"]]
        world.advance()
        left = true[DEMO_ID][~true[DEMO_ID].isin(world.extract()[DEMO_ID])]
        true.to_csv(folder / f"true-{month}.csv", index=False)
        true[30:].assign(dropped_calls=lambda rows: rows.dropped_calls + 1).to_csv(
            folder / f"wrong-{month}.csv", index=False
        )
        left.to_csv(folder / f"all-{month}.txt", index=False)
        left[10:].to_csv(folder / f"most-{month}.txt", index=False)
    return folder


class Inputs:
    """Types commands into a workspace, and remembers the final inputs."""

    def __init__(self, churn, files):
        self.churn, self.files = churn, files
        self.extracts, self.lists, self.horizon = {}, {}, 1

    def __call__(self, *arguments, horizon=None):
        return self.churn(*arguments, **FAST, CHURN_OUTCOMES__HORIZON=str(horizon or self.horizon))

    def load(self, month, kind):
        self.extracts[month] = kind
        self("ingest", self.files / f"{kind}-{month}.csv", "--id", DEMO_ID, "--replace", "--confirm")

    def list_leavers(self, month, kind, horizon):
        self.lists[month] = kind, horizon
        file = self.files / f"{kind}-{month}.txt"
        self("outcomes", file, "--month", month, "--replace", "--confirm", horizon=horizon)

    def run(self):
        return self("run", "--confirm").stdout

    def state(self):
        with duckdb.connect(self.churn.workspace / "warehouse.duckdb") as db:
            outcomes = [
                db.sql(f"from {table} order by all").fetchall() for table in ("outcomes", "known_leavers")
            ]
        status = self("status", "--json").json
        champion = next((one for one in status["versions"] if one["version"] == status["champion"]), None)
        assert not (champion and champion["is_stale"])
        judged = champion and self.churn.mlflow.get_registered_model("churn").tags["judged_fingerprint"]
        assert not champion or judged in [one["fingerprint"] for one in status["versions"]]
        return outcomes, judged


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_ends_as_a_fresh_workspace_would(tmp_path, shared_prefect, files, seed):
    (tmp_path / "fresh").mkdir()
    used, fresh = (Inputs(Churn(folder, shared_prefect), files) for folder in (tmp_path, tmp_path / "fresh"))
    chance = random.Random(seed)
    for month in MONTHS[:2]:
        used.load(month, "true")
    for _ in range(7):
        match chance.choice(["load", "load", "list", "horizon"]):
            case "load":
                used.load(chance.choice(MONTHS), chance.choice(["true", "wrong"]))
            case "list":
                used.list_leavers(
                    chance.choice([*used.extracts]), chance.choice(["all", "most"]), used.horizon
                )
            case "horizon":
                used.horizon = 3 - used.horizon
        used.run()
        used.state()

    fresh.horizon = used.horizon
    for month, kind in sorted(used.extracts.items()):
        fresh.load(month, kind)
    for month, (kind, horizon) in sorted(used.lists.items()):
        fresh.list_leavers(month, kind, horizon)
    fresh.run()
    assert used.state() == fresh.state()


def test_a_month_replaced_and_replaced_back_brings_its_model_back_and_a_choice_holds(churn, files):
    inputs = Inputs(churn, files)
    for month in MONTHS[:2]:
        inputs.load(month, "true")
    inputs.run()
    inputs.load(MONTHS[0], "wrong")
    assert (
        "Version 2 is now the champion, the model in use. The old champion was trained on an extract of"
        in inputs.run()
    )
    inputs.load(MONTHS[0], "true")
    assert "Version 1 is now the champion" in inputs.run()

    inputs("promote", "2")
    assert "may be poor, because version 2 was trained on an extract of 2026-01" in inputs.run()


def test_a_model_of_another_horizon_does_not_score(churn, files):
    inputs = Inputs(churn, files)
    for month in MONTHS[:2]:
        inputs.load(month, "true")
    inputs.run()
    inputs.horizon = 2
    assert "within 1 month, but the horizon is now 2" in inputs("status").stdout
    printed = inputs.run()
    assert re.search(
        "no champion now. Version 1 was trained for a horizon of 1 month, but the horizon is now 2", printed
    )
    assert "Scored" not in printed

    inputs.load(MONTHS[2], "true")
    assert "2026-03: " in (printed := inputs.run()) and "by version 2" in printed
    scores = pd.read_csv(churn.workspace / "out/2026-03/scores.csv")
    assert scores.churn_probability.mean() > 0.08


def test_a_stored_champion_with_a_biased_split_is_replaced_once(trained):
    with duckdb.connect(trained.workspace / "warehouse.duckdb") as db:
        document = json.loads(db.sql("select document from models").fetchall()[0][0]) | {"format_version": 2}
        document["training"]["folding"] = {"columns": ["contract", "fee"], "is_person": False, "repeats": 9}
        db.execute("update models set document = ?", [json.dumps(document)])
    # An older release computed other fingerprints.
    trained.mlflow.set_model_version_tag("churn", "1", "fingerprint", "old")
    trained.mlflow.set_registered_model_tag("churn", "judged_fingerprint", "old")
    assert "with a biased split" in trained("score").stdout
    printed = trained("run", "current.csv").stdout
    assert (
        "Version 2 is now the champion, the model in use. The old champion was trained by an earlier release"
        in printed
    )

    trained("promote", "1")
    assert trained("run", "--json").json["scoring"]["version"] == "1"

import gzip

import numpy as np
import pandas as pd
import pytest
import yaml

from c45core.ingest.demo import DEMO_ID, OFFERS, DemoWorld
from tests.in_process import Churn

SETTINGS = {
    "data": {"id": DEMO_ID, "value": "monthly_fee", "household": "payer"},
    "campaign": {
        "offers": OFFERS,
        "contact_cost": 2,
        "value_months": 12,
        "control_share": 0.3,
        "size": "20%",
    },
    "training": {"window": 2},
    "schedule": {"settle_seconds": 0},
    "models": "c45",
}


class Operator:
    """Writes the files of one month after another. Every fifth subscriber pays for the next one too."""

    def __init__(self, churn, subscribers=1000):
        self.churn, self.world = churn, DemoWorld(subscribers)
        churn.workspace.mkdir()
        (churn.workspace / "churn.yml").write_text(yaml.safe_dump(SETTINGS))

    def write_month(self):
        extract, folder, month = self.world.extract(), self.churn.folder, self.world.month
        numbers = extract[DEMO_ID].str[4:].astype(int)
        extract["payer"] = (numbers - (numbers % 5 == 1)).map("SYN-{:07d}".format)
        extract.to_csv(folder / f"{month}.csv", index=False)
        self.world.logs()["topups"].to_csv(folder / f"topups-{month}.csv", index=False)
        return month

    def call_targets(self):
        month = self.world.month
        targets = pd.read_csv(self.churn.workspace / f"out/{month}/targets.csv", dtype=str)
        self.world.calls(targets).to_csv(self.churn.folder / f"calls-{month}.csv", index=False)
        self.churn("contacts", f"calls-{month}.csv", "--month", month)
        return targets[DEMO_ID]


@pytest.fixture(scope="session")
def rich_original(tmp_path_factory, shared_prefect):
    """A workspace that has run until 2026-09, with every kind of table. October's files are beside it."""
    operator = Operator(churn := Churn(tmp_path_factory.mktemp("rich"), shared_prefect))
    world, folder, random = operator.world, churn.folder, np.random.default_rng(0)
    first = world.extract()
    for _ in range(6):
        operator.write_month()
        world.advance()
    churn("ingest", *sorted(path.name for path in folder.glob("2026-*.csv")))
    gone = first[~first[DEMO_ID].isin(pd.read_csv(folder / "2026-02.csv")[DEMO_ID])]
    gone[[DEMO_ID]].to_csv(folder / "leavers.csv", index=False)
    churn("outcomes", "leavers.csv", "--month", "2026-01")
    first[[DEMO_ID]].assign(devices=random.integers(1, 4, len(first))).to_csv(folder / "crm.csv", index=False)
    churn("join", "crm.csv", "--name", "crm")
    trial = first.assign(
        arm=random.choice(["none", "other"], len(first)), left=random.random(len(first)) < 0.2
    )
    trial[[DEMO_ID, "age", "arm", "left"]].to_csv(folder / "trial.csv", index=False)
    churn("trial", "trial.csv", "--offer", "arm", "--control", "none", "--label", "left")
    for _ in range(3):
        month = operator.write_month()
        churn("events", f"topups-{month}.csv", "--name", "topups", "--time", "time", "--through", month)
        extract = (folder / f"{month}.csv").read_bytes()
        (churn.workspace / f"inbox/{month}.csv.gz").write_bytes(gzip.compress(extract))
        churn("run")
        if month == "2026-07":
            churn("forecast")
        world.advance(operator.call_targets())
    operator.write_month()
    return churn


@pytest.fixture
def rich(rich_original, tmp_path):
    return rich_original.copy_to(tmp_path)

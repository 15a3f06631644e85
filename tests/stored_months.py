"""A warehouse in memory that takes frames as extracts, and the steps of a month without the flows."""

import numpy as np
import pandas as pd
import pyarrow as pa

from c45core.data.contract import Contract
from c45core.data.ingest import ingest
from c45core.evaluation.new_model import train_model
from c45core.models.plan import plan_training
from c45core.models.settings import TrainingSettings
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.files import record_outcomes
from c45core.outcomes.settings import OutcomeSettings


class Store:
    def __init__(self, db, folder):
        self.db, self.folder = db, folder
        self.contract = Contract(id="id")
        self.outcome_settings = OutcomeSettings()

    def load(self, name, frame, replace=False):
        """Returns the outcomes that changed."""
        path = self.folder / f"{name}.csv"
        frame.to_csv(path, index=False)
        if "left" in frame:
            self.contract = self.contract.model_copy(update={"label": "left"})
        self.contract = ingest(self.db, [path], self.contract, replace=replace, confirm=True).contract
        return update_outcomes(self.db, self.outcome_settings)

    def ids(self, ids):
        self.db.put(
            "given_ids",
            pa.table({"id": pa.array(list(ids), pa.string()), "label": pa.array([1] * len(ids), pa.int8())}),
        )
        return "given_ids"

    def list_leavers(self, month, ids, **flags):
        return record_outcomes(self.db, month, self.ids(ids), self.outcome_settings, **flags)

    def plan(self, companions=None, months=None, **settings):
        return plan_training(self.db, self.contract, TrainingSettings(**settings), companions, months=months)

    def train(self, companions=None, months=None, **settings):
        return train_model(self.db, self.plan(companions, months, **settings))

    def rows(self, query):
        return self.db._connection.sql(query).df()

    def outcomes(self, month):
        rows = self.rows(f"select subscriber_id, churned from outcomes where month = '{month}'")
        return dict(zip(rows.subscriber_id, rows.churned, strict=True))


def subscribers(count=2000, seed=0, first=0, driver="calls"):
    """`driver` is the column that the label `left` depends on."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "id": [f"{number:06d}" for number in range(first, first + count)],
            "region": random.choice(["North", "East", "South", "West"], count),
            "calls": random.integers(0, 10, count),
            "debt": random.integers(0, 10, count),
        }
    )
    risk = np.where(frame[driver] >= 8, 0.6, 0.05) if driver else 0.16
    return frame.assign(left=(random.random(count) < risk).astype(int))


def unlabelled(frame):
    return frame.drop(columns="left")

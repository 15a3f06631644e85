"""A warehouse in memory that takes frames as extracts, and the steps of a month without the flows."""

import shutil
from contextlib import contextmanager
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa

from c45core.attributes.inputs import attributes_query
from c45core.evaluation.new_model import train_model
from c45core.ingest.event_files import LogLoad
from c45core.ingest.events import load_events
from c45core.ingest.extracts import ingest
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.models.plan import plan_training
from c45core.models.settings import TrainingSettings
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.files import record_outcomes
from c45core.outcomes.settings import OutcomeSettings
from c45core.reading.parts import scratch_folder
from c45core.scores.subscriber import subscriber_record
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contract import Contract, LogSettings
from c45core.warehouse.snapshots import get_snapshot
from tests.queries import sql


class Store:
    def __init__(self, db, folder):
        self.db, self.folder = db, folder
        self.contract = Contract(id="id")
        self.outcome_settings = OutcomeSettings()
        self.scorecard_rows = None

    def load(self, name, frame, replace=False):
        """Load a frame as an extract, and return the outcomes that changed."""
        path = self.folder / f"{name}.csv"
        frame.to_csv(path, index=False)
        if "left" in frame:
            self.contract = self.contract.model_copy(update={"label": "left"})
        self.contract = ingest(self.db, [path], self.contract, replace=replace, confirm=True).contract
        return self.update()

    def update(self, confirm=False):
        return update_outcomes(self.db, self.outcome_settings, confirm, self.contract)

    def load_events(self, name, events, through=None, suffix="csv", zone="UTC", **consent):
        """`events` is a frame with `id` and `time`, or a file's text."""
        path = self.folder / f"{name}.{suffix}"
        if isinstance(events, str):
            path.write_text(events, encoding="utf-8")
        else:
            getattr(events, f"to_{suffix}")(path, index=False)
        settings = self.contract.logs.get(name, LogSettings(id="id", time="time"))
        load = LogLoad(name, settings, zone, through and date.fromisoformat(through), **consent)
        with scratch_folder(self.db) as scratch:
            batch, settings = load_events(self.db, [path], load, SchemaInferrer(scratch))
        self.contract = self.contract.model_copy(update={"logs": self.contract.logs | {name: settings}})
        self.update()
        return batch

    def attributes(self, month):
        with attributes_query(self.db, get_snapshot(self.db, month), self.contract) as select:
            return self.rows(select).set_index("id")

    def ids(self, ids):
        return put_ids(self.db, ids)

    def list_leavers(self, month, ids, **flags):
        return record_outcomes(self.db, month, self.ids(ids), self.outcome_settings, **flags)

    def plan(self, companions=None, months=None, **settings):
        return plan_training(
            self.db, self.contract, TrainingSettings(**settings), companions, months, self.scorecard_rows
        )

    def train(self, companions=None, months=None, **settings):
        return train_model(self.db, self.plan(companions, months, **settings))

    def subscriber(self, id):
        return subscriber_record(self.db, id, None, self.contract, "en")

    def rows(self, query):
        return sql(self.db, query)

    def outcomes(self, month):
        rows = self.rows(f"select subscriber_id, churned from outcomes where month = '{month}'")
        return dict(zip(rows.subscriber_id, rows.churned, strict=True))


@contextmanager
def file_store(folder, copy_of=None):
    """A store in a file. A module prepares one and closes it, and each of its tests opens a copy."""
    path = folder / "store.duckdb"
    if copy_of:
        shutil.copyfile(copy_of.folder / path.name, path)
    with open_warehouse(path) as db:
        store = Store(db, folder)
        if copy_of:
            store.contract, store.outcome_settings = copy_of.contract, copy_of.outcome_settings
        yield store


def put_ids(db, ids, **columns):
    """A list of leavers or contacts, as if read from a file."""
    types = {"reason": pa.string(), "offer": pa.string(), "accepted": pa.bool_(), "cost": pa.float64()}
    rest = {name: pa.array(columns.get(name, [None] * len(ids)), kind) for name, kind in types.items()}
    labelled = {"id": pa.array(list(ids), pa.string()), "label": pa.array([1] * len(ids), pa.int8())}
    return db.register(pa.table(labelled | rest))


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


def numbers_only(frame):
    """A load is three times as quick without a column of text."""
    return frame.drop(columns="region")


def unlabelled(frame):
    return frame.drop(columns="left")

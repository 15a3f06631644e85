"""The stored records of trials: past randomised campaigns that were loaded from a file."""

import json
from dataclasses import dataclass

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.records import adapter, digest
from c45core.warehouse.snapshots import Snapshot


@dataclass(frozen=True)
class Trial:
    """One trial. It is stored as JSON, so its fields keep their names."""

    name: str
    offer_column: str
    control: str  # the value of `offer_column` that marks the control group
    offers: tuple[str, ...]
    columns: tuple[str, ...]  # the attributes
    draws: tuple[Snapshot, ...]  # one snapshot for each month of the trial
    unbalanced: tuple[str, ...] = ()  # the attributes in which the groups differ significantly

    @property
    def has_ids(self) -> bool:
        return self.draws[0].has_ids

    @property
    def fingerprint(self) -> str:
        months = [(month.month, month.fingerprint, month.label_fingerprint) for month in self.draws]
        return digest(self.name, self.offer_column, self.control, self.columns, months)


def list_trials(db: Database) -> list[Trial]:
    return [adapter(Trial).validate_json(row["summary"]) for row in db.local.records("trials", order="name")]


def record_trial(db: Database, trial: Trial) -> None:
    summary = adapter(Trial).dump_json(trial).decode()
    db.local.store_records("trials", {"name": trial.name}, [{"summary": summary}])


def remove_trial(db: Database, name: str) -> None:
    """Delete a trial, its subscribers, and every uplift tree that was trained on it."""
    trials = {trial.name: trial for trial in list_trials(db)}
    if name not in trials:
        raise InputError(
            "warehouse_unknown_trial" if trials else "warehouse_no_trials",
            name=name,
            stored=", ".join(trials),
        )
    with db.local.transaction():
        for snapshot in trials[name].draws:
            db.local.execute("engine/tables.drop", table=snapshot.table)
        db.local.store_records("trials", {"name": name}, [])
        for model in db.local.records("uplift_models"):
            if name in json.loads(model["document"])["trials"]:
                db.local.store_records("uplift_models", {"source": model["source"]}, [])

"""The warehouse's record of past randomised campaigns."""

from dataclasses import dataclass

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.records import adapter, digest
from c45core.trials.copies import forget_uplift
from c45core.warehouse.snapshots import Snapshot


@dataclass(frozen=True)
class Trial:
    name: str
    offer_column: str
    control: str
    offers: tuple[str, ...]
    columns: tuple[str, ...]  # its attributes
    draws: tuple[Snapshot, ...]  # one for each of its months
    unbalanced: tuple[str, ...] = ()  # the attributes in which its groups differ beyond chance

    @property
    def has_ids(self) -> bool:
        return self.draws[0].has_ids

    @property
    def fingerprint(self) -> str:
        rows = [(draw.month, draw.fingerprint, draw.label_fingerprint) for draw in self.draws]
        return digest(self.name, self.offer_column, self.control, self.columns, rows)


def list_trials(db: Database) -> list[Trial]:
    return [adapter(Trial).validate_json(row["summary"]) for row in db.local.records("trials", order="name")]


def record_trial(db: Database, trial: Trial) -> None:
    summary = adapter(Trial).dump_json(trial).decode()
    db.local.store_records("trials", {"name": trial.name}, [{"summary": summary}])


def remove_trial(db: Database, name: str) -> None:
    """The uplift trees that learnt from it go too."""
    trials = {trial.name: trial for trial in list_trials(db)}
    if name not in trials:
        stored = f"Stored: {', '.join(trials)}." if trials else "None is loaded."
        raise InputError(f"There is no trial '{name}'. {stored}")
    with db.local.transaction():
        for draw in trials[name].draws:
            db.local.execute("engine/tables.drop", table=draw.table)
        db.local.store_records("trials", {"name": name}, [])
        forget_uplift(db, trial=name)

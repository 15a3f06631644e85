"""The drift that is on record for a month."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from c45core.engine.database import Database
from c45core.records import parsed


@dataclass(frozen=True)
class Shift:
    """The category, or the side of a number's cut, whose share changed most."""

    value: str | None
    above: float | None
    share_before: float
    share_now: float
    median_before: float | None
    median_now: float | None
    new_values: tuple[str, ...]  # the commonest, of those that enough subscribers share


@dataclass(frozen=True)
class Drift:
    column: str
    is_score: bool
    psi: float
    missing_before: float
    missing_now: float
    new_categories: int
    new_share: float  # of the subscribers, in those categories
    warning: str | None = None
    shift: Shift | None = None  # format 1 did not keep it


def stored_drift(db: Database, month: str, version: str | None = None) -> list[Drift]:
    """The score first, then the attributes that moved most. With `version`, only if measured against it."""
    rows = db.local.records("drift", month=month, order='is_score desc, psi desc, "column"')
    rows = [
        row | {"shift": json.loads(row["shift"] or "null")}
        for row in rows
        if version in (None, row["version"])
    ]
    return parsed(list[Drift], rows)


def store_drift(db: Database, month: str, version: str, drifts: Sequence[Drift]) -> None:
    records = [row | {"version": version, "shift": json.dumps(row["shift"])} for row in map(asdict, drifts)]
    db.local.store_records("drift", {"month": month}, records)

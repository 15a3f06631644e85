"""The drift that is on record for a month."""

from dataclasses import dataclass

from c45core.engine.database import Database
from c45core.records import parsed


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


def stored_drift(db: Database, month: str, version: str | None = None) -> list[Drift]:
    """The score first, then the attributes that moved most. With `version`, only if measured against it."""
    rows = db.local.records("drift", month=month, order='is_score desc, psi desc, "column"')
    return parsed(list[Drift], [row for row in rows if version in (None, row["version"])])

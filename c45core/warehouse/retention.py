"""Which months have lost their subscribers' rows to `data.keep_months`."""

from c45core.engine.database import Database


def first_kept_month(db: Database) -> str:
    """Return an empty text, which sorts before every month, if nothing has been dropped."""
    records = db.local.records("retention")
    return str(records[0]["first_month"]) if records else ""


def is_dropped(db: Database, month: str | None) -> bool:
    """An undated file is never dropped."""
    return month is not None and month < first_kept_month(db)

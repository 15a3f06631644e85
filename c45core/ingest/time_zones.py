"""Times whose zone is only an abbreviation. CST is both China's and Chicago's, so none is guessed."""

from datetime import datetime
from zoneinfo import ZoneInfo

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.reading.parts import Part


def refuse_foreign_abbreviations(db: Database, part: Part, column: str, zone: str) -> None:
    """A time with an abbreviation of the workspace's own zone counts as it is written."""
    own = {
        "GMT",
        *(datetime(datetime.now().year, month, 1, tzinfo=ZoneInfo(zone)).tzname() for month in (1, 7)),
    }
    for row in db.local.rows("reading/times.abbreviations", path=part.path, field=part.fields[column]):
        if row["abbreviation"] not in own:
            raise InputError(
                f"{part.place(row['line'])}, column '{column}': the time is in {row['abbreviation']}, and "
                f"the workspace is in {zone}. An abbreviation can stand for several zones, so the day is not "
                "known. Export the times with an offset such as -05:00, or set `schedule.timezone` in "
                "churn.yml to their zone."
            )

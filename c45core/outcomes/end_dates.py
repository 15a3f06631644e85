"""Finding the column of an extract that says when its labelled leavers left."""

from dataclasses import dataclass

from c45core.engine.database import Database
from c45core.warehouse.contract import source_of
from c45core.warehouse.snapshots import Snapshot

MIN_DATED_LEAVERS = 0.9
# Either most stayers share one mark for "no end" (others ended for a reason that is not churn), or their
# dates differ, as paid-until dates do, but nearly all are later than the leavers' dates.
MIN_OPEN_STAYERS, MAX_ENDED_STAYERS = 0.75, 0.02


@dataclass(frozen=True)
class EndDates:
    column: str
    leavers: dict[str, int]  # by the month of their end date, in order


def find_end_dates(db: Database, snapshot: Snapshot) -> list[EndDates]:
    """Return each column in which the leavers have an end date and the stayers have none yet."""
    stayers = snapshot.labelled - snapshot.churned
    if not (snapshot.churned and stayers and snapshot.columns):
        return []
    types = {source_of(name): kind for name, kind in snapshot.columns.items()}
    shares = db.row("outcomes/end_dates.dated_shares", table=snapshot.table, types=types)
    found = []
    for name, kind in snapshot.columns.items():
        if shares[source := source_of(name)] < 0.5:
            continue
        rows = db.rows("outcomes/end_dates.leavers_by_month", table=snapshot.table, source=source, type=kind)
        if sum(row["leavers"] for row in rows) >= MIN_DATED_LEAVERS * snapshot.churned and (
            rows[0]["open_stayers"] >= MIN_OPEN_STAYERS * stayers
            or rows[0]["ended_stayers"] <= MAX_ENDED_STAYERS * stayers
        ):
            found.append(EndDates(name, {row["month"]: row["leavers"] for row in rows}))
    return found

"""Finding the columns that only count time, such as tenure or the months left in a contract."""

from collections.abc import Sequence

from c45core.engine.database import Database
from c45core.reading.months import add_months
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import Snapshot, list_snapshots, snapshots_select

SAMPLE_ROWS = 5_000
# Not every subscriber takes the step, because a countdown starts again when the contract is renewed.
MIN_SHARE_IN_STEP = 0.75
# Steps count as the same within this share, since a tenure in years is rounded.
STEP_TOLERANCE = 0.25


def find_time_counters(
    db: Database, contract: Contract, snapshot: Snapshot, names: Sequence[str]
) -> set[str]:
    """Return the numeric columns that moved by the same step for most subscribers since the month before.

    The trend of such a column repeats the column itself, in a form that nobody can read.
    """
    previous = snapshot.month and add_months(snapshot.month, -1)
    before = [other for other in list_snapshots(db) if previous and other.month == previous and other.has_ids]
    if not (before and names):
        return set()
    rows = db.rows(
        "attributes/time_counters",
        now=snapshots_select(db, [snapshot], contract, names),
        before=snapshots_select(db, before, contract, names),
        sources=[*map(source_of, names)],
        one_in=1 + snapshot.rows // SAMPLE_ROWS,
        min_share=MIN_SHARE_IN_STEP,
        tolerance=STEP_TOLERANCE,
    )
    return {names[row["position"]] for row in rows}

"""Finding the columns that describe the day of export, such as a status or the total paid.

Copied into earlier months, such a column tells a model what happened later. Each column is compared among
subscriptions that started in the same month, since whatever the start explains was known at the start.
"""

from collections.abc import Sequence

from c45core.engine.database import Database, Record, Relation
from c45core.tree.cases import Column

MAX_ROWS, COLUMNS_PER_QUERY, MAX_CATEGORIES = 50_000, 25, 3
# With fewer comparable rows, or a feature that hardly varies among them, any share is chance.
MIN_FREEDOM, MIN_SQUARES = 30, 4
# The share of a column's variance that the end explains. A yearly plan, which can end only in
# certain months, reaches 0.45 in simulations.
MIN_EXPLAINED = 0.6
# A weaker dependence is judged by its shape, if there are enough rows to see one.
MIN_FITTED, MIN_FREEDOM_FOR_SHAPE = 0.05, 1000
# A total or a flag depends on the end smoothly, so the two slopes fit most of what the end explains. In
# simulations they fit 0.85 or more of it, and at most 0.45 for a plan that ends in certain months.
MIN_SMOOTH_SHARE = 0.6
# The other slope is below this share of the main one.
MAX_RATIO_OF_TOTAL, MAX_RATIO_OF_FLAG = 0.12, 0.25


def find_export_day_columns(
    db: Database, table: Relation, columns: Sequence[Column], known: Sequence[str] = ()
) -> list[str]:
    """Return the names of the columns that depend on how subscriptions ended, or on how long they lasted.

    `table` has `start_month` and `last_month` as integers, `has_ended`, and the columns. `known` names
    further integer columns, below 10,000, that were known at the start, such as the length of a term.
    """
    found = []
    for first in range(0, len(columns), COLUMNS_PER_QUERY):
        batch = columns[first : first + COLUMNS_PER_QUERY]
        features = db.rows(
            "ingest/export_day",
            table=table,
            columns=batch,
            sources=[column.source for column in batch],
            known=["start_month", *known],
            max_rows=MAX_ROWS,
            max_categories=MAX_CATEGORIES,
            min_freedom=MIN_FREEDOM,
            min_squares=MIN_SQUARES,
        )
        positions = {feature["attribute"] for feature in features if _depends_on_the_end(feature)}
        found += [batch[position].name for position in sorted(positions)]
    return found


def _depends_on_the_end(feature: Record) -> bool:
    """A cause of churn goes with ending and with lasting briefly, in equal measure.

    Under proportional hazards its two slopes are opposite and equal. A running total depends only on the time
    that it had to grow, and a flag that is set on leaving depends only on having ended.
    """
    # The start may explain a flag such as "renewed" too, because old terms have all run out by now.
    if max(feature["explained"], feature["explained_by_state"]) >= MIN_EXPLAINED:
        return True
    if (feature["fitted"] or 0) < MIN_FITTED or feature["freedom"] < MIN_FREEDOM_FOR_SHAPE:
        return False
    if feature["fitted"] < MIN_SMOOTH_SHARE * feature["explained"]:
        return False
    by_ending, by_lasting = abs(feature["by_ending"]), abs(feature["by_lasting"])
    return bool(by_ending < MAX_RATIO_OF_TOTAL * by_lasting or by_lasting < MAX_RATIO_OF_FLAG * by_ending)

"""Inferring what a label means from the end dates in the extract: will leave, just left, or ever left."""

from collections import Counter
from collections.abc import Sequence

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.outcomes.settings import OutcomeSettings
from c45core.reading.months import add_months
from c45core.warehouse.contract import source_of
from c45core.warehouse.snapshots import Snapshot, current_series, list_snapshots
from c45core.wording import Message

MIN_LEAVERS = 20
MIN_LEFT_ALREADY = 0.9
# A horizon need not begin on the first of a month, and a notice period moves some end dates beyond it.
EXTRA_MONTHS, MIN_WITHIN_HORIZON = 2, 2 / 3
MIN_DATED_LEAVERS = 0.9
# In a column of end dates, either most stayers share one mark for "no end" (others ended for a reason that is
# not churn), or their dates differ, as paid-until dates do, but nearly all are later than the leavers' dates.
MIN_OPEN_STAYERS, MAX_ENDED_STAYERS = 0.75, 0.02

EndDates = dict[str, int]  # the number of leavers, by the month of their end date


def resolve_label_meaning(
    db: Database, snapshots: Sequence[Snapshot], settings: OutcomeSettings
) -> tuple[OutcomeSettings, Message | None]:
    """Set `label_means` if it is unset and a panel's leavers had left by the end of their own month."""
    if not settings.uses_own_labels or not (
        column := _column_showing_past_leavers(db, snapshots, settings.horizon)
    ):
        return settings, None
    if settings.label_means == "will_leave":
        return settings, Message("note_label_looks_past", {"column": column})
    resolved = settings.model_copy(update={"label_means": "left_this_month"})
    return resolved, Message("note_label_is_past", {"column": column})


def refuse_ever_left(db: Database, settings: OutcomeSettings, window: int) -> None:
    """Refuse a label whose leavers left over a much longer time than the horizon.

    Only the `window` of snapshots that a model would be trained on is checked.
    """
    stored = list_snapshots(db)
    if not resolve_label_meaning(db, stored, settings)[0].uses_own_labels:
        return
    followed = [s for s in stored if s.month and s.has_ids][:-1]  # Absence may give these their outcomes.
    training_months = current_series([s for s in stored if s.labelled or s in followed])[-window:]
    for snapshot in (s for s in training_months if s.churned >= MIN_LEAVERS):
        columns = _find_end_dates(db, snapshot)
        if columns and not any(_fit_the_horizon(ends, settings) for ends in columns.values()):
            # Start dates may pass for end dates too, so the column with the latest dates is named.
            column = max(columns, key=lambda name: max(columns[name]))
            raise InputError(_explain_ever_left(snapshot, column, columns[column], settings.horizon))


def _find_end_dates(db: Database, snapshot: Snapshot) -> dict[str, EndDates]:
    """Return each column in which the leavers have an end date and the stayers have none yet."""
    stayers = snapshot.labelled - snapshot.churned
    if not (snapshot.churned and stayers and snapshot.columns):
        return {}
    types = {source_of(name): kind for name, kind in snapshot.columns.items()}
    # Only DuckDB can read every form of date, so it gets a sample, and the counts of each value.
    with db.create_local_table("outcomes/end_dates.some_leavers", table=snapshot.table) as sample:
        shares = db.local.row("outcomes/end_dates.dated_shares", table=sample, types=types)
    columns = {}
    for name, kind in snapshot.columns.items():
        if shares[source := source_of(name)] < 0.5:
            continue
        with db.create_local_table(
            "outcomes/end_dates.by_value", table=snapshot.table, source=source
        ) as counts:
            rows = db.local.rows(
                "outcomes/end_dates.leavers_by_month", table=counts, source=source, type=kind
            )
        if sum(row["leavers"] for row in rows) >= MIN_DATED_LEAVERS * snapshot.churned and (
            rows[0]["open_stayers"] >= MIN_OPEN_STAYERS * stayers
            or rows[0]["ended_stayers"] <= MAX_ENDED_STAYERS * stayers
        ):
            columns[name] = {row["month"]: row["leavers"] for row in rows}
    return columns


def _column_showing_past_leavers(db: Database, snapshots: Sequence[Snapshot], horizon: int) -> str | None:
    """Return a column whose dates show that labelled leavers had left by the end of their row's month.

    The first months decide, so that loading a new month does not change the answer.
    """
    panel = {s.name: s for s in snapshots if s.month and s.has_ids and s.labelled}
    steps = range(1, horizon + 1)
    if not any(all(add_months(month, step) in panel for step in steps) for month in panel):
        return None  # No label could be paired with an earlier row.
    leavers, past = 0, Counter[str]()
    for month, snapshot in panel.items():
        leavers += snapshot.churned
        for column, ends in _find_end_dates(db, snapshot).items():
            past[column] += sum(count for ended, count in ends.items() if ended <= month)
        if leavers >= MIN_LEAVERS:
            return next((name for name in past if past[name] >= MIN_LEFT_ALREADY * leavers), None)
    return None


def _fit_the_horizon(ends: EndDates, settings: OutcomeSettings) -> bool:
    """Whether some stretch of months, a little longer than the horizon, holds most of the end dates."""
    steps = range(settings.months_to_wait + EXTRA_MONTHS)
    most = max(sum(ends.get(add_months(first, step), 0) for step in steps) for first in ends)
    return most >= MIN_WITHIN_HORIZON * sum(ends.values())


def _explain_ever_left(snapshot: Snapshot, column: str, ends: EndDates, horizon: int) -> Message:
    is_named = snapshot.month and snapshot.has_ids
    return Message(
        "label_means_ever_left",
        {
            "source": snapshot.source,
            "label": snapshot.label_column,
            "horizon": horizon,
            "column": column,
            "leavers": snapshot.churned,
            "first": min(ends),
            "last": max(ends),
            "remedy": Message("export_monthly_rows" if is_named else "export_or_name_monthly_rows"),
        },
        "error",
    )

"""The views that a notebook's SQL reads, with the user's own column names. They store nothing."""

import pyarrow as pa

from c45core.campaign.list_columns import LIST_COLUMNS
from c45core.engine.database import ROWS, Database
from c45core.engine.queries import render
from c45core.reading.names import distinct_name, find_name, name_key
from c45core.report.history import month_history
from c45core.scores.scorings import scorings_by_month
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import list_snapshots, typed_select

VIEWS = ("months", "subscribers", "scores", "targets", "control", "outcomes", "contacts")
LIST_VIEW_COLUMNS = {name: column for name, column in LIST_COLUMNS.items() if column.view_position}
# The id has the same name in all views, so that they can be joined. That name must be none of these.
VIEW_COLUMNS = (
    "month",
    "model_version",
    "seen_in_training",
    "eligible",
    "churned",
    "accepted",
    "cost",
    *LIST_VIEW_COLUMNS,
)
MONTHS_SCHEMA = pa.schema(
    {
        "month": pa.string(),
        "subscribers": pa.int64(),
        "leavers": pa.int64(),
        "churn_rate": pa.float64(),
        "model_version": pa.string(),
        "expected_leavers": pa.float64(),
        "targets": pa.int64(),
        "control": pa.int64(),
        "contacted": pa.int64(),
        "is_stale": pa.bool_(),
    }
)


def id_name(contract: Contract) -> str:
    return contract.id or "row"


def create_views(db: Database, contract: Contract) -> None:
    """Create the views on this connection. Some hide stored tables, so only a user's SQL may follow."""
    id = distinct_name(id_name(contract), VIEW_COLUMNS)
    scoring_ids = [scoring.scoring_id for scoring in scorings_by_month(db).values()]
    columns = sorted(LIST_VIEW_COLUMNS.items(), key=lambda item: item[1].view_position or 0)
    selects = {
        "months": render(ROWS, table=db.register(months_table(db))),
        "subscribers": _subscribers_select(db, contract, id),
        "scores": render("workspace/views.scores", id=id, scoring_ids=scoring_ids),
        "targets": render("workspace/views.selected", id=id, columns=columns, is_control=False),
        "control": render("workspace/views.selected", id=id, columns=columns, is_control=True),
        "outcomes": render("workspace/views.outcomes", id=id),
        "contacts": render("workspace/views.contacts", id=id),
    }
    db.local.execute("workspace/views.create_and_seal", selects=selects)


def months_table(db: Database) -> pa.Table:
    rows = [
        {
            "month": month.name,
            "subscribers": month.subscribers,
            "leavers": month.outcome and month.outcome.churned,
            "churn_rate": month.churn_rate,
            "model_version": month.last_scoring and month.last_scoring.version,
            "expected_leavers": month.scoring and month.scoring.expected_leavers,
            "targets": month.campaign and month.campaign.targets,
            "control": month.campaign and month.campaign.control,
            "contacted": month.campaign and month.campaign.contacted,
            "is_stale": month.is_stale,
        }
        for month in month_history(db)
    ]
    return pa.Table.from_pylist(rows, MONTHS_SCHEMA)


def _subscribers_select(db: Database, contract: Contract, id: str) -> str:
    snapshots = list_snapshots(db)
    stored = {
        name_key(name): (name, kind) for snapshot in snapshots for name, kind in snapshot.columns.items()
    }
    # An analyst may want the columns that the models are told to ignore.
    types = {contract.find(name) or name: kind for name, kind in stored.values()}
    types |= {name: kind for name, kind in contract.columns.items() if name in types and kind != "ignore"}
    typed = contract.with_columns(types)
    columns = typed.typed_columns()
    headers = {}
    for column in columns:
        prefix = "extract_" if find_name(column.name, [id, "month"]) else ""
        headers[column.source] = prefix + contract.header_of(column.name)
    selects = {snapshot.name: typed_select(db, snapshot, typed, columns) for snapshot in snapshots}
    return render("workspace/views.subscribers", id=id, selects=selects, headers=headers)

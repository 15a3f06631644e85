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
VIEW_COLUMNS = ("month", "model_version", "seen_in_training", "eligible", "churned", "accepted", "cost")


def id_name(contract: Contract) -> str:
    return contract.id or "row"


def create_views(db: Database, contract: Contract) -> None:
    """Create the views on this connection. Some hide stored tables, so only a user's SQL may follow."""
    id = distinct_name(id_name(contract), [*VIEW_COLUMNS, *LIST_VIEW_COLUMNS])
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
    months = month_history(db)
    columns = {
        "month": ("string", [each.name for each in months]),
        "subscribers": ("int64", [each.subscribers for each in months]),
        "leavers": ("int64", [each.outcome and each.outcome.churned for each in months]),
        "churn_rate": ("double", [each.churn_rate for each in months]),
        "model_version": ("string", [each.last_scoring and each.last_scoring.version for each in months]),
        "expected_leavers": ("double", [each.scoring and each.scoring.expected_leavers for each in months]),
        "targets": ("int64", [each.campaign and each.campaign.targets for each in months]),
        "control": ("int64", [each.campaign and each.campaign.control for each in months]),
        "contacted": ("int64", [each.campaign and each.campaign.contacted for each in months]),
        "is_stale": ("bool", [each.is_stale for each in months]),
    }
    return pa.table({name: pa.array(values, kind) for name, (kind, values) in columns.items()})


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

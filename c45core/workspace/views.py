"""The documented views, under the user's own column names. They are temporary, and store nothing."""

import pyarrow as pa

from c45core.engine.database import Database
from c45core.reading.names import distinct_name, find_name, name_key
from c45core.report.history import month_history
from c45core.scores.ledger import standing_scorings
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import list_snapshots, typed_select

VIEWS = ("months", "subscribers", "scores", "targets", "control", "outcomes", "contacts")
# The id has one name in all views, so that they join, and it must be none of these.
VIEW_COLUMNS = (
    *("month", "churn_probability", "rank", "model_version", "seen_in_training", "eligible", "offer"),
    *("reason_1", "reason_2", "reason_3", "churned", "accepted", "cost"),
)
MONTH_RECORDS = "month_records"


def id_name(contract: Contract) -> str:
    return contract.id or "row"


def create_views(db: Database, contract: Contract) -> None:
    """Some hide the warehouse's own tables, so nothing but a user's query may follow."""
    id = distinct_name(id_name(contract), VIEW_COLUMNS)
    scoring_ids = [one.scoring_id for one in standing_scorings(db).values()]
    create_months(db)
    _create_subscribers(db, contract, id)
    db.view("scores", "workspace/views.scores", id=id, scoring_ids=scoring_ids)
    db.view("targets", "workspace/views.selected", id=id, is_control=False)
    db.view("control", "workspace/views.selected", id=id, is_control=True)
    db.view("outcomes", "workspace/views.outcomes", id=id)
    db.view("contacts", "workspace/views.contacts", id=id)


def create_months(db: Database) -> None:
    records = [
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
    db.put(MONTH_RECORDS, pa.Table.from_pylist(records))
    db.view("months", "workspace/views.months", records=MONTH_RECORDS)


def _create_subscribers(db: Database, contract: Contract, id: str) -> None:
    snapshots = list_snapshots(db)
    stored = {name_key(name): (name, kind) for one in snapshots for name, kind in one.columns.items()}
    # An analyst may want the columns that the models are told to ignore.
    types = {contract.find(name) or name: kind for name, kind in stored.values()}
    types |= {name: kind for name, kind in contract.columns.items() if name in types and kind != "ignore"}
    typed = contract.with_columns(types)
    columns = typed.typed_columns()
    db.view(
        "subscribers",
        "workspace/views.subscribers",
        id=id,
        snapshots=[(one.name, typed_select(db, one, typed, columns)) for one in snapshots],
        columns=[
            (one.source, "extract_" * bool(find_name(one.name, [id, "month"])) + contract.header_of(one.name))
            for one in columns
        ],
    )

# OLD module -> c45core.evaluation.holdout (keep_seen is create_seen_table)
from c45core.engine.database import ROWS, Database
from c45core.evaluation.holdout import create_seen_table
from c45core.evaluation.holdout import may_have_seen as may_have_seen
from c45core.models.document import ChurnModel
from c45core.warehouse.snapshots import Snapshot


def keep_seen(db: Database, table: str, model: ChurnModel, snapshot: Snapshot) -> None:
    with create_seen_table(db, model, snapshot) as seen:
        db.keep(table, ROWS, table=seen)

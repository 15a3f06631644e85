"""The warehouse's uplift trees, so that reading one needs no MLflow."""

from c45core.engine.database import Database
from c45core.trials.document import UpliftModel


def save_uplift(db: Database, model: UpliftModel) -> None:
    """Make it the newest, in place of any earlier one from its source."""
    position = 1 + max((row["position"] for row in db.local.records("uplift_models")), default=0)
    record = {"position": position, "document": model.to_json()}
    db.local.store_records("uplift_models", {"source": model.source}, [record])


def newest_uplift(db: Database, source: str | None = None) -> UpliftModel | None:
    key = {} if source is None else {"source": source}
    records = db.local.records("uplift_models", order="position desc", **key)
    return UpliftModel.from_json(records[0]["document"]) if records else None


def forget_uplift(db: Database, trial: str) -> None:
    for record in db.local.records("uplift_models"):
        if trial in UpliftModel.from_json(record["document"]).trials:
            db.local.store_records("uplift_models", {"source": record["source"]}, [])

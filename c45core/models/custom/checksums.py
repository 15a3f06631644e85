"""The warehouse's record of the pickles that this workspace made. No other pickle is loaded.

The copies of model documents cannot serve as that record, because some of them come from the registry.
"""

from collections.abc import Iterable

from c45core.engine.database import Database
from c45core.models.custom.model import CustomModel


def record_checksums(db: Database, models: Iterable[CustomModel]) -> None:
    for model in models:
        db.local.store_records("estimator_checksums", {"checksum": model.checksum}, [{"name": model.name}])


def is_recorded(db: Database, model: CustomModel) -> bool:
    return bool(db.local.records("estimator_checksums", checksum=model.checksum))

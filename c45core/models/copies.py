"""The warehouse's copies of the model documents, so that reading one needs no registry."""

import json
from dataclasses import asdict
from functools import lru_cache

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.models.document import ChurnModel
from c45core.models.versions import Decision, list_versions
from c45core.records import utc_now


def save_model(db: Database, version: str, model: ChurnModel, decision: Decision | None = None) -> None:
    """Store a version once, and add its decision later. Another registry's model of that number gives way."""
    stored = list_versions(db).get(version)
    if stored is not None and stored.fingerprint != model.training.fingerprint:
        stored = None
    if stored is not None and decision in (None, stored.decision):
        return
    record = {
        "fingerprint": model.training.fingerprint,
        "trained_at": stored.trained_at if stored else utc_now(),
        "sources": json.dumps([asdict(source) for source in model.training.sources]),
        "decision": decision and json.dumps(asdict(decision)),
        "document": model.to_json(),
    }
    with db.local.transaction():
        db.local.store_records("models", {"version": version}, [record])
        db.local.store_records("gain_tables", {"version": version}, [*map(asdict, model.training.gains)])


def load_model(db: Database, version: str) -> ChurnModel:
    records = db.local.records("models", version=version)
    if not records:
        raise InputError(f"The warehouse has no model version {version}. `churn status` lists the versions.")
    return _parse(records[0]["document"])


# Each step of a run loads the champion anew, and its companions take a while to parse.
_parse = lru_cache(maxsize=2)(ChurnModel.from_json)

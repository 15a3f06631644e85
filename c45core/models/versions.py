"""The warehouse's copies of the model versions, with their gain tables. The registry names the champion."""

import json
from dataclasses import asdict, dataclass
from functools import lru_cache

from c45core.campaign.decision import Decision
from c45core.campaign.records import replace_rows, utc_now
from c45core.data.snapshots import list_snapshots
from c45core.data.warehouse import transaction
from c45core.engine.duck import Database
from c45core.errors import InputError
from c45core.models.document import ChurnModel
from c45core.outcomes.derive import list_outcomes

# Begins the fingerprint of outcomes that lie on a cluster. The warehouse cannot tell whether they changed.
ELSEWHERE = "spark:"


@dataclass(frozen=True)
class StoredModel:
    version: str
    fingerprint: str
    trained_at: str  # UTC
    months: tuple[str, ...]
    is_stale: bool  # a month that it learnt from, or that month's outcomes, have been corrected since
    decision: Decision | None


def save_model(db: Database, version: str, model: ChurnModel, decision: Decision | None = None) -> None:
    """Store a version once, and add its decision later. Another registry's model of that number gives way."""
    stored = next((one for one in list_models(db) if one.version == version), None)
    if stored is not None and stored.fingerprint != model.training.fingerprint:
        stored = None
    if stored is not None and decision in (None, stored.decision):
        return
    row = {
        "fingerprint": model.training.fingerprint,
        "trained_at": stored.trained_at if stored else utc_now(),
        "sources": json.dumps([asdict(source) for source in model.training.sources]),
        "decision": decision and json.dumps(asdict(decision)),
        "document": model.to_json(),
    }
    with transaction(db):
        replace_rows(db, "models", {"version": version}, [row])
        replace_rows(db, "gain_tables", {"version": version}, [asdict(gain) for gain in model.training.gains])


def load_model(db: Database, version: str) -> ChurnModel:
    rows = db.fetch("campaign/stored_models", version=version).to_pylist()
    if not rows:
        raise InputError(f"The warehouse has no model version {version}. `churn status` lists the versions.")
    return _parse(rows[0]["document"])


def list_models(db: Database) -> list[StoredModel]:
    snapshots = {snapshot.name: snapshot.fingerprint for snapshot in list_snapshots(db)}
    outcomes = {outcome.month: outcome.fingerprint for outcome in list_outcomes(db) if outcome.is_accepted}
    models = []
    for row in db.fetch("campaign/stored_models", version=None).to_pylist():
        sources = json.loads(row["sources"])
        is_stale = any(
            snapshots.get(source["name"]) != source["snapshot_fingerprint"]
            or outcomes.get(source["name"]) != source["outcome_fingerprint"]
            for source in sources
            if not source["outcome_fingerprint"].startswith(ELSEWHERE)
        )
        months = tuple(source["name"] for source in sources)
        decision = row["decision"] and Decision(**json.loads(row["decision"]))
        models.append(
            StoredModel(
                row["version"], row["fingerprint"], str(row["trained_at"]), months, is_stale, decision
            )
        )
    return models


# Each step of a run loads the champion anew, and its companions take a while to parse.
_parse = lru_cache(maxsize=2)(ChurnModel.from_json)

"""Scoring a month, and putting the scores on record."""

import json
from typing import Any

from c45core.attributes.derived import read_fingerprints, sources_of
from c45core.attributes.eligibility import eligibility_reads, keep_eligible
from c45core.engine.database import Database
from c45core.models.document import ChurnModel, save_model
from c45core.outcomes.months import is_known, list_outcomes
from c45core.progress import stage
from c45core.records import utc_now
from c45core.scores.forecast import leavers_range
from c45core.scores.scorings import Scoring, list_scorings
from c45core.warehouse.contacts import view_contact_weights
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot, get_snapshot

SUBSCRIBERS, SCORED, RANKED, WEIGHTS = "issue_subscribers", "issue_scored", "issue_ranked", "issue_weights"
UNITS, ELIGIBLE = "issue_units", "issue_eligible"


def score_snapshot(
    db: Database, model: ChurnModel, version: str, month: str, contract: Contract | None = None
) -> Scoring:
    """Put a month's scores on record. Those that this version has already given for it are issued again.

    `contract` says who is eligible today; by default the model's own does.
    """
    snapshot, contract = get_snapshot(db, month), contract or model.contract
    model.inputs.require(snapshot)
    save_model(db, version, model)
    is_retrospective, scorings = is_known(db, month), list_scorings(db)
    for scoring in reversed(scorings):
        is_same = (scoring.month, scoring.version, scoring.condition) == (
            month,
            version,
            contract.eligible,
        ) and not scoring.is_stale
        if is_same and scoring.is_retrospective <= is_retrospective:
            db.local.execute("scores/scorings.reissue", scoring_id=scoring.scoring_id)
            return scoring

    derived = [*model.inputs.derived.values(), *eligibility_reads(db, contract, [snapshot])]
    reads = read_fingerprints(db, snapshot.month, sources_of(derived))
    key = {"scoring_id": len(scorings) + 1}
    record = {
        "month": month,
        "version": version,
        "snapshot_fingerprint": snapshot.fingerprint,
        "model_fingerprint": model.training.fingerprint,
        "issued_at": utc_now(),
        "turn": 0,
        "is_retrospective": is_retrospective,
        "reads": json.dumps(reads) if reads else None,
        "condition": contract.eligible,
    }
    with db.temporary(SUBSCRIBERS, RANKED, SCORED, WEIGHTS, UNITS, ELIGIBLE):
        model.inputs.view(db, SUBSCRIBERS, [snapshot])
        with stage(0.8, units=snapshot.rows):
            model.predictor.keep_scores(db, SUBSCRIBERS, ["id"], SCORED)
        db.view_ranked(RANKED, SCORED, highest="churn_probability", ties="id")
        view_contact_weights(db, WEIGHTS)
        eligible = keep_eligible(db, ELIGIBLE, contract, [snapshot])
        with db.local.transaction():
            db.store(
                "scores",
                key,
                "scores/score_rows",
                eligible=eligible,
                **key,
                **_score_rows(db, model, snapshot),
            )
            totals = db.row("scores/scorings.totals", month=month, is_retrospective=is_retrospective, **key)
            if not is_retrospective:
                at_risk = (totals["eligible"] or totals["subscribers"]) - totals["left_already"]
                low, high = leavers_range(db, model, month, totals["expected_leavers"], at_risk)
                totals |= {"expected_low": low, "expected_high": high}
            db.local.store_records("scorings", key, [record | totals])
            db.local.execute("scores/scorings.reissue", **key)
    return list_scorings(db)[-1]


def _score_rows(db: Database, model: ChurnModel, snapshot: Snapshot) -> dict[str, Any]:
    """What the query needs to tell whose outcome was known already, and whom the model learnt from."""
    outcomes = {outcome.month: outcome for outcome in list_outcomes(db) if outcome.is_accepted}
    source = next((one for one in model.training.sources if one.is_of(snapshot)), None)
    learnt = source and outcomes.get(source.name)
    # If its outcomes have been corrected since, nothing tells which rows had one then: count them all.
    is_unchanged = source and learnt and learnt.fingerprint == source.outcome_fingerprint
    folding = model.training.split_groups if source else None
    if folding:
        folding.keep_units(db, UNITS, [snapshot], model.contract)
    return {
        "units": folding and UNITS,
        "snapshot": snapshot,
        "ranked": RANKED,
        "weights": WEIGHTS,
        "probabilities": sorted({"p_c45", *model.predictor.outputs}),
        "trained_as": source and source.name,
        "is_all_learnt": not (is_unchanged and learnt and learnt.known < snapshot.rows),
        "is_all_known": snapshot.name in outcomes and outcomes[snapshot.name].known == snapshot.rows,
        "holds_out": model.training.holds_out,
    }

"""Scoring a snapshot, and storing the scores."""

import json
from contextlib import nullcontext

from c45core.attributes.derived import read_fingerprints, sources_of
from c45core.attributes.eligibility import create_eligible_table, eligibility_reads
from c45core.engine.database import Database, Record
from c45core.models.document import ChurnModel, save_model
from c45core.outcomes.months import is_known, list_outcomes
from c45core.progress import stage
from c45core.records import utc_now
from c45core.scores.forecast import leavers_interval
from c45core.scores.scorings import Scoring, list_scorings
from c45core.warehouse.contacts import create_contact_weights
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot, get_snapshot


def score_snapshot(
    db: Database, model: ChurnModel, version: str, month: str, contract: Contract | None = None
) -> Scoring:
    """Score a month and store the scores. If this version has scored it already, reissue those scores.

    `contract` says who is eligible today; by default the model's own contract does.
    """
    snapshot, contract = get_snapshot(db, month), contract or model.contract
    model.inputs.require(snapshot)
    save_model(db, version, model)
    is_retrospective, scorings = is_known(db, month), list_scorings(db)
    for scoring in reversed(scorings):
        is_same = (scoring.month, scoring.version, scoring.condition) == (month, version, contract.eligible)
        if is_same and not scoring.is_stale and (is_retrospective or not scoring.is_retrospective):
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
        "turn": 0,  # set by `reissue` below
        "is_retrospective": is_retrospective,
        "reads": json.dumps(reads) if reads else None,
        "condition": contract.eligible,
    }
    with model.inputs.create_view(db, [snapshot]) as subscribers, stage(0.8, units=snapshot.rows):
        scored = model.score(db, subscribers, ["id"])
    groups = model.training.split_groups if model.training.includes(snapshot) else None
    with (
        scored,
        db.create_ranked_view(scored, highest="churn_probability", ties="id") as ranked,
        create_contact_weights(db) as weights,
        create_eligible_table(db, contract, [snapshot]) or nullcontext() as eligible,
        groups.create_unit_table(db, [snapshot], model.contract) if groups else nullcontext() as units,
        db.local.transaction(),
    ):
        tables = {"ranked": ranked, "weights": weights, "eligible": eligible, "units": units}
        overlap = _training_overlap(db, model, snapshot)
        db.store("scores", key, "scores/score_rows", members=model.members, overlap=overlap, **key, **tables)
        totals = db.row("scores/scorings.totals", month=month, is_retrospective=is_retrospective, **key)
        if not is_retrospective:
            at_risk = (totals["eligible"] or totals["subscribers"]) - totals["left_already"]
            low, high = leavers_interval(db, model, month, totals["expected_leavers"], at_risk)
            totals |= {"expected_low": low, "expected_high": high}
        db.local.store_records("scorings", key, [record | totals])
        db.local.execute("scores/scorings.reissue", **key)
    return list_scorings(db)[-1]


def _training_overlap(db: Database, model: ChurnModel, snapshot: Snapshot) -> Record:
    """Return what the query needs to tell whose outcome was already known, and who was trained on."""
    outcomes = {outcome.month: outcome for outcome in list_outcomes(db) if outcome.is_accepted}
    source = next((source for source in model.training.sources if source.is_of(snapshot)), None)
    labels = outcomes.get(source.name) if source else None
    # If the outcomes have been corrected since training, nothing tells which rows had one: count them all.
    is_unchanged = source and labels and labels.fingerprint == source.outcome_fingerprint
    return {
        "month": snapshot.name,
        "is_all_known": snapshot.name in outcomes and outcomes[snapshot.name].known == snapshot.rows,
        "trained_as": source.name if source else None,  # the snapshot's name in the training data
        "is_all_labelled": not (is_unchanged and labels and labels.known < snapshot.rows),  # in training
        "holds_out": model.training.holds_out,
    }

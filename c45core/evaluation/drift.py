"""How far a month's attributes and scores have moved from those that the model was trained on."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import pyarrow as pa

from c45core.data.contract import MIN_SHARING, source_of
from c45core.data.snapshots import get_snapshot
from c45core.engine.database import Database
from c45core.evaluation.drift_record import Drift, stored_drift
from c45core.evaluation.profiles import SCORE
from c45core.evaluation.settings import DriftSettings
from c45core.models.document import ChurnModel
from c45core.models.figures import Profile
from c45core.tree.model import OTHER

# Among few subscribers, chance alone gives a large index. A warning needs several times that.
CHANCE_FACTOR = 3

SUBSCRIBERS, SCORES, BEFORE, NOW = "drift_subscribers", "drift_scores", "drift_before", "drift_now"
EVERYBODY = "drift_everybody"


def measure_drift(
    db: Database, model: ChurnModel, version: str, month: str, scoring_id: int, settings: DriftSettings
) -> list[Drift]:
    """Measure and store the drift of a month, and of the scores that this version gave it.

    A month that the model learnt from may differ from its others, but is nothing to warn of.
    """
    snapshot = get_snapshot(db, month)
    attributes = [profile for profile in model.profiles if not profile.is_score]
    scores = [profile for profile in model.profiles if profile.is_score]
    with db.temporary(SUBSCRIBERS, SCORES, BEFORE, NOW, EVERYBODY):
        model.inputs.only(profile.column for profile in attributes).view(db, EVERYBODY, [snapshot])
        db.view(SCORES, "scores/ledger.eligible_scores", scoring_id=scoring_id)
        db.view(
            SUBSCRIBERS,
            "evaluation/profiles.among",
            table=EVERYBODY,
            scores=model.contract.eligible and SCORES,
        )
        drifts = [
            _drift(profile, row, settings)
            for table, profiles in ((SUBSCRIBERS, attributes), (SCORES, scores))
            for profile, row in zip(profiles, _compare(db, table, profiles, model), strict=True)
        ]
    if model.training.saw(snapshot):
        drifts = [replace(drift, warning=None) for drift in drifts]
    db.local.store_records("drift", {"month": month}, [asdict(one) | {"version": version} for one in drifts])
    return stored_drift(db, month)


def _compare(
    db: Database, table: str, profiles: Sequence[Profile], model: ChurnModel
) -> list[dict[str, Any]]:
    if not profiles:
        return []
    before = {
        "position": [position for position, profile in enumerate(profiles) for _ in profile.bins],
        "bin": pa.array([bin for profile in profiles for bin in profile.bins], pa.string()),
        "weight": [weight for profile in profiles for weight in profile.weights],
    }
    db.local.put(BEFORE, pa.table(before))
    binning = [(SCORE.source if one.is_score else source_of(one.column), one.edges) for one in profiles]
    db.keep_local(NOW, "evaluation/bin_weights", table=table, columns=binning, weight=None)
    return db.local.rows(
        "evaluation/drift",
        before=BEFORE,
        now=NOW,
        months=len(model.training.months),
        other=OTHER,
        rare=MIN_SHARING,
    )


def _drift(profile: Profile, row: dict[str, Any], settings: DriftSettings) -> Drift:
    is_category = profile.edges is None
    drift = Drift(
        profile.column,
        profile.is_score,
        row["psi"],
        row["missing_before"],
        row["missing_now"],
        row["new_bins"] if is_category else 0,
        row["new_share"] if is_category else 0.0,
    )
    signs = []
    if drift.psi > max(settings.psi_warning, CHANCE_FACTOR * row["psi_by_chance"]):
        signs.append(f"PSI {drift.psi:.2f}")
    if abs(drift.missing_now - drift.missing_before) > settings.missing_warning:
        signs.append(f"{drift.missing_now:.0%} missing, against {drift.missing_before:.0%}")
    if drift.new_share > CHANCE_FACTOR * row["new_share_by_chance"]:
        values = "a new value" if drift.new_categories == 1 else f"{drift.new_categories:,} new values"
        signs.append(f"{values} for {drift.new_share:.1%} of the subscribers")
    if not signs:
        return drift
    subject = "The scores have" if drift.is_score else f"'{drift.column}' has"
    return replace(drift, warning=f"{subject} drifted since training: {'; '.join(signs)}.")

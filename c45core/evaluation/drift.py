"""How far a month's attributes and scores have moved from those that the model was trained on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from c45core.attributes.derived import lacking_history
from c45core.engine.database import Database
from c45core.evaluation.drift_record import Drift, Shift, store_drift, stored_drift
from c45core.evaluation.profiles import SCORE, find_deciles, median_of
from c45core.evaluation.settings import DriftSettings
from c45core.models.document import ChurnModel
from c45core.models.figures import Profile
from c45core.tree.model import OTHER
from c45core.tree.using.phrasing import rounded
from c45core.warehouse.contract import MIN_SHARING, source_of
from c45core.warehouse.snapshots import get_snapshot

# Among few subscribers, chance alone gives a large index. A warning needs several times that.
CHANCE_FACTOR = 3

SUBSCRIBERS, SCORES, BEFORE, NOW = "drift_subscribers", "drift_scores", "drift_before", "drift_now"
EVERYBODY = "drift_everybody"


def measure_drift(
    db: Database, model: ChurnModel, version: str, month: str, scoring_id: int, settings: DriftSettings
) -> list[Drift]:
    """Measure and store the drift of a month, and of the scores that this version gave it.

    A month that the model learnt from may differ from its others, but is nothing to warn of. Nor is a
    derived attribute whose history was still short in training, unless it has gone missing.
    """
    snapshot = get_snapshot(db, month)
    # Those who have left already were not learnt from, so they would look like drift.
    has_leavers = db.row("scores/ledger.known_leavers", month=month)["leavers"] > 0
    attributes = [profile for profile in model.profiles if not profile.is_score]
    scores = [profile for profile in model.profiles if profile.is_score]
    with db.temporary(SUBSCRIBERS, SCORES, BEFORE, NOW, EVERYBODY):
        model.inputs.only(profile.column for profile in attributes).view(db, EVERYBODY, [snapshot])
        db.view(SCORES, "scores/ledger.remaining_scores", scoring_id=scoring_id, month=month)
        db.view(
            SUBSCRIBERS,
            "evaluation/profiles.among",
            table=EVERYBODY,
            scores=SCORES if model.contract.eligible or has_leavers else None,
        )
        drifts = [
            _drift(profile, row, settings)
            for table, profiles in ((SUBSCRIBERS, attributes), (SCORES, scores))
            for profile, row in zip(profiles, _compare(db, table, profiles, model), strict=True)
        ]
    young = lacking_history(db, model.derived, model.training.months[0])
    drifts = [
        replace(one, warning=None)
        if one.column in young and one.missing_now - one.missing_before <= settings.missing_warning
        else one
        for one in drifts
    ]
    if model.training.saw(snapshot):
        drifts = [replace(drift, warning=None) for drift in drifts]
    store_drift(db, month, version, drifts)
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
    deciles = find_deciles(db, table, [source for source, edges in binning if edges is not None])
    rows = db.local.rows(
        "evaluation/drift",
        before=BEFORE,
        now=NOW,
        months=len(model.training.months),
        other=OTHER,
        rare=MIN_SHARING,
        numbers=[position for position, one in enumerate(profiles) if one.edges is not None],
    )
    return [row | {"median": median_of(deciles.get(binning[row["position"]][0]))} for row in rows]


def _shift(profile: Profile, row: dict[str, Any]) -> Shift | None:
    if (moved := row["moved_bin"]) is None:
        return None
    value, above = (moved, None) if profile.edges is None else (None, profile.edges[int(moved) - 1])
    new_values = tuple(row["new_values"] or ()) if profile.edges is None else ()
    return Shift(
        value, above, row["moved_before"], row["moved_now"], profile.median, row["median"], new_values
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
        shift=(shift := _shift(profile, row)),
    )
    signs = []
    if drift.psi > max(settings.psi_warning, CHANCE_FACTOR * row["psi_by_chance"]):
        signs.append(f"PSI {drift.psi:.2f}")
        if shift and not shift.new_values:
            part = f"'{shift.value}'" if shift.above is None else f"above {rounded(shift.above)}"
            signs.append(f"{shift.share_now:.0%} are {part}, against {shift.share_before:.0%}")
    if abs(drift.missing_now - drift.missing_before) > settings.missing_warning:
        signs.append(f"{drift.missing_now:.0%} missing, against {drift.missing_before:.0%}")
    if drift.new_share > CHANCE_FACTOR * row["new_share_by_chance"]:
        values = "a new value" if drift.new_categories == 1 else f"{drift.new_categories:,} new values"
        if shift and shift.new_values:
            names = [f"'{value}'" for value in shift.new_values]
            values += f" ({', '.join(names + ['…'] * (drift.new_categories > len(names)))})"
        signs.append(f"{values} for {drift.new_share:.1%} of the subscribers")
    if not signs:
        return drift
    subject = "The scores have" if drift.is_score else f"'{drift.column}' has"
    return replace(drift, warning=f"{subject} drifted since training: {'; '.join(signs)}.")

"""Drift: how far a month's attributes and scores have moved from those that the model was trained on."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

import pyarrow as pa

from c45core.attributes.derived import lacking_history
from c45core.engine.database import Database, Record, Relation
from c45core.evaluation.profiles import SCORE, find_deciles, median_of
from c45core.evaluation.settings import DriftSettings
from c45core.models.statistics import Profile
from c45core.records import parsed
from c45core.tree.model import OTHER
from c45core.tree.using.phrasing import rounded
from c45core.warehouse.contract import MIN_SHARING, source_of
from c45core.warehouse.snapshots import get_snapshot
from c45core.wording import Message

if TYPE_CHECKING:  # `churn status` reads the stored drift, and should not wait for pandas.
    from c45core.models.document import ChurnModel

# Among few subscribers, chance alone gives a large PSI. A warning needs several times that.
CHANCE_FACTOR = 3
# A larger month's attributes are measured on a sample, whose shares are within half a percentage point.
SAMPLE_ROWS = 100_000


@dataclass(frozen=True)
class Shift:
    """The category, or the side of a number's cut, whose share changed most."""

    value: str | None
    above: float | None
    share_before: float
    share_now: float
    median_before: float | None
    median_now: float | None
    new_values: tuple[str, ...]  # the commonest new categories, among those that enough subscribers share


@dataclass(frozen=True)
class Drift:
    column: str
    is_score: bool
    psi: float
    missing_before: float
    missing_now: float
    new_categories: int
    new_share: float  # the share of subscribers in the new categories
    message: Message | None = None  # the warning, if the drift is large enough for one
    shift: Shift | None = None  # Format 1 did not store it.


def measure_drift(
    db: Database, model: "ChurnModel", version: str, month: str, scoring_id: int, settings: DriftSettings
) -> list[Drift]:
    """Measure and store the drift of a month's attributes, and of the scores that this version gave it."""
    snapshot, months = get_snapshot(db, month), model.training.months
    # Ineligible subscribers and those who have left already were not trained on, and would look like drift.
    is_filtered = db.row("scores/scorings.known_leavers", month=month)["leavers"] or model.contract.eligible
    attributes = [profile for profile in model.profiles if not profile.is_score]
    with (
        model.inputs.only(profile.column for profile in attributes).create_view(db, [snapshot]) as everybody,
        db.create_temp_view("scores/scorings.remaining_scores", scoring_id=scoring_id, month=month) as scores,
        db.create_temp_table(
            "evaluation/profiles.among",
            table=everybody,
            scores=is_filtered and scores,
            share=SAMPLE_ROWS / max(db.count_rows(scores), 1),
        ) as rows,
    ):
        drifts = _compare(db, rows, attributes, len(months), settings)
        drifts += _compare(db, scores, [p for p in model.profiles if p.is_score], len(months), settings)
    # No warning is given for a training month, which may differ from the other training months. Nor is one
    # given for a derived attribute whose history was short in training, unless its values have gone missing.
    short_history, records = lacking_history(db, model.derived, months[0]), []
    for drift in drifts:
        has_gone_missing = drift.missing_now - drift.missing_before > settings.missing_warning
        is_expected = model.training.includes(snapshot) or (
            drift.column in short_history and not has_gone_missing
        )
        record = asdict(drift)
        message = drift.message.to_json() if drift.message and not is_expected else None
        records.append(
            record | {"version": version, "message": message, "shift": json.dumps(record["shift"])}
        )
    db.local.store_records("drift", {"month": month}, records)
    return stored_drift(db, month)


def stored_drift(db: Database, month: str, version: str | None = None) -> list[Drift]:
    """Return the score's drift, then the attributes' by size. With `version`, only drift against that one."""
    records = db.local.records("drift", month=month, order='is_score desc, psi desc, "column"')
    for record in records:
        record["message"] = record["message"] and Message.from_json(record["message"])
        record["shift"] = json.loads(record["shift"] or "null")
    return parsed(list[Drift], [record for record in records if version in (None, record["version"])])


def _compare(
    db: Database, table: Relation, profiles: Sequence[Profile], training_months: int, settings: DriftSettings
) -> list[Drift]:
    """Compare the table's columns with their profiles from training."""
    if not profiles:
        return []
    training_bins = {
        "position": [position for position, profile in enumerate(profiles) for _ in profile.bins],
        "bin": pa.array([bin for profile in profiles for bin in profile.bins], pa.string()),
        "weight": [weight for profile in profiles for weight in profile.weights],
    }
    binning = [(SCORE.source if p.is_score else source_of(p.column), p.edges) for p in profiles]
    with (
        db.local.register(pa.table(training_bins)) as before,
        db.create_local_table("evaluation/bin_weights", table=table, columns=binning, weight=None) as now,
    ):
        rows = db.local.rows(
            "evaluation/drift",
            before=before,
            now=now,
            months=training_months,
            other=OTHER,
            rare=MIN_SHARING,
            numbers=[position for position, profile in enumerate(profiles) if profile.edges is not None],
        )
    deciles = find_deciles(db, table, [source for source, edges in binning if edges is not None])
    return [
        _drift(profile, row, median_of(deciles.get(source)), settings)
        for profile, (source, _), row in zip(profiles, binning, rows, strict=True)
    ]


def _drift(profile: Profile, row: Record, median: float | None, settings: DriftSettings) -> Drift:
    shift = None
    if (moved := row["moved_bin"]) is not None:
        value, above = (moved, None) if profile.edges is None else (None, profile.edges[int(moved) - 1])
        new_values = tuple(row["new_values"] or ())
        shift = Shift(value, above, row["moved_before"], row["moved_now"], profile.median, median, new_values)
    drift = parsed(Drift, row | {"column": profile.column, "is_score": profile.is_score, "shift": shift})
    if not (signs := [*_warning_signs(drift, row, settings)]):
        return drift
    key = "drifted_scores" if drift.is_score else "drifted_column"
    return replace(drift, message=Message(key, {"column": drift.column, "signs": signs}))


def _warning_signs(drift: Drift, row: Record, settings: DriftSettings) -> Iterator[Message]:
    """Yield each change that is large enough for a warning."""
    shift = drift.shift
    if drift.psi > max(settings.psi_warning, CHANCE_FACTOR * row["psi_by_chance"]):
        if shift and not shift.new_values:
            shares = {"now": shift.share_now, "before": shift.share_before}
            if shift.above is None:
                yield Message("drifted_value", shares | {"value": shift.value})
            else:
                yield Message("drifted_above", shares | {"value": rounded(shift.above)})
        yield Message("drifted_psi", {"psi": drift.psi})
    if abs(drift.missing_now - drift.missing_before) > settings.missing_warning:
        yield Message("drifted_missing", {"now": drift.missing_now, "before": drift.missing_before})
    if drift.new_share > CHANCE_FACTOR * row["new_share_by_chance"]:
        names = [f"'{value}'" for value in shift.new_values] if shift else []
        if 0 < len(names) < drift.new_categories:
            names.append("…")
        key = "drifted_new_value" if drift.new_categories == 1 else "drifted_new_values"
        listed = f" ({', '.join(names)})" if names else ""
        yield Message(key, {"count": drift.new_categories, "names": listed, "share": drift.new_share})

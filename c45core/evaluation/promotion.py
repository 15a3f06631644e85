"""Whether a challenger beats the champion: it wins a fair comparison, or the champion cannot be used.

`c45core.pipeline.champion` decides when to compare, and acts on the result.
"""

from contextlib import ExitStack

from c45core.engine.database import Database
from c45core.evaluation.holdout import EvaluationRows, create_seen_table, evaluate_model, may_have_seen
from c45core.evaluation.metrics import LOSSES
from c45core.evaluation.settings import PromotionSettings
from c45core.models.custom.errors import CustomModelError
from c45core.models.custom.importing import require_permission
from c45core.models.document import ChurnModel
from c45core.models.preparation import MIN_CLASS_IN_SET
from c45core.models.statistics import Evaluation
from c45core.models.versions import Decision, list_versions, staleness
from c45core.outcomes.months import outcomes_by_month
from c45core.reading.names import find_name
from c45core.warehouse.contract import MIN_SHARING, Contract
from c45core.warehouse.snapshots import Snapshot, current_series, get_snapshot, list_snapshots
from c45core.wording import Message

# Months are added to the comparison until they hold so many leavers, of whom about 30 are in the test set.
# With fewer, a clearly worse model often wins by luck.
LEAVERS_TO_COMPARE_ON = 200


def decide_promotion(
    db: Database,
    challenger: ChurnModel,
    champion: ChurnModel | None,
    settings: PromotionSettings,
    current: Snapshot | None = None,
) -> Decision:
    """Compare the two models. `current` is the snapshot that the winner will score, by default the newest."""
    current = current or current_series(list_snapshots(db))[-1]
    months = _newest_months(db, challenger, champion)
    if challenger.custom_models:
        _require_scoring(db, challenger, current)
    failing = _why_failing(db, champion, current) if champion and champion.custom_models else None
    if (evaluations := _evaluate_both(db, challenger, None if failing else champion, months)) is None:
        # The floor then applies to the challenger's metric on its own test set.
        months = [get_snapshot(db, name) for name in challenger.training.months]
    new, old = evaluations or (challenger.evaluation, None)
    new_value = new.metrics[settings.metric] if new else None
    old_value = old.metrics[settings.metric] if old else None
    span = _span(months)
    below_floor = _why_below_floor(new, span, settings)

    def decided(reason: Message, *, promote: bool, warning: Message | None = None) -> Decision:
        compared = (settings.metric, months[-1].name, new.rows if new else 0, new_value, old_value)
        return Decision(promote, str(reason), *compared, str(warning) if warning else None, reason, warning)

    if unusable := failing or _why_no_usable_champion(db, champion, challenger, current):
        warning = below_floor and Message("promoted_though_weak", {"weakness": below_floor})
        return decided(unusable, promote=True, warning=warning)
    if not challenger.inputs.are_in(current):
        return decided(Message("rejected_lacking_columns", {"month": current.name}), promote=False)
    if below_floor:
        return decided(below_floor, promote=False)
    if new_value is not None and old_value is not None:
        metric = Message(f"promotion_metric_{settings.metric}")
        both = Message(
            "promotion_comparison", {"metric": metric, "new": new_value, "old": old_value, "months": span}
        )
        worse_by = new_value - old_value if settings.metric in LOSSES else old_value - new_value
        if worse_by <= 0:
            return decided(both, promote=True)
        is_close = worse_by <= settings.margin
        reason = Message(
            "promoted_within_margin" if is_close else "rejected_beyond_margin",
            {"comparison": both, "margin": settings.margin},
        )
        return decided(reason, promote=is_close)
    if not (champion and champion.evaluation) or _why_below_floor(champion.evaluation, span, settings):
        return decided(Message("promoted_over_unproven"), promote=True)
    if not challenger.training.holds_out:
        return decided(Message("rejected_untested"), promote=False)
    return decided(Message("rejected_not_comparable", {"months": span}), promote=False)


def why_outdated(db: Database, model: ChurnModel, contract: Contract) -> Message | None:
    """Return why a model cannot stay the champion however good its metrics are, or None.

    The reason completes the sentence "Version N ...".
    """
    if model.has_rare_values:
        return Message("outdated_rare_values", {"count": MIN_SHARING})
    if model.training.has_biased_split:
        return Message("outdated_split")
    if model.contract.eligible != contract.eligible:
        return Message("outdated_eligibility")
    return staleness(db)(model.training.sources)


def _why_no_usable_champion(
    db: Database, champion: ChurnModel | None, challenger: ChurnModel, current: Snapshot
) -> Message | None:
    if champion is None:
        fingerprints = {stored.fingerprint for stored in list_versions(db).values()}
        others = fingerprints - {challenger.training.fingerprint}
        return Message("promoted_without_champion" if others else "promoted_first")
    if not champion.inputs.are_in(current):
        return Message("promoted_over_lacking_columns", {"month": current.name})
    if not challenger.inputs.are_in(current):
        return None  # Whatever its faults, the champion is the only one that can score the month.
    if outdated := why_outdated(db, champion, challenger.contract):
        return Message("promoted_over_outdated", {"reason": outdated})
    # A champion that uses a leaking column would win every comparison.
    if excluded := _excluded_columns(champion, challenger):
        return Message("promoted_over_excluded_column", {"column": excluded[0]})
    return None


def _require_scoring(db: Database, model: ChurnModel, current: Snapshot) -> None:
    """Raise the error of a custom model that cannot be loaded, or that fails on this month's subscribers."""
    model.load_estimators()
    if model.inputs.are_in(current):
        with model.inputs.create_view(db, [current]) as subscribers:
            model.score(db, subscribers, ["id"]).drop()


def _why_failing(db: Database, champion: ChurnModel, current: Snapshot) -> Message | None:
    for model in champion.custom_models:
        require_permission(model.name)  # A run without permission says nothing about the model.
    try:
        _require_scoring(db, champion, current)
    except CustomModelError as error:
        return Message("promoted_over_failing_model", {"error": error.message})
    return None


def _span(months: list[Snapshot]) -> Message | str:
    first, last = months[0].name, months[-1].name
    return first if len(months) == 1 else Message("promotion_months", {"first": first, "last": last})


def _newest_months(db: Database, challenger: ChurnModel, champion: ChurnModel | None) -> list[Snapshot]:
    """Return the challenger's newest months that the champion can score too, oldest first."""
    outcomes, months, leavers = outcomes_by_month(db), [], 0
    for snapshot in (get_snapshot(db, name) for name in reversed(challenger.training.months)):
        if leavers < LEAVERS_TO_COMPARE_ON and (champion is None or champion.inputs.are_in(snapshot)):
            months.append(snapshot)
            leavers += outcomes[snapshot.name].churned
    return months[::-1]


def _evaluate_both(
    db: Database, challenger: ChurnModel, champion: ChurnModel | None, months: list[Snapshot]
) -> tuple[Evaluation, Evaluation | None] | None:
    """Evaluate both models on test rows that neither was trained on. Return None if there are too few."""
    if not months or not challenger.training.holds_out:
        return None
    groups = challenger.training.split_groups
    with ExitStack() as tables:
        seen = [
            tables.enter_context(create_seen_table(db, champion, month))
            for month in months
            if champion and may_have_seen(champion, month, groups)
        ]
        rows = EvaluationRows(months, groups, without=seen)
        is_own_test_set = not seen and len(months) == len(challenger.training.months)
        if is_own_test_set and not why_outdated(db, challenger, challenger.contract):
            new = challenger.evaluation
        else:
            new = evaluate_model(db, challenger, rows)
        if new is None or min(new.churners, new.rows - new.churners) < MIN_CLASS_IN_SET:
            return None
        return new, evaluate_model(db, champion, rows) if champion else None


def _excluded_columns(champion: ChurnModel, challenger: ChurnModel) -> list[str]:
    """Return the champion's columns that are now ignored, read differently, or found leaking or personal."""
    left_out = [finding for finding in challenger.training.findings if finding.left_out]
    unsafe = [finding.column for finding in left_out if finding.kind in ("leak", "personal")]
    old, new = champion.contract, challenger.contract
    formulas = champion.inputs.used_formulas
    changed = [name for name, formula in formulas.items() if formula not in challenger.formulas]
    return changed + [
        name
        for name in (*champion.inputs.extract_columns, *champion.inputs.derived, *formulas)
        if not new.find(name) or find_name(name, unsafe) or old.range_of(name) != new.range_of(name)
    ]


def _why_below_floor(
    evaluation: Evaluation | None, months: Message | str, settings: PromotionSettings
) -> Message | None:
    if evaluation is None or settings.floor is None:
        return None
    value, is_loss = evaluation.metrics[settings.metric], settings.metric in LOSSES
    if value <= settings.floor if is_loss else value >= settings.floor:
        return None
    metric = Message(f"promotion_metric_{settings.metric}")
    return Message(
        "promotion_loss_too_high" if is_loss else "promotion_below_floor",
        {"metric": metric, "value": value, "months": months, "floor": settings.floor},
    )

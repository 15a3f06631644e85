"""The guard on promotion: a challenger wins a real comparison, or replaces a champion that cannot be used."""

from dataclasses import replace

from c45core.engine.database import Database
from c45core.evaluation.judging import EvaluationRows, judge
from c45core.evaluation.metrics import LOSSES, METRIC_NAMES
from c45core.evaluation.settings import PromotionSettings
from c45core.evaluation.unseen import keep_seen, may_have_seen
from c45core.models.document import ChurnModel
from c45core.models.figures import Evaluation
from c45core.models.preparation import MIN_CLASS_IN_FOLD
from c45core.models.versions import Decision, list_versions, staleness
from c45core.outcomes.months import outcomes_by_month
from c45core.reading.names import find_name
from c45core.warehouse.contract import MIN_SHARING, Contract
from c45core.warehouse.snapshots import Snapshot, current_series, get_snapshot, list_snapshots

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
    """`current` is the snapshot that the winner will score, by default the newest."""
    current = current or current_series(list_snapshots(db))[-1]
    months = _newest_months(db, challenger, champion)
    if (evaluations := _evaluate_both(db, challenger, champion, months)) is None:
        # The floor is then held against the challenger's own test.
        months = [get_snapshot(db, name) for name in challenger.training.months]
    new, old = evaluations or (challenger.evaluation, None)
    value, rival = (one.metrics[settings.metric] if one else None for one in (new, old))
    span = months[0].name if len(months) == 1 else f"{months[0].name} to {months[-1].name}"
    where = f"on the test subscribers of {span}"
    won = Decision(True, "", settings.metric, months[-1].name, new.rows if new else 0, value, rival)
    lost, shortfall = replace(won, promote=False), _shortfall(new, where, settings)

    if replaced := _why_replaced(db, champion, challenger, current):
        warning = shortfall and f"{shortfall} Its scores may be little better than chance."
        return replace(won, reason=replaced, warning=warning)
    if not challenger.inputs.are_in(current):
        return replace(lost, reason=f"The new model cannot score the columns of {current.name}.")
    if shortfall:
        return replace(lost, reason=shortfall)
    if value is not None and rival is not None:
        both = f"The new model's {METRIC_NAMES[settings.metric]} is {value:.3f} against {rival:.3f} {where}"
        if (value - rival if settings.metric in LOSSES else rival - value) > settings.margin:
            return replace(lost, reason=f"{both}: worse by more than the margin of {settings.margin:g}.")
        return replace(won, reason=f"{both}: within the margin of {settings.margin:g}, or better.")
    if champion and champion.evaluation and not _shortfall(champion.evaluation, where, settings):
        return replace(lost, reason=_why_not_compared(challenger, span))
    return replace(won, reason="The two cannot be compared, and the old champion never passed a test either.")


def why_outdated(db: Database, model: ChurnModel, contract: Contract) -> str | None:
    """Say why a model cannot keep its place, however well it does."""
    if model.holds_rare_values:
        return f"holds values that fewer than {MIN_SHARING} subscribers share"
    if model.training.has_biased_split:
        return "was trained on a biased split, which kept look-alike subscribers together"
    if model.contract.eligible != contract.eligible:
        return "was trained under another condition of eligibility"
    return staleness(db)(model.training.sources)


def _why_replaced(
    db: Database, champion: ChurnModel | None, challenger: ChurnModel, current: Snapshot
) -> str | None:
    """Say why there is no champion that can be used."""
    if champion is None:
        others = {one.fingerprint for one in list_versions(db).values()} - {challenger.training.fingerprint}
        return "There was no champion." if others else "It is the first model."
    if not champion.inputs.are_in(current):
        return f"The old champion cannot score the columns of {current.name}."
    if not challenger.inputs.are_in(current):
        return None  # Whatever its faults, the champion is the only one that can score the month.
    if outdated := why_outdated(db, champion, challenger.contract):
        return f"The old champion {outdated}."
    # A champion that knows the answer would win every comparison.
    if barred := _barred_columns(champion, challenger):
        return f"The old champion uses '{barred[0]}', which is now left out or read otherwise."
    return None


def _why_not_compared(challenger: ChurnModel, span: str) -> str:
    if not challenger.training.holds_out:
        return "The new model had too little data to be tested."
    return (
        f"The two cannot be compared: {span} has too few leavers or stayers whom both can score and neither "
        "learnt from. A later month, loaded with --month, will decide."
    )


def _newest_months(db: Database, challenger: ChurnModel, champion: ChurnModel | None) -> list[Snapshot]:
    """The challenger's newest months that the champion can score too, oldest first."""
    outcomes, months, leavers = outcomes_by_month(db), [], 0
    for snapshot in (get_snapshot(db, name) for name in reversed(challenger.training.months)):
        if leavers < LEAVERS_TO_COMPARE_ON and (champion is None or champion.inputs.are_in(snapshot)):
            months.append(snapshot)
            leavers += outcomes[snapshot.name].churned
    return months[::-1]


def _evaluate_both(
    db: Database, challenger: ChurnModel, champion: ChurnModel | None, months: list[Snapshot]
) -> tuple[Evaluation, Evaluation | None] | None:
    """Evaluate both on the test rows that neither saw. Return None if there are too few of those."""
    if not months or not challenger.training.holds_out:
        return None
    folding = challenger.training.folding
    seen = {
        f"promotion_seen_{position}": month
        for position, month in enumerate(months)
        if champion and may_have_seen(champion, month, folding)
    }
    rows = EvaluationRows(months, folding, without=[*seen])
    is_own_test = not seen and len(months) == len(challenger.training.months)
    with db.temporary(*seen):
        for table, month in seen.items():
            assert champion is not None
            keep_seen(db, table, champion, month)
        if is_own_test and not why_outdated(db, challenger, challenger.contract):
            new = challenger.evaluation
        else:
            new = judge(db, challenger, rows)
        if new is None or min(new.churners, new.rows - new.churners) < MIN_CLASS_IN_FOLD:
            return None
        return new, judge(db, champion, rows) if champion else None


def _barred_columns(champion: ChurnModel, challenger: ChurnModel) -> list[str]:
    """The champion's columns that are now ignored or read otherwise, or give away the label or a person."""
    findings = challenger.training.findings
    unfit = [one.column for one in findings if one.kind in ("leak", "personal") and one.left_out]
    old, new = champion.contract, challenger.contract
    return [
        name
        for name in (*champion.inputs.extract_columns, *champion.inputs.derived)
        if not new.find(name) or find_name(name, unfit) or old.range_of(name) != new.range_of(name)
    ]


def _shortfall(figures: Evaluation | None, where: str, settings: PromotionSettings) -> str | None:
    if figures is None or settings.floor is None:
        return None
    value, is_loss = figures.metrics[settings.metric], settings.metric in LOSSES
    if value <= settings.floor if is_loss else value >= settings.floor:
        return None
    return (
        f"The new model's {METRIC_NAMES[settings.metric]} is {value:.3f} {where}, "
        f"{'beyond' if is_loss else 'below'} the floor of {settings.floor:g}."
    )

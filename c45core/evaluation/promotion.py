"""The guard on promotion: a challenger wins unless it is below the floor, or clearly the worse model."""

from dataclasses import replace

from c45core.data.contract import MIN_SHARING, Contract
from c45core.data.snapshots import Snapshot, current_series, get_snapshot, list_snapshots
from c45core.engine.database import Database
from c45core.evaluation.comparison import why_not_judged
from c45core.evaluation.judging import judge
from c45core.evaluation.metrics import LOSSES, METRIC_NAMES
from c45core.evaluation.settings import PromotionSettings
from c45core.models.document import ChurnModel
from c45core.models.figures import Evaluation
from c45core.models.versions import Decision, list_versions, staleness
from c45core.reading.names import find_name


def decide_promotion(
    db: Database,
    challenger: ChurnModel,
    champion: ChurnModel | None,
    settings: PromotionSettings,
    current: Snapshot | None = None,
) -> Decision:
    """Judge both on the test subscribers of the challenger's newest month.

    `current` is the snapshot that the winner will score, by default the newest.
    """
    snapshot = get_snapshot(db, challenger.training.months[-1])
    current = current or current_series(list_snapshots(db))[-1]
    new, old = (_figures(db, model, snapshot, challenger) for model in (challenger, champion))
    value, rival = (figures.metrics[settings.metric] if figures else None for figures in (new, old))
    name, sign = METRIC_NAMES[settings.metric], -1 if settings.metric in LOSSES else 1
    where = f"on the test subscribers of {snapshot.name}"
    won = Decision(True, "", settings.metric, snapshot.name, new.rows if new else 0, value, rival)

    # If the newest month is too small to judge on, the floor is held against all the months trained on.
    shortfall = _shortfall(
        new or challenger.evaluation, where if new else "on the test subscribers", settings
    )
    warning = shortfall and f"{shortfall} Its scores may be little better than chance."

    if champion is None:
        is_first = {one.fingerprint for one in list_versions(db).values()} <= {
            challenger.training.fingerprint
        }
        reason = "It is the first model." if is_first else "There was no champion."
        return replace(won, reason=reason, warning=warning)
    if challenger.inputs.are_in(current) != champion.inputs.are_in(current):
        wins = challenger.inputs.are_in(current)
        loser = "The old champion" if wins else "The new model"
        reason = f"{loser} cannot score the columns of {current.name}."
        return replace(won, promote=wins, reason=reason, warning=warning if wins else None)
    if outdated := why_outdated(db, champion, challenger.contract):
        return replace(won, reason=f"The old champion {outdated}.", warning=warning)
    if not champion.inputs.are_in(snapshot):
        reason = f"The old champion cannot score the columns of {snapshot.name}."
        return replace(won, reason=reason, warning=warning)
    if champion.training.holds_out and not challenger.training.holds_out:
        return replace(won, promote=False, reason="The new model had too little data to be tested.")
    # A champion that knows the answer would win every comparison.
    if barred := _barred_columns(champion, challenger):
        reason = f"The old champion uses '{barred[0]}', which is now left out or read otherwise."
        return replace(won, reason=reason, warning=warning)
    if shortfall:
        return replace(won, promote=False, reason=shortfall)
    if value is None or rival is None:
        return replace(won, reason=f"{snapshot.name} has too few unseen subscribers to compare the two on.")
    both = f"The new model's {name} is {value:.3f} against {rival:.3f} {where}"
    if sign * (rival - value) > settings.margin:
        return replace(
            won, promote=False, reason=f"{both}: worse by more than the margin of {settings.margin:g}."
        )
    return replace(won, reason=f"{both}: within the margin of {settings.margin:g}, or better.")


def why_outdated(db: Database, model: ChurnModel, contract: Contract) -> str | None:
    """Say why a model cannot keep its place, however well it does."""
    if model.holds_rare_values:
        return f"holds values that fewer than {MIN_SHARING} subscribers share"
    if model.contract.eligible != contract.eligible:
        return "was trained under another condition of eligibility"
    return staleness(db)(model.training.sources)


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


def _figures(
    db: Database, model: ChurnModel | None, snapshot: Snapshot, challenger: ChurnModel
) -> Evaluation | None:
    if model is None or why_not_judged(model, snapshot, challenger.training.folding):
        return None
    if (
        model is challenger
        and model.training.months == (snapshot.name,)
        and not why_outdated(db, model, model.contract)
    ):
        return model.evaluation  # These are the very subscribers that it was tested on.
    return judge(db, model, snapshot)

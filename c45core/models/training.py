"""From the labelled months to a model with its held-out figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from c45core.attributes.screening import screen
from c45core.campaign.settings import MODELS, CampaignSettings, CompanionSettings
from c45core.data.contacts import contacts_fingerprint
from c45core.data.contract import Contract, find_name
from c45core.data.snapshots import Snapshot, get_snapshot
from c45core.engine.duck import Database
from c45core.errors import InputError
from c45core.evaluation.agreement import precision_by_votes
from c45core.evaluation.metrics import evaluate
from c45core.evaluation.profiles import SCORE, profile_columns
from c45core.models.companions import train_companions
from c45core.models.document import ChurnModel, TrainedMonth, Training
from c45core.models.predictor import CASE_COLUMNS, keep_scores
from c45core.models.settings import TrainingSettings
from c45core.models.training_set import FOLDS, keep_cases, labelled_snapshots, newest_kind
from c45core.outcomes.derive import digest, list_outcomes
from c45core.reading.labels import mean_the_same
from c45core.tree.cases import Cases
from c45core.tree.growing.gain_table import gain_table
from c45core.tree.options import TreeOptions
from c45core.tree.train import train_tree

# With fewer rows than this, or fewer leavers or stayers in any fold, nothing is held out.
MIN_ROWS_TO_HOLD_OUT = 100
MIN_CLASS_IN_FOLD = 5

CASES, LEARNT, JUDGED, SCORED = "model_cases", "model_learnt", "model_judged", "model_scored"


@dataclass(frozen=True)
class TrainingPlan:
    snapshots: tuple[Snapshot, ...]
    sources: tuple[TrainedMonth, ...]
    contract: Contract  # with only the columns that may be learnt from
    settings: TrainingSettings
    companions: CompanionSettings | None
    campaign: CampaignSettings
    fingerprint: str  # the same data and settings give the same

    @property
    def months(self) -> tuple[str, ...]:
        return tuple(snapshot.name for snapshot in self.snapshots)


def plan_training(
    db: Database,
    contract: Contract,
    settings: TrainingSettings,
    companions: CompanionSettings | None = None,
    campaign: CampaignSettings | None = None,
    months: Sequence[str] | None = None,
) -> TrainingPlan:
    """Choose the months, by default the window of the newest labelled ones, and the columns."""
    if months is None:
        snapshots = newest_kind(labelled_snapshots(db))[-settings.window :]
    else:
        snapshots = [get_snapshot(db, month) for month in months]
    outcomes = {outcome.month: outcome for outcome in list_outcomes(db)}
    if not snapshots:
        raise InputError(_why_nothing_is_labelled(db))
    _refuse_reversed_labels(snapshots, contract)
    names = [snapshot.name for snapshot in snapshots]
    churned = sum(outcomes[name].churned for name in names)
    if not 0 < churned < sum(outcomes[name].known for name in names):
        raise InputError(
            f"{'Everybody' if churned else 'Nobody'} left in {', '.join(names)}. "
            "A model needs both leavers and stayers: load more months."
        )
    contract = _narrowed(contract, snapshots[-1])
    sources = tuple(
        TrainedMonth(one.name, one.month, one.fingerprint, outcomes[one.name].fingerprint)
        for one in snapshots
    )
    fingerprint = digest(
        [(one.month, one.snapshot_fingerprint, one.outcome_fingerprint) for one in sources],
        contacts_fingerprint(db, names),
        [list(contract.columns.items()), sorted(contract.keep), contract.reading.missing],
        settings.model_dump(exclude={"window"}),
        companions and companions.model_dump(),
    )
    return TrainingPlan(
        tuple(snapshots), sources, contract, settings, companions, campaign or CampaignSettings(), fingerprint
    )


def train_model(
    db: Database, plan: TrainingPlan, on_level: Callable[[int, int], None] | None = None
) -> ChurnModel:
    """Screen the columns, grow the tree and its companions, and judge them on the test subscribers."""
    try:
        columns = keep_cases(db, CASES, plan.snapshots, plan.contract, list(plan.contract.columns))
        folds = db.fetch("models/folds.counts", cases=CASES).to_pylist()
        holds_out = _can_hold_out(folds)
        db.view(LEARNT, "models/folds.cases", cases=CASES, folds=FOLDS[:2] if holds_out else FOLDS)
        db.view(JUDGED, "models/folds.cases", cases=CASES, folds=FOLDS[2:] if holds_out else FOLDS)

        screening = screen(db, LEARNT, columns, label="churned", keep=plan.contract.keep)
        if not screening.kept:
            raise InputError(" ".join(["No attribute is left to learn from.", *map(str, screening.findings)]))
        weight = "fitting_weight" if any(fold["count_weighted"] for fold in folds) else None
        held_out = "is_held_out" if holds_out and _needs_validation(plan) else None
        cases = Cases(LEARNT, screening.kept, (0, 1), "churned", weight, held_out)
        gains = gain_table(db, replace(cases, weight=weight and "weight", held_out=None))
        tree = train_tree(db, cases, TreeOptions(**plan.settings.model_dump(exclude={"window"})), on_level)
        # An undated snapshot stands alone, and its file's name must not change the draw.
        key = ("snapshot", "id") if plan.snapshots[-1].month else ("id",)
        companions = train_companions(db, cases, tree, plan.companions, key) if plan.companions else None

        rows = sum(fold["count_rows"] for fold in folds)
        training = Training(
            sources=plan.sources,
            fingerprint=plan.fingerprint,
            settings=plan.settings.model_dump() | {"models": "all" if companions else "c45"},
            rows=rows,
            churn_rate=sum(fold["leavers"] for fold in folds) / sum(fold["weight"] for fold in folds),
            fold_rows={fold["fold"]: fold["count_rows"] for fold in folds} if holds_out else {"train": rows},
            holds_out=holds_out,
            findings=tuple(screening.findings),
            notes=_notes(plan, cases, rows, holds_out, has_companions=companions is not None),
            gains=tuple(gains),
        )
        model = ChurnModel(tree, plan.contract, training, companions)
        keep_scores(db, model, JUDGED, CASE_COLUMNS, SCORED)
        profiles = (*profile_columns(db, LEARNT, screening.kept), *profile_columns(db, SCORED, [SCORE]))
        model = replace(model, profiles=profiles)
        return _judged(db, model, plan) if holds_out else model
    finally:
        db.drop(SCORED, JUDGED, LEARNT, CASES)


def _judged(db: Database, model: ChurnModel, plan: TrainingPlan) -> ChurnModel:
    scores, votes = {"c45": "p_c45"}, None
    if model.companions:
        scores = {member: f"p_{member}" for member in MODELS} | {"blend": "churn_probability"}
        share = plan.campaign.share_of(plan.snapshots[-1].rows)
        votes = precision_by_votes(db, SCORED, "churned", "weight", share)
    figures = {member: evaluate(db, SCORED, score, weight="weight") for member, score in scores.items()}
    counts = db.fetch("evaluation/sums.rule_counts", scored=SCORED).to_pylist()
    return replace(
        model,
        held_out={member: evaluation for member, evaluation in figures.items() if evaluation},
        rule_counts={row["rule_id"]: (row["cases"], row["churners"]) for row in counts},
        votes=votes,
    )


def _refuse_reversed_labels(snapshots: Sequence[Snapshot], contract: Contract) -> None:
    """Labels are stored as left or stayed, so a corrected `positive` does not reach earlier loads."""
    reversed_months = [
        one.name
        for one in snapshots
        if contract.positive and any(mean_the_same(contract.positive, cell) for cell in one.stayer_labels)
    ]
    if reversed_months:
        raise InputError(
            f"The label that `positive` now names was read as 'stayed' in {', '.join(reversed_months)}. "
            "Load those extracts again with --replace, or correct `positive` in churn.yml."
        )


def _narrowed(contract: Contract, newest: Snapshot) -> Contract:
    """A column that the newest month lacks has probably gone for good, so no new model leans on it."""
    columns = {
        name: kind
        for name, kind in contract.columns.items()
        if kind != "ignore" and find_name(name, newest.columns)
    }
    formats = {name: format for name, format in contract.formats.items() if name in columns}
    return contract.model_copy(update={"columns": columns, "formats": formats})


def _can_hold_out(folds: list[dict[str, Any]]) -> bool:
    rows = sum(fold["count_rows"] for fold in folds)
    leavers = [fold["count_churners"] for fold in folds]
    stayers = [fold["count_rows"] - fold["count_churners"] for fold in folds]
    if not sum(leavers) or not sum(stayers):
        raise InputError("Without those who were contacted, the months have no leavers or no stayers.")
    is_spread = len(folds) == len(FOLDS) and min(leavers + stayers) >= MIN_CLASS_IN_FOLD
    return rows >= MIN_ROWS_TO_HOLD_OUT and is_spread


def _needs_validation(plan: TrainingPlan) -> bool:
    """Textbook C4.5 on its own tunes nothing, so it may grow on the validation subscribers too."""
    return plan.companions is not None or plan.settings.mode != "c45" or plan.settings.pruning == "holdout"


def _notes(
    plan: TrainingPlan, cases: Cases, rows: int, holds_out: bool, has_companions: bool
) -> tuple[str, ...]:
    notes = []
    if not holds_out:
        notes.append(
            f"The data is too small to hold any out, so the tree is trained on all rows ({rows:,}) "
            "and there are no held-out figures."
        )
    if plan.companions and not has_companions:
        notes.append("There are too few leavers for CART, the forest and the GBM, so the tree stands alone.")
    if holds_out and len(plan.snapshots) > 1 and not all(one.has_ids for one in plan.snapshots):
        notes.append(
            "Without an id column, a subscriber may be learnt from in one month and tested on in another, "
            "which flatters the held-out figures. Name it with --id."
        )
    for one in plan.snapshots:
        if one.labelled and one.label_column and not find_name(one.label_column, [plan.contract.label or ""]):
            notes.append(
                f"The labels of {one.name} came from the column '{one.label_column}', which is no longer "
                "the label. If they are wrong, load it again with --replace."
            )
    for column in cases.columns:
        if lacking := [one.name for one in plan.snapshots if not find_name(column.name, one.columns)]:
            notes.append(f"'{column.name}' is not in {', '.join(lacking)}, and counts as missing there.")
    return tuple(notes)


def _why_nothing_is_labelled(db: Database) -> str:
    held = [outcome.held for outcome in list_outcomes(db) if outcome.held]
    advice = (
        "Load an extract with a label column (--label), give the leavers to `churn outcomes FILE --month M`, "
        "or load the following month, whose absentees count as leavers."
    )
    return f"There is nothing to train on: no month tells who left and who stayed. {[advice, *held][-1]}"

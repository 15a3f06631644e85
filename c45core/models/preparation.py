"""Making cases fit to learn from: split into folds, screened, and rid of personal values."""

from dataclasses import dataclass, replace
from typing import Any

from c45core.attributes.derived import Derived
from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import MIN_ROWS_TO_POOL, blur_rare_values, count_values, find_personal
from c45core.attributes.screening import Screening, screen
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.models.choice import choose_derived
from c45core.models.folding import Folding, choose_folding
from c45core.models.plan import TrainingPlan
from c45core.models.training_set import FOLDS, keep_cases
from c45core.progress import stage

# With fewer rows than this, or fewer leavers or stayers in any fold, nothing is held out.
MIN_ROWS_TO_HOLD_OUT = 100
MIN_CLASS_IN_FOLD = 5
CASES, LEARNT, JUDGED = "model_cases", "model_learnt", "model_judged"
CARRIED = ("snapshot", "id", "churned", "weight", "fold", "is_tested")


@dataclass(frozen=True)
class Prepared:
    folds: list[dict[str, Any]]
    holds_out: bool
    folding: Folding | None
    screening: Screening
    pooled: list[str]
    derived: tuple[Derived, ...]


def prepare_cases(db: Database, plan: TrainingPlan) -> Prepared:
    """Keep CASES, with LEARNT for those that a model may see and JUDGED for those to test it on."""
    inputs, folding, personal = Inputs.all_of(plan.contract), None, {}
    if inputs.names:
        with stage(0.35):
            keep_cases(db, CASES, plan.snapshots, inputs)
        with stage(0.25):
            variety = count_values(db, CASES, inputs.attributes)
            personal = find_personal(db, CASES, inputs, variety, plan.has_ids)
        folding = choose_folding(db, CASES, variety, personal, plan.has_ids)
    elif not plan.derivable:
        raise InputError("No attribute is left to learn from.")
    if plan.contract.household:
        folding = Folding.of_households(plan.contract.household)
    derived = choose_derived(db, plan, folding, [column.name for column in personal])
    if folding or derived:
        inputs = Inputs.all_of(plan.contract, derived)
        keep_cases(db, CASES, plan.snapshots, inputs, folding=folding)
    folds = db.rows("models/folds.counts", cases=CASES)
    holds_out = _can_hold_out(folds)
    _view_folds(db, holds_out)
    subscriber, keep = "unit" if folding else "id", plan.contract.keep
    screening = screen(
        db, LEARNT, inputs.attributes, label="churned", id=subscriber, keep=keep, personal=personal
    )
    # A derived attribute that says nothing is no news to anyone.
    findings = [
        one
        for one in screening.findings
        if one.column not in inputs.derived or one.kind in ("leak", "suspect")
    ]
    screening = replace(screening, findings=findings)
    if not screening.kept:
        raise InputError(" ".join(["No attribute is left to learn from.", *map(str, screening.findings)]))
    pooled = []
    if sum(fold["count_rows"] for fold in folds) >= MIN_ROWS_TO_POOL:
        pooled = blur_rare_values(db, CASES, LEARNT, screening.kept, personal, [*{*CARRIED, subscriber}])
        _view_folds(db, holds_out)
    return Prepared(folds, holds_out, folding, screening, [column.name for column in pooled], tuple(derived))


def _view_folds(db: Database, holds_out: bool) -> None:
    db.view(LEARNT, "models/folds.cases", cases=CASES, is_tested=False if holds_out else None)
    db.view(JUDGED, "models/folds.cases", cases=CASES, is_tested=True if holds_out else None)


def _can_hold_out(folds: list[dict[str, Any]]) -> bool:
    rows = sum(fold["count_rows"] for fold in folds)
    leavers = [fold["count_churners"] for fold in folds]
    stayers = [fold["count_rows"] - fold["count_churners"] for fold in folds]
    if not sum(leavers) or not sum(stayers):
        raise InputError(
            "Without those who were contacted or are not eligible, the months have no leavers or no stayers."
        )
    is_spread = len(folds) == len(FOLDS) and min(leavers + stayers) >= MIN_CLASS_IN_FOLD
    return rows >= MIN_ROWS_TO_HOLD_OUT and is_spread

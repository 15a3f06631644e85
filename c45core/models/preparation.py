"""Making cases fit to learn from: split into folds, screened, and rid of personal values."""

from dataclasses import dataclass
from typing import Any

from c45core.attributes.personal import MIN_ROWS_TO_POOL, blur_rare_values, count_values, find_personal
from c45core.attributes.screening import Screening, screen
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.models.folding import Folding, choose_folding
from c45core.models.plan import TrainingPlan
from c45core.models.training_set import FOLDS, keep_cases

# With fewer rows than this, or fewer leavers or stayers in any fold, nothing is held out.
MIN_ROWS_TO_HOLD_OUT = 100
MIN_CLASS_IN_FOLD = 5
CASES, LEARNT, JUDGED = "model_cases", "model_learnt", "model_judged"
CARRIED = ("snapshot", "id", "churned", "weight", "fold")


@dataclass(frozen=True)
class Prepared:
    folds: list[dict[str, Any]]
    holds_out: bool
    folding: Folding | None
    screening: Screening
    pooled: list[str]


def prepare_cases(db: Database, plan: TrainingPlan) -> Prepared:
    """Keep CASES, with LEARNT for those that a model may see and JUDGED for those to test it on."""
    inputs = plan.inputs
    if not inputs.attributes:
        raise InputError("No attribute is left to learn from.")
    keep_cases(db, CASES, plan.snapshots, inputs)
    variety = count_values(db, CASES, inputs.attributes)
    personal = find_personal(db, CASES, inputs, variety, plan.has_ids)
    if folding := choose_folding(db, CASES, variety, personal, plan.has_ids):
        keep_cases(db, CASES, plan.snapshots, inputs, folding=folding)
    folds = db.rows("models/folds.counts", cases=CASES)
    holds_out = _can_hold_out(folds)
    _view_folds(db, holds_out)
    subscriber, keep = "unit" if folding else "id", plan.contract.keep
    screening = screen(
        db, LEARNT, inputs.attributes, label="churned", id=subscriber, keep=keep, personal=personal
    )
    if not screening.kept:
        raise InputError(" ".join(["No attribute is left to learn from.", *map(str, screening.findings)]))
    pooled = []
    if sum(fold["count_rows"] for fold in folds) >= MIN_ROWS_TO_POOL:
        pooled = blur_rare_values(db, CASES, LEARNT, screening.kept, personal, [*{*CARRIED, subscriber}])
        _view_folds(db, holds_out)
    return Prepared(folds, holds_out, folding, screening, [column.name for column in pooled])


def _view_folds(db: Database, holds_out: bool) -> None:
    db.view(LEARNT, "models/folds.cases", cases=CASES, folds=FOLDS[:2] if holds_out else FOLDS)
    db.view(JUDGED, "models/folds.cases", cases=CASES, folds=FOLDS[2:] if holds_out else FOLDS)


def _can_hold_out(folds: list[dict[str, Any]]) -> bool:
    rows = sum(fold["count_rows"] for fold in folds)
    leavers = [fold["count_churners"] for fold in folds]
    stayers = [fold["count_rows"] - fold["count_churners"] for fold in folds]
    if not sum(leavers) or not sum(stayers):
        raise InputError("Without those who were contacted, the months have no leavers or no stayers.")
    is_spread = len(folds) == len(FOLDS) and min(leavers + stayers) >= MIN_CLASS_IN_FOLD
    return rows >= MIN_ROWS_TO_HOLD_OUT and is_spread

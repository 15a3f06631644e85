"""Fitting a model: the columns are screened, and the tree and its companions learn from the rest."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from c45core.attributes.screening import screen
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.models.companion_training import train_companions
from c45core.models.document import ChurnModel, Training
from c45core.models.plan import TrainingPlan
from c45core.models.training_set import FOLDS, keep_cases
from c45core.reading.names import find_name
from c45core.tree.cases import Cases
from c45core.tree.growing.gain_table import gain_table
from c45core.tree.growing.grow import OnLevel
from c45core.tree.options import TreeOptions
from c45core.tree.train import train_tree

# With fewer rows than this, or fewer leavers or stayers in any fold, nothing is held out.
MIN_ROWS_TO_HOLD_OUT = 100
MIN_CLASS_IN_FOLD = 5

CASES, LEARNT, JUDGED = "model_cases", "model_learnt", "model_judged"


@contextmanager
def fitted_model(db: Database, plan: TrainingPlan, on_level: OnLevel | None = None) -> Iterator[ChurnModel]:
    """Yield the model, untested, while LEARNT holds the cases that it saw and JUDGED those to test it on."""
    with db.temporary(JUDGED, LEARNT, CASES):
        keep_cases(db, CASES, plan.snapshots, plan.inputs)
        yield _fit(db, plan, on_level)


def _fit(db: Database, plan: TrainingPlan, on_level: OnLevel | None) -> ChurnModel:
    folds = db.rows("models/folds.counts", cases=CASES)
    holds_out = _can_hold_out(folds)
    db.view(LEARNT, "models/folds.cases", cases=CASES, folds=FOLDS[:2] if holds_out else FOLDS)
    db.view(JUDGED, "models/folds.cases", cases=CASES, folds=FOLDS[2:] if holds_out else FOLDS)

    screening = screen(db, LEARNT, plan.inputs.attributes, label="churned", keep=plan.contract.keep)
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
    return ChurnModel(tree, plan.contract, training, companions)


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

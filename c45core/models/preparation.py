"""Making cases fit to learn from: split into folds, screened, and rid of personal values."""

from dataclasses import dataclass, replace
from typing import Any

from c45core.attributes.derived import Derived
from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import (
    MIN_ROWS_TO_POOL,
    Sharing,
    blur_rare_values,
    count_values,
    measure_sharing,
    personal_among,
)
from c45core.attributes.screening import Screening, screen
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.models.choice import choose_derived
from c45core.models.plan import TrainingPlan
from c45core.models.repeats import Repeats, drop_repeats_of_test_rows, find_person, find_repeats
from c45core.models.split_groups import SplitGroups
from c45core.models.training_set import FOLDS, keep_cases
from c45core.progress import stage
from c45core.tree.cases import Column
from c45core.wording import Message

# With fewer rows than this, or fewer leavers or stayers in any fold, nothing is held out.
MIN_ROWS_TO_HOLD_OUT = 100
MIN_CLASS_IN_FOLD = 5
CASES, LEARNT, JUDGED = "model_cases", "model_learnt", "model_judged"
CARRIED = ("snapshot", "id", "churned", "weight", "fold", "is_tested")


@dataclass(frozen=True)
class Prepared:
    folds: list[dict[str, Any]]
    holds_out: bool
    folding: SplitGroups | None
    repeats: tuple[Message, ...]
    screening: Screening
    pooled: list[str]
    derived: tuple[Derived, ...]


def prepare_cases(db: Database, plan: TrainingPlan) -> Prepared:
    """Keep CASES, with LEARNT for those that a model may see and JUDGED for those to test it on."""
    inputs, household = Inputs.all_of(plan.contract), plan.contract.household
    folding = SplitGroups.of_households(household) if household else None
    personal: dict[Column, Sharing] = {}
    repeats: list[Repeats] = []
    if inputs.names:
        folding, personal, repeats = _survey(db, plan, inputs, folding)
    elif not plan.derivable:
        raise InputError("No attribute is left to learn from.")
    if derived := choose_derived(db, plan, folding, [column.name for column in personal]):
        inputs = Inputs.all_of(plan.contract, derived)
        keep_cases(db, CASES, plan.snapshots, inputs, folding=folding)
    subscriber, keep = "unit" if folding else "id", plan.contract.keep
    carried = [*dict.fromkeys([*CARRIED, subscriber])]
    sources = [column.source for column in inputs.attributes]
    notes = [drop_repeats_of_test_rows(db, CASES, one, [*carried, *sources]) for one in repeats]
    folds = db.rows("models/folds.counts", cases=CASES)
    holds_out = _can_hold_out(folds)
    _view_folds(db, holds_out)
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
        pooled = blur_rare_values(db, CASES, LEARNT, screening.kept, personal, carried)
        _view_folds(db, holds_out)
    names = [column.name for column in pooled]
    return Prepared(folds, holds_out, folding, tuple(notes), screening, names, tuple(derived))


def _survey(
    db: Database, plan: TrainingPlan, inputs: Inputs, folding: SplitGroups | None
) -> tuple[SplitGroups | None, dict[Column, Sharing], list[Repeats]]:
    """Keep CASES with the extract's own columns. Return their split, personal columns and repeated rows."""
    with stage(0.35):
        keep_cases(db, CASES, plan.snapshots, inputs, folding=folding)
    with stage(0.25):
        variety = count_values(db, CASES, inputs.attributes)
        codes = measure_sharing(db, CASES, inputs, variety)
    personal = personal_among(codes, plan.has_ids)
    needs_id = not (folding or plan.has_ids)
    person = find_person(db, CASES, codes, personal) if needs_id else None
    repeats = [] if person else find_repeats(db, CASES, "unit" if folding else "id", variety, codes, personal)
    for found in (one for one in repeats if not one.is_whole_row):
        column = found.columns[0]
        if needs_id or (found.has_large_groups and not folding):
            person = column
        # An amount that gives away only a few households is still worth learning from.
        if 2 * found.rows > codes[column].subscribers:
            personal[column] = codes[column]
    if person:
        folding = SplitGroups((person.name,))
        keep_cases(db, CASES, plan.snapshots, inputs, folding=folding)
        repeats = find_repeats(db, CASES, "unit", variety, codes, personal)
    return folding, personal, repeats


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

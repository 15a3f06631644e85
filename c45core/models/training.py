"""Fitting a model: the columns are screened, and the tree and its companions learn from the rest."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from c45core.attributes.personal import MIN_SHARING
from c45core.engine.database import Database
from c45core.models.companion_training import companions_in_training
from c45core.models.document import ChurnModel, Training
from c45core.models.plan import TrainingPlan
from c45core.models.preparation import CASES, JUDGED, LEARNT, Prepared, prepare_cases
from c45core.progress import stage
from c45core.reading.names import find_name
from c45core.scorecard.model import Card
from c45core.scorecard.train import train_scorecard
from c45core.tree.cases import Cases
from c45core.tree.growing.gain_table import gain_table
from c45core.tree.model import OTHER, Attribute, Tree
from c45core.tree.options import TreeOptions
from c45core.tree.train import train_tree

CARD_SAMPLE = "scorecard_sample"


@contextmanager
def fitted_model(db: Database, plan: TrainingPlan) -> Iterator[ChurnModel]:
    """Yield the model, untested, while LEARNT holds the cases that it saw and JUDGED those to test it on."""
    cells = sum(one.rows for one in plan.snapshots) * len(plan.inputs.names)
    with db.packed(CASES, cells), db.temporary(JUDGED, LEARNT, CASES):
        with stage(0.15):
            prepared = prepare_cases(db, plan)
        with stage(0.7):
            model = _fit(db, plan, prepared)
        yield model


def _fit(db: Database, plan: TrainingPlan, prepared: Prepared) -> ChurnModel:
    folds, holds_out, screening = prepared.folds, prepared.holds_out, prepared.screening
    weight = "fitting_weight" if any(fold["count_weighted"] for fold in folds) else None
    held_out = "is_held_out" if holds_out and _needs_validation(plan) else None
    cases = Cases(LEARNT, screening.kept, (0, 1), "churned", weight, held_out)
    # An undated snapshot stands alone, and its file's name must not change the draw.
    key = ("snapshot", "id") if plan.snapshots[-1].month else ("id",)
    with companions_in_training(db, cases, plan.companions, key) as blend_with:
        with stage(0.2, units=1):
            gains = gain_table(db, replace(cases, weight=weight and "weight", held_out=None))
        with stage(0.5, units=1):
            tree = train_tree(db, cases, TreeOptions(**plan.settings.model_dump(exclude={"window"})))
        tree = replace(tree, attributes=_with_others(tree.attributes, prepared))
        with stage(0.2, units=1):
            card = _fit_scorecard(db, cases, tree, key, plan.scorecard_rows) if plan.scorecard_rows else None
        companions = blend_with(tree)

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
        notes=_notes(plan, prepared, rows, has_companions=companions is not None),
        gains=tuple(gains),
        split_groups=prepared.folding,
        pools_rare_values=True,
        repeats=prepared.repeats,
    )
    # The contract has all that could have been chosen, so that a later model can tell what is gone for good.
    return ChurnModel(
        tree, plan.inputs.contract, training, companions, derived=prepared.derived, scorecard=card
    )


def _fit_scorecard(db: Database, cases: Cases, tree: Tree, key: Sequence[str], sample_rows: int) -> Card:
    """The sample is drawn before it is encoded. The tree knows the values that it may lack."""
    columns = tuple(
        replace(column, values=attribute.values)
        for column, attribute in zip(cases.columns, tree.attributes, strict=True)
    )
    with db.temporary(CARD_SAMPLE):
        db.keep(CARD_SAMPLE, "models/sample.about", cases=cases, key=key, rows=sample_rows)
        card = train_scorecard(db, replace(cases, table=CARD_SAMPLE, columns=columns))
    return replace(card, attributes=tree.attributes)


def _with_others(attributes: tuple[Attribute, ...], prepared: Prepared) -> tuple[Attribute, ...]:
    return tuple(replace(one, has_others=one.name in prepared.pooled) for one in attributes)


def _needs_validation(plan: TrainingPlan) -> bool:
    """Textbook C4.5 on its own tunes nothing, so it may grow on the validation subscribers too."""
    return plan.companions is not None or plan.settings.mode != "c45" or plan.settings.pruning == "holdout"


def _notes(plan: TrainingPlan, prepared: Prepared, rows: int, has_companions: bool) -> tuple[str, ...]:
    holds_out, folding = prepared.holds_out, prepared.folding
    notes = [*map(str, prepared.repeats)]
    if folding and not folding.is_household:
        remedy = "Set data.household to it in churn.yml" if plan.has_ids else "Name the id column with --id"
        notes.append(
            f"'{folding.columns[0]}' is taken to identify a person or a household, so rows with the same "
            f"value are kept together when the test set is drawn. {remedy}."
        )
    if plan.contract.eligible:
        notes.append(
            f"The model and its figures rest on the {rows:,} rows that meet `{plan.contract.eligible}`."
        )
    if prepared.pooled:
        names = ", ".join(f"'{name}'" for name in prepared.pooled)
        notes.append(f"In {names}, values that fewer than {MIN_SHARING} subscribers share count as {OTHER}.")
    if not holds_out:
        notes.append(
            f"The data is too small to hold any out, so the tree is trained on all rows ({rows:,}) "
            "and there are no held-out figures."
        )
    if plan.companions and not has_companions:
        notes.append("There are too few leavers for CART, the forest and the GBM, so the tree stands alone.")
    if holds_out and len(plan.snapshots) > 1 and not (plan.has_ids or folding):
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
    for column in (one for one in prepared.screening.kept if one.name in plan.contract.columns):
        if lacking := [one.name for one in plan.snapshots if not find_name(column.name, one.columns)]:
            notes.append(f"'{column.name}' is not in {', '.join(lacking)}, and counts as missing there.")
    return tuple(notes)

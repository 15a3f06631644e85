"""Fitting a model on prepared training data: the tree, the other members of the blend, and the scorecard."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from c45core.attributes.personal import MIN_SHARING
from c45core.engine.database import Database
from c45core.models.document import ChurnModel, Training
from c45core.models.ensemble import Ensemble
from c45core.models.ensemble_training import ensemble_in_training
from c45core.models.members import BLEND, MEMBER_NAMES, TREE, describe_members
from c45core.models.plan import TrainingPlan
from c45core.models.preparation import TrainingData
from c45core.models.short_rules import shorten_rules
from c45core.models.training_set import sampled
from c45core.progress import stage
from c45core.reading.names import find_name
from c45core.scorecard.model import ScorecardModel
from c45core.scorecard.train import train_scorecard
from c45core.tree.cases import Cases
from c45core.tree.growing.gain_table import gain_table
from c45core.tree.model import OTHER, Tree
from c45core.tree.train import TreeOptions, train_tree
from c45core.wording import Message

# The gain table, the wording of the rules and the scorecard describe the data, and gain little from more
# rows than this. The tree counts its own gains on every row.
SAMPLE_ROWS = 60_000


def fit_model(db: Database, plan: TrainingPlan, data: TrainingData) -> ChurnModel:
    """Return the model without its metrics, which `evaluation.new_model` adds."""
    weight = "fitting_weight" if data.is_weighted else None
    held_out = "is_held_out" if data.holds_out and _needs_validation(plan) else None
    cases = Cases(data.train, data.screening.kept, (0, 1), "churned", weight, held_out)
    key, share = plan.row_key, SAMPLE_ROWS / (data.rows - data.set_rows.get("test", 0))
    with (
        ensemble_in_training(db, cases, plan.companions, key, plan.custom) as blend_with,
        sampled(db, data.train, key, share) as few,
    ):
        sample = replace(cases, table=few)
        with stage(0.05, units=1):
            gains = gain_table(db, replace(sample, weight=weight and "weight", held_out=None))
        with stage(0.65, units=1):
            tree = train_tree(db, cases, TreeOptions(**plan.settings.model_dump(exclude={"window"})))
        attributes = (replace(each, has_others=each.name in data.pooled) for each in tree.attributes)
        tree = shorten_rules(db, replace(tree, attributes=tuple(attributes)), sample)
        with stage(0.2, units=1):
            card = _fit_scorecard(db, sample, tree, key, plan.scorecard_rows) if plan.scorecard_rows else None
        ensemble = blend_with(tree)

    training = Training(
        sources=plan.sources,
        fingerprint=plan.fingerprint,
        settings=plan.settings.model_dump() | {"models": _models_setting(ensemble)},
        rows=data.rows,
        churn_rate=data.churn_rate,
        fold_rows=data.set_rows,
        holds_out=data.holds_out,
        findings=tuple(data.screening.findings),
        notes=(*data.repeats, *_notes(plan, data, ensemble)),
        gains=tuple(gains),
        split_groups=data.groups,
        repeats=data.repeats,
    )
    # The contract lists every candidate attribute, so that a later model can tell which are gone for good.
    return ChurnModel(
        tree,
        plan.inputs.contract,
        training,
        ensemble,
        derived=data.derived,
        scorecard=card,
        formulas=plan.formulas,
    )


def _fit_scorecard(
    db: Database, cases: Cases, tree: Tree, key: Sequence[str], sample_rows: int
) -> ScorecardModel:
    """Fit on a sample. The tree supplies each attribute's values, since the sample may lack some."""
    columns = tuple(
        replace(column, values=attribute.values)
        for column, attribute in zip(cases.columns, tree.attributes, strict=True)
    )
    with db.create_temp_table("models/sample.bounded", cases=cases, key=key, rows=sample_rows) as sample:
        card = train_scorecard(db, replace(cases, table=sample, columns=columns))
    return replace(card, attributes=tree.attributes)


def _needs_validation(plan: TrainingPlan) -> bool:
    """Textbook C4.5 on its own tunes nothing, so it may grow on the validation set too."""
    return plan.companions is not None or plan.settings.mode != "c45" or plan.settings.pruning == "holdout"


def _models_setting(ensemble: Ensemble | None) -> str:
    """Return the value of `models` that describes what was trained."""
    name = ensemble.name if ensemble else TREE
    return "all" if name == BLEND else name


def _notes(plan: TrainingPlan, data: TrainingData, ensemble: Ensemble | None) -> Iterator[Message]:
    contract = plan.contract
    if data.groups and not data.groups.is_household:
        key = "training_household_column" if plan.has_ids else "training_person_column"
        yield Message(key, {"column": data.groups.columns[0]})
    if contract.eligible:
        yield Message("training_eligible_only", {"rows": data.rows, "condition": contract.eligible})
    for name in contract.formulas:
        if all(formula.name != name for formula in plan.formulas):
            yield Message("formula_lacks_column", {"name": name, "month": plan.snapshots[-1].name})
    if data.pooled:
        columns = ", ".join(f"'{name}'" for name in data.pooled)
        yield Message("training_pooled", {"columns": columns, "count": MIN_SHARING, "other": OTHER})
    if not data.holds_out:
        yield Message("training_no_test_set", {"rows": data.rows})
    if plan.companions and ensemble is None:
        wanted = [*MEMBER_NAMES, *(plan.custom.models if plan.custom else ())]
        yield Message("training_tree_alone", {"members": describe_members(wanted)})
    for model in ensemble.custom if ensemble else ():
        yield from model.notes()
    if data.holds_out and len(plan.snapshots) > 1 and not (plan.has_ids or data.groups):
        yield Message("training_without_id")
    for snapshot in plan.snapshots:
        label = snapshot.label_column
        if snapshot.labelled and label and not find_name(label, [contract.label or ""]):
            yield Message("training_other_label", {"month": snapshot.name, "column": label})
    for name in (column.name for column in data.screening.kept if column.name in contract.columns):
        if months := [snapshot.name for snapshot in plan.snapshots if not find_name(name, snapshot.columns)]:
            yield Message("training_missing_column", {"column": name, "months": ", ".join(months)})

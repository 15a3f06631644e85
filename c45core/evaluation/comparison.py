"""Comparing model versions on the same test rows, which none of them was trained on."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field

from c45core.engine.database import Database, TempTable
from c45core.errors import InputError
from c45core.evaluation.holdout import EvaluationRows, may_have_seen, score_labelled_rows
from c45core.evaluation.metrics import evaluate, paired_differences
from c45core.models.document import ChurnModel
from c45core.models.statistics import Evaluation
from c45core.models.training_set import SplitGroups, labelled_snapshots
from c45core.outcomes.advice import how_to_get_outcomes
from c45core.warehouse.snapshots import Snapshot, current_series, get_snapshot, list_snapshots
from c45core.wording import Message


@dataclass(frozen=True)
class Entry:
    version: str
    evaluation: Evaluation | None
    # By metric: this version minus the first that was evaluated, and the ends of the 95% interval.
    difference: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    message: Message | None = None


@dataclass(frozen=True)
class Comparison:
    month: str
    rows: int
    entries: tuple[Entry, ...]


def compare_models(db: Database, models: Mapping[str, ChurnModel], month: str | None = None) -> Comparison:
    """Evaluate each model on the test subscribers of a month, by default the newest labelled one."""
    labelled = labelled_snapshots(db)
    snapshots = current_series(labelled) if month is None else [get_snapshot(db, month)]
    if not snapshots or snapshots[-1] not in labelled:
        remedy = how_to_get_outcomes(db, snapshots or list_snapshots(db))
        raise InputError(
            "compare_month_unknown" if month else "compare_no_outcomes", month=month, remedy=remedy
        )
    snapshot = snapshots[-1]
    entries, rows = [], 0
    baseline: TempTable | None = None
    groups = next(iter(models.values())).training.split_groups
    if groups and not (groups.is_person and groups.applies_to(snapshot)):
        groups = None
    with ExitStack() as tables:
        for version, model in models.items():
            if obstacle := _why_not_comparable(model, snapshot, groups):
                entries.append(Entry(version, None, message=Message(obstacle, {"month": snapshot.name})))
                continue
            scores = tables.enter_context(score_labelled_rows(db, model, EvaluationRows([snapshot], groups)))
            if (evaluation := evaluate(db, scores)) is None:
                entries.append(Entry(version, None, message=Message("compare_one_class")))
                continue
            difference = paired_differences(db, scores, baseline) if baseline else {}
            baseline, rows = baseline or scores, evaluation.rows
            is_seen_month = model.training.includes(snapshot)
            message = Message("compare_same_month", {"month": snapshot.name}) if is_seen_month else None
            entries.append(Entry(version, evaluation, difference, message))
    return Comparison(snapshot.name, rows, tuple(entries))


def _why_not_comparable(model: ChurnModel, snapshot: Snapshot, groups: SplitGroups | None) -> str | None:
    """Return the key of the message that says why the model cannot be evaluated on this test set."""
    if not model.inputs.are_in(snapshot):
        return "compare_cannot_score"
    if not may_have_seen(model, snapshot, groups):
        return None
    if not model.training.holds_out and model.training.includes(snapshot):
        return "compare_all_rows"
    return "compare_without_id" if model.contract.id is None and snapshot.has_ids else "compare_other_split"

"""Comparing model versions on the same test subscribers, whom none of them was trained on."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field

from c45core.attributes.derived import EARLIER_SNAPSHOTS, read_fingerprints
from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database, TempTable
from c45core.errors import InputError, UserError
from c45core.evaluation.groups import GroupMetrics, GroupRequest, Groups, divide_into_groups
from c45core.evaluation.holdout import CASE_COLUMNS, may_have_seen
from c45core.evaluation.metrics import evaluate, paired_differences
from c45core.evaluation.promotion import why_outdated
from c45core.models.document import ChurnModel
from c45core.models.statistics import Evaluation
from c45core.models.training_set import SplitGroups, create_training_table, labelled_snapshots
from c45core.outcomes.advice import how_to_get_outcomes
from c45core.outcomes.months import outcomes_by_month
from c45core.records import digest
from c45core.warehouse.contacts import contacts_fingerprint
from c45core.warehouse.contract import Contract
from c45core.warehouse.logs import list_logs
from c45core.warehouse.snapshots import Snapshot, current_series, get_snapshot, list_snapshots
from c45core.wording import Message

# A larger test set is sampled. Even at 1% churn, the standard error of an AUC is then below 0.01.
MAX_ROWS = 100_000


@dataclass(frozen=True)
class Entry:
    version: str
    evaluation: Evaluation | None
    # By metric: this version minus the first that was evaluated, and the ends of the 95% interval.
    difference: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    message: Message | None = None
    groups: tuple[GroupMetrics, ...] = ()


@dataclass(frozen=True)
class Comparison:
    month: str
    rows: int
    entries: tuple[Entry, ...]
    fingerprint: str  # Metrics with the same fingerprint were measured on the same subscribers and outcomes.
    groups: Groups | None = None


def labelled_month(db: Database, month: str | None) -> Snapshot:
    """Return a month whose outcomes are known, by default the newest."""
    labelled = labelled_snapshots(db)
    snapshots = current_series(labelled) if month is None else [get_snapshot(db, month)]
    if not snapshots or snapshots[-1] not in labelled:
        remedy = how_to_get_outcomes(db, snapshots or list_snapshots(db))
        raise InputError(
            "compare_month_unknown" if month else "compare_no_outcomes", month=month, remedy=remedy
        )
    return snapshots[-1]


def split_groups(model: ChurnModel, snapshot: Snapshot) -> SplitGroups | None:
    """Return the groups by which the model's split divides this month, or None if the id decides."""
    groups = model.training.split_groups
    return groups if groups and groups.is_person and groups.applies_to(snapshot) else None


def comparison_fingerprint(db: Database, snapshot: Snapshot, first: ChurnModel, contract: Contract) -> str:
    """Return the fingerprint that a comparison would have, without scoring anybody."""
    groups = split_groups(first, snapshot)
    sources = [f"log {name}" for name in list_logs(db)] + ([EARLIER_SNAPSHOTS] if contract.trends else [])
    return digest(
        snapshot.fingerprint,
        read_fingerprints(db, snapshot.month, sources),
        outcomes_by_month(db)[snapshot.name].fingerprint,
        contacts_fingerprint(db, [snapshot.name]),
        [contract.eligible, groups and groups.columns, MAX_ROWS],
    )[:8]


def compare_models(
    db: Database,
    models: Mapping[str, ChurnModel],
    month: str | None = None,
    contract: Contract | None = None,
    *,
    first: ChurnModel | None = None,
    by: GroupRequest | None = None,
) -> Comparison:
    """Evaluate each model on the test subscribers of a month, by default the newest labelled one.

    The subscribers are chosen once for all models: `contract` says who is eligible, and the split is that
    of the model `first`. Both default to those of the first of `models`.
    """
    snapshot, first = labelled_month(db, month), first or next(iter(models.values()))
    contract, split = contract or first.contract, split_groups(first, snapshot)
    entries, rows = [], 0
    baseline: TempTable | None = None
    with ExitStack() as tables:
        cases = tables.enter_context(_create_cases(db, snapshot, contract, split))
        grouping = tables.enter_context(divide_into_groups(db, cases, snapshot, contract, by)) if by else None
        for version, model in models.items():
            if obstacle := _why_not_comparable(model, snapshot, split):
                entries.append(Entry(version, None, message=Message(obstacle, {"month": snapshot.name})))
                continue
            try:
                scores = tables.enter_context(_score(db, model, snapshot, cases))
            except UserError as error:  # One version that no longer runs must not hide the others.
                entries.append(Entry(version, None, message=error.message))
                continue
            if (evaluation := evaluate(db, scores)) is None:
                entries.append(Entry(version, None, message=Message("compare_one_class")))
                continue
            difference = paired_differences(db, scores, baseline) if baseline else {}
            baseline, rows = baseline or scores, evaluation.rows
            caveat = _caveat(db, model, snapshot, contract)
            by_group = grouping.measure(scores) if grouping else ()
            entries.append(Entry(version, evaluation, difference, caveat, by_group))
    fingerprint = comparison_fingerprint(db, snapshot, first, contract)
    return Comparison(snapshot.name, rows, tuple(entries), fingerprint, grouping.groups if grouping else None)


def _create_cases(
    db: Database, snapshot: Snapshot, contract: Contract, split: SplitGroups | None
) -> TempTable:
    with create_training_table(db, [snapshot], Inputs(contract, ()), "test", split) as test_set:
        return db.create_temp_table("evaluation/comparison.sample", table=test_set, rows=MAX_ROWS)


def _score(db: Database, model: ChurnModel, snapshot: Snapshot, cases: TempTable) -> TempTable:
    with (
        model.inputs.create_view(db, [snapshot], among=cases) as subscribers,
        db.create_temp_table("evaluation/comparison.with_attributes", cases=cases, table=subscribers) as rows,
    ):
        return model.score(db, rows, CASE_COLUMNS)


def _why_not_comparable(model: ChurnModel, snapshot: Snapshot, groups: SplitGroups | None) -> str | None:
    """Return the key of the message that says why the model cannot be evaluated on this test set."""
    if not model.inputs.are_in(snapshot):
        return "compare_cannot_score"
    if not may_have_seen(model, snapshot, groups):
        return None
    if not model.training.holds_out and model.training.includes(snapshot):
        return "compare_all_rows"
    return "compare_without_id" if model.contract.id is None and snapshot.has_ids else "compare_other_split"


def _caveat(db: Database, model: ChurnModel, snapshot: Snapshot, contract: Contract) -> Message | None:
    """Return the main reason to be wary of a version, however good its metrics are."""
    for name in model.inputs.extract_columns:
        if contract.columns.get(contract.find(name) or name) == "ignore":
            return Message("compare_uses_ignored", {"column": name})
    if reason := why_outdated(db, model, contract):
        return Message("compare_outdated", {"reason": reason})
    if model.training.includes(snapshot):
        return Message("compare_same_month", {"month": snapshot.name})
    return None

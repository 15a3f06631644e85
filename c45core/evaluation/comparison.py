"""Model versions side by side, on the same rows, which none of them saw."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.evaluation.judging import EvaluationRows, keep_judged
from c45core.evaluation.metrics import paired_differences
from c45core.evaluation.unseen import may_have_seen
from c45core.models.document import ChurnModel
from c45core.models.figures import Evaluation
from c45core.models.split_groups import SplitGroups
from c45core.models.training_set import labelled_snapshots
from c45core.warehouse.snapshots import Snapshot, current_series, get_snapshot

BASELINE, COMPARED, PAIRS = "comparison_baseline", "comparison_compared", "comparison_pairs"


@dataclass(frozen=True)
class Entry:
    version: str
    evaluation: Evaluation | None
    # By metric: this version minus the first that has figures, and the ends of the 95% interval.
    difference: dict[str, tuple[float, float, float]] = field(default_factory=dict)
    note: str | None = None


@dataclass(frozen=True)
class Comparison:
    month: str
    rows: int
    entries: tuple[Entry, ...]


def compare_models(db: Database, models: Mapping[str, ChurnModel], month: str | None = None) -> Comparison:
    """Judge each on the test subscribers of a month, by default the newest labelled one."""
    labelled = labelled_snapshots(db)
    snapshots = current_series(labelled) if month is None else [get_snapshot(db, month)]
    if not snapshots or snapshots[-1] not in labelled:
        raise InputError(f"There is nothing to compare on: who left is not known for {month or 'any month'}.")
    snapshot = snapshots[-1]
    entries, rows = [], 0
    folding = next(iter(models.values())).training.folding
    if folding and not (folding.is_person and folding.applies_to(snapshot)):
        folding = None
    test_set = EvaluationRows([snapshot], folding)
    with db.temporary(PAIRS, COMPARED, BASELINE):
        for version, model in models.items():
            if obstacle := _why_not_judged(model, snapshot, folding):
                entries.append(Entry(version, None, note=obstacle))
                continue
            evaluation = keep_judged(db, model, test_set, COMPARED if rows else BASELINE)
            if evaluation is None:
                entries.append(
                    Entry(version, None, note="The test subscribers have no leavers, or no stayers.")
                )
                continue
            difference = {}
            if rows:
                db.view(PAIRS, "evaluation/sums.paired_scores", compared=COMPARED, baseline=BASELINE)
                difference = paired_differences(db, PAIRS, "score", "baseline", weight="weight")
            note = (
                f"It learnt from other subscribers of {snapshot.name}."
                if model.training.saw(snapshot)
                else None
            )
            entries.append(Entry(version, evaluation, difference, note))
            rows = evaluation.rows
    return Comparison(snapshot.name, rows, tuple(entries))


def _why_not_judged(model: ChurnModel, snapshot: Snapshot, folding: SplitGroups | None) -> str | None:
    if not model.inputs.are_in(snapshot):
        return f"It cannot score the columns of {snapshot.name}."
    if not may_have_seen(model, snapshot, folding):
        return None
    if not model.training.holds_out and model.training.saw(snapshot):
        return f"It was trained on all rows of {snapshot.name}."
    if model.contract.id is None and snapshot.has_ids:
        return f"It was trained without --id, so it may have seen the test subscribers of {snapshot.name}."
    return f"The test set of {snapshot.name} may hold rows that it was trained on, under another split or id."

"""Model versions side by side, on the same rows, which none of them saw."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from c45core.data.snapshots import Snapshot, current_series, get_snapshot
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.evaluation.judging import keep_judged
from c45core.evaluation.metrics import paired_differences
from c45core.models.document import ChurnModel
from c45core.models.figures import Evaluation
from c45core.models.folding import Folding
from c45core.models.training_set import labelled_snapshots
from c45core.reading.names import find_name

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
    with db.temporary(PAIRS, COMPARED, BASELINE):
        for version, model in models.items():
            if obstacle := why_not_judged(model, snapshot, folding):
                entries.append(Entry(version, None, note=obstacle))
                continue
            evaluation = keep_judged(db, model, snapshot, COMPARED if rows else BASELINE)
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


def why_not_judged(model: ChurnModel, snapshot: Snapshot, folding: Folding | None) -> str | None:
    """`folding` is that of the model whose test subscribers are used."""
    if not model.inputs.are_in(snapshot):
        return f"It cannot score the columns of {snapshot.name}."
    if not model.training.holds_out and model.training.saw(snapshot):
        return f"It was trained on all rows of {snapshot.name}."
    if model.training.folding != folding:
        return f"Its folds were drawn otherwise, so it may have seen the test subscribers of {snapshot.name}."
    if model.contract.id is None and snapshot.has_ids:
        # Its folds went by row number, and these go by id.
        return f"It was trained without --id, so it may have seen the test subscribers of {snapshot.name}."
    if _has_other_ids(model, snapshot) and _may_repeat_rows(model, snapshot):
        return f"{snapshot.name} may hold rows that it was trained on, in another order or under other ids."
    return None


def _has_other_ids(model: ChurnModel, snapshot: Snapshot) -> bool:
    """Whether rows are known by their number, or the model's id column has become an attribute."""
    return not snapshot.has_ids or find_name(model.contract.id or "", snapshot.columns) is not None


def _may_repeat_rows(model: ChurnModel, snapshot: Snapshot) -> bool:
    """Whether it is an altered load of a month that was trained on, or a file that could be."""
    return any(
        source.snapshot_fingerprint != snapshot.fingerprint
        and (source.month == snapshot.month or not (source.month and snapshot.month))
        for source in model.training.sources
    )

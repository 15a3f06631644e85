"""Evaluating a model on labelled months, and finding the rows there that it may have been trained on."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from c45core.engine.database import Database, Relation, TempTable
from c45core.evaluation.metrics import evaluate
from c45core.models.document import ChurnModel
from c45core.models.statistics import Evaluation
from c45core.models.training_set import SplitGroups, create_training_table
from c45core.models.versions import TrainedMonth
from c45core.reading.names import find_name
from c45core.warehouse.snapshots import Snapshot, list_snapshots

# The columns that are kept beside a score, so that it can be evaluated.
CASE_COLUMNS = ("id", "churned", "weight")


@dataclass(frozen=True)
class EvaluationRows:
    """The rows to evaluate on: the test set of these months, less the rows in the tables `without`."""

    snapshots: Sequence[Snapshot]
    groups: SplitGroups | None = None
    only_set: str | None = "test"  # None takes the whole months.
    without: Sequence[Relation] = ()


def evaluate_model(db: Database, model: ChurnModel, rows: EvaluationRows) -> Evaluation | None:
    with score_labelled_rows(db, model, rows) as scores:
        return evaluate(db, scores)


def score_labelled_rows(db: Database, model: ChurnModel, rows: EvaluationRows) -> TempTable:
    """Return the model's scores for these rows, with the CASE_COLUMNS."""
    with create_training_table(db, rows.snapshots, model.inputs, rows.only_set, rows.groups) as table:
        if rows.without:
            table.replace("evaluation/seen.without", table=table, seen=rows.without)
        return model.score(db, table, CASE_COLUMNS)


def may_have_seen(model: ChurnModel, snapshot: Snapshot, groups: SplitGroups | None) -> bool:
    """Return whether the model may have been trained on the month's test set, as split by `groups`."""
    if not _overlapping_months(model, snapshot):
        return False
    return not (_can_repeat_split(model, snapshot) and model.training.split_groups == groups)


def create_seen_table(db: Database, model: ChurnModel, snapshot: Snapshot) -> TempTable:
    """Return the `snapshot` and `id` of each row that the model may have been trained on."""
    if _can_repeat_split(model, snapshot):
        groups = model.training.split_groups
        with groups.create_unit_table(db, [snapshot], model.contract) if groups else nullcontext() as units:
            return db.create_temp_table("evaluation/seen.outside_test_set", snapshot=snapshot, units=units)
    # The ids cannot be matched, so rows are matched by their values. If one of the model's months is no
    # longer stored, no column is compared, and every row counts as seen.
    fingerprints = {month.snapshot_fingerprint for month in _overlapping_months(model, snapshot)}
    trained_on = [stored for stored in list_snapshots(db) if stored.fingerprint in fingerprints]
    is_stored = fingerprints == {stored.fingerprint for stored in trained_on}
    inputs = model.training_inputs.only(
        name
        for name in model.training_inputs.plain_columns
        if is_stored and all(find_name(name, month.columns) for month in (snapshot, *trained_on))
    )
    with inputs.create_view(db, [snapshot]) as rows, inputs.create_view(db, trained_on or [snapshot]) as seen:
        return db.create_temp_table(
            "evaluation/seen.equal_rows", table=rows, seen=seen, columns=inputs.attributes
        )


def _overlapping_months(model: ChurnModel, snapshot: Snapshot) -> list[TrainedMonth]:
    """Return the model's training months that may hold the same rows. An undated file may be of any month."""
    sources = model.training.sources
    return [s for s in sources if s.month == snapshot.month or not (s.month and snapshot.month)]


def _can_repeat_split(model: ChurnModel, snapshot: Snapshot) -> bool:
    """Return whether the model's own split, applied to this snapshot, gives the rows that it held out."""
    groups, id_name = model.training.split_groups, model.contract.id
    if not model.training.holds_out or (groups and not groups.applies_to(snapshot)):
        return False
    # After a change of --id, the old id column is stored as an attribute.
    has_same_ids = snapshot.has_ids and id_name is not None and not find_name(id_name, snapshot.columns)
    months = _overlapping_months(model, snapshot)
    is_same_load = all(month.snapshot_fingerprint == snapshot.fingerprint for month in months)
    return has_same_ids or is_same_load or bool(groups and groups.is_person)

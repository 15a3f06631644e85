"""Evaluating a model on the labelled cases of some months."""

from collections.abc import Sequence
from dataclasses import dataclass

from c45core.engine.database import Database
from c45core.evaluation.metrics import evaluate
from c45core.models.document import ChurnModel
from c45core.models.figures import Evaluation
from c45core.models.split_groups import SplitGroups
from c45core.models.training_set import keep_cases
from c45core.warehouse.snapshots import Snapshot

SCORED = "judged_scores"
CASE_COLUMNS = ("id", "churned", "weight")


@dataclass(frozen=True)
class EvaluationRows:
    """The test set of these months under one split, less the rows in the tables `without`."""

    snapshots: Sequence[Snapshot]
    folding: SplitGroups | None = None
    only_fold: str | None = "test"  # None takes the whole months
    without: Sequence[str] = ()


def judge(db: Database, model: ChurnModel, rows: EvaluationRows) -> Evaluation | None:
    with db.temporary(SCORED):
        return keep_judged(db, model, rows, SCORED)


def keep_judged(db: Database, model: ChurnModel, rows: EvaluationRows, table: str) -> Evaluation | None:
    """Evaluate a model on these rows, whose scores stay behind as `table`."""
    with db.temporary(cases := f"{table}_cases"):
        keep_cases(db, cases, rows.snapshots, model.inputs, rows.only_fold, rows.folding)
        if rows.without:
            db.keep(cases, "evaluation/unseen.without", cases=cases, seen=rows.without)
        model.predictor.keep_scores(db, cases, CASE_COLUMNS, table)
    return evaluate(db, table, weight="weight")

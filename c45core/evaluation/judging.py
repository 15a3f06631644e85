"""Judging a model on a month's labelled cases."""

from c45core.data.snapshots import Snapshot
from c45core.engine.database import Database
from c45core.evaluation.metrics import evaluate
from c45core.models.document import ChurnModel
from c45core.models.figures import Evaluation
from c45core.models.training_set import keep_cases

SCORED = "judged_scores"
CASE_COLUMNS = ("id", "churned", "weight")


def judge(
    db: Database, model: ChurnModel, snapshot: Snapshot, only_fold: str | None = "test"
) -> Evaluation | None:
    with db.temporary(SCORED):
        return keep_judged(db, model, snapshot, SCORED, only_fold)


def keep_judged(
    db: Database, model: ChurnModel, snapshot: Snapshot, table: str, only_fold: str | None = "test"
) -> Evaluation | None:
    """Evaluate a model on a snapshot's labelled cases, whose scores stay behind as `table`."""
    with db.temporary(cases := f"{table}_cases"):
        keep_cases(db, cases, [snapshot], model.inputs, only_fold, model.training.folding)
        model.predictor.keep_scores(db, cases, CASE_COLUMNS, table)
    return evaluate(db, table, weight="weight")

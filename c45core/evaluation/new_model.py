"""Training a new model and evaluating it on its test set."""

from collections.abc import Sequence
from dataclasses import replace

from c45core.engine.database import Database, Relation
from c45core.evaluation.holdout import CASE_COLUMNS
from c45core.evaluation.metrics import evaluate
from c45core.evaluation.profiles import SCORE, profile_columns
from c45core.models.document import ChurnModel
from c45core.models.members import BLEND, TREE
from c45core.models.plan import TrainingPlan
from c45core.models.preparation import prepare_training_data
from c45core.models.statistics import CardCounts, VoteLevel, VotePrecision
from c45core.models.training import fit_model
from c45core.models.training_set import sampled
from c45core.progress import stage
from c45core.records import parsed

# On this many subscribers, an AUC is known to about 0.003.
MAX_TEST_ROWS = 200_000

_COUNTS = {"cases": "weight", "churners": "weight * churned"}


def train_model(db: Database, plan: TrainingPlan, voted_share: float = 0.1) -> ChurnModel:
    """Fit a model and add its metrics. Each member votes for its riskiest `voted_share` of the test set."""
    with prepare_training_data(db, plan) as data:
        with stage(0.7):
            model = fit_model(db, plan, data)
        share = MAX_TEST_ROWS / data.set_rows.get("test", data.rows)
        with sampled(db, data.test, plan.row_key, share) as test:
            with stage(0.05):
                scores = model.score(db, test, CASE_COLUMNS)
            with scores:
                with stage(0.04):
                    profiles = profile_columns(db, data.train, model.training_inputs.attributes)
                    model = replace(model, profiles=(*profiles, *profile_columns(db, scores, [SCORE])))
                if model.training.holds_out:
                    model = _evaluate_members(db, model, scores, voted_share)
            return _evaluate_scorecard(db, model, test)


def precision_by_votes(db: Database, scores: Relation, members: Sequence[str], share: float) -> VotePrecision:
    """Return the churn rate by number of votes. `scores` has labelled test rows with each p_<member>."""
    levels = []
    for row in db.rows("evaluation/agreement", table=scores, share=share, members=list(members)):
        # Rounded, because parallel sums differ in their last digits.
        row = {name: round(value, 9) for name, value in row.items()}
        best = max(members, key=lambda member: row[f"precision_{member}"])
        named = {"min_votes": row["votes"], "blend_precision": row["precision_blend"], "best_model": best}
        levels.append(parsed(VoteLevel, row | named | {"best_model_precision": row[f"precision_{best}"]}))
    return VotePrecision(share, tuple(levels))


def _evaluate_members(db: Database, model: ChurnModel, scores: Relation, voted_share: float) -> ChurnModel:
    columns, votes = {member: f"p_{member}" for member in (TREE, *model.members)}, None
    if model.name == BLEND:
        columns[BLEND] = "churn_probability"
        votes = precision_by_votes(db, scores, model.members, voted_share)
    evaluations = {name: evaluate(db, scores, column) for name, column in columns.items()}
    return replace(
        model,
        held_out={name: evaluation for name, evaluation in evaluations.items() if evaluation},
        rule_counts=_counts_by(db, scores, "rule_id"),
        votes=votes,
    )


def _evaluate_scorecard(db: Database, model: ChurnModel, test: Relation) -> ChurnModel:
    if model.scorecard is None:
        return model
    rules = len(model.scorecard.rules)
    with model.apply_scorecard(db, test, ("churned", "weight"), with_risk=True) as scores:
        rule_rows = db.rows("evaluation/scorecard.by_rule", scores=scores, rules=rules, sums=_COUNTS)
        by_total = _counts_by(db, scores, "points")
        if model.training.holds_out and (evaluation := evaluate(db, scores, "p_scorecard")):
            model = replace(model, held_out=model.held_out | {"scorecard": evaluation})
    in_all, *by_rule = ((row["cases"], row["churners"]) for row in rule_rows)
    return replace(model, card_counts=CardCounts(tuple(by_rule), by_total, in_all))


def _counts_by(db: Database, scores: Relation, column: str) -> dict[int, tuple[float, float]]:
    rows = db.rows("evaluation/sums.grouped", table=scores, by=column, sums=_COUNTS)
    return {int(row[column]): (row["cases"], row["churners"]) for row in rows}

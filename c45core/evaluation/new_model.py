"""A new model, with its figures on the subscribers that were held out."""

from dataclasses import replace

from c45core.engine.database import Database
from c45core.evaluation.judging import CASE_COLUMNS
from c45core.evaluation.metrics import evaluate
from c45core.evaluation.profiles import SCORE, profile_columns
from c45core.evaluation.scorecard import with_card_figures
from c45core.models.document import ChurnModel
from c45core.models.members import MEMBER_NAMES
from c45core.models.plan import TrainingPlan
from c45core.models.preparation import JUDGED, LEARNT
from c45core.models.statistics import VoteLevel, VotePrecision
from c45core.models.training import fitted_model
from c45core.progress import stage
from c45core.records import parsed

SCORED = "held_out_scores"


def train_model(db: Database, plan: TrainingPlan, voted_share: float = 0.1) -> ChurnModel:
    """Fit a model and add its figures. Each member votes for `voted_share` of the test subscribers."""
    with fitted_model(db, plan) as model, db.temporary(SCORED):
        with stage(0.05):
            model.predictor.keep_scores(db, JUDGED, CASE_COLUMNS, SCORED)
        with stage(0.04):
            profiles = (
                *profile_columns(db, LEARNT, model.training_inputs.attributes),
                *profile_columns(db, SCORED, [SCORE]),
            )
        model = replace(model, profiles=profiles)
        if model.training.holds_out:
            model = _with_figures(db, model, voted_share)
        return with_card_figures(db, model, JUDGED)


def _with_figures(db: Database, model: ChurnModel, voted_share: float) -> ChurnModel:
    scores, votes = {member: f"p_{member}" for member in model.predictor.members}, None
    if model.ensemble:
        scores["blend"] = "churn_probability"
        votes = precision_by_votes(db, SCORED, "churned", "weight", voted_share)
    figures = {member: evaluate(db, SCORED, score, weight="weight") for member, score in scores.items()}
    counts = db.rows("evaluation/sums.rule_counts", scored=SCORED)
    return replace(
        model,
        held_out={member: evaluation for member, evaluation in figures.items() if evaluation},
        rule_counts={row["rule_id"]: (row["cases"], row["churners"]) for row in counts},
        votes=votes,
    )


def precision_by_votes(
    db: Database, table: str, label: str, weight: str | None, share: float
) -> VotePrecision:
    """`table` holds test rows with each model's p_<model> and churn_probability."""
    levels = []
    for row in db.rows(
        "evaluation/agreement", table=table, label=label, weight=weight, share=share, models=MEMBER_NAMES
    ):
        # Rounded, because sums in parallel differ in their last digits.
        row = {name: round(value, 9) for name, value in row.items()}
        best = max(MEMBER_NAMES, key=lambda model: row[f"precision_{model}"])
        named = {"min_votes": row["votes"], "blend_precision": row["precision_blend"], "best_model": best}
        levels.append(parsed(VoteLevel, row | named | {"best_model_precision": row[f"precision_{best}"]}))
    return VotePrecision(share, tuple(levels))

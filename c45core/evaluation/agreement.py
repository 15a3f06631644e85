"""What agreement between the models is worth, measured on held-out subscribers."""

from c45core.engine.database import Database
from c45core.models.figures import VoteLevel, VotePrecision
from c45core.models.settings import MODELS
from c45core.records import parsed


def precision_by_votes(
    db: Database, table: str, label: str, weight: str | None, share: float
) -> VotePrecision:
    """`table` holds test rows with each model's p_<model> and churn_probability."""
    levels = []
    for row in db.rows(
        "evaluation/agreement", table=table, label=label, weight=weight, share=share, models=MODELS
    ):
        # Rounded, because sums in parallel differ in their last digits.
        row = {name: round(value, 9) for name, value in row.items()}
        best = max(MODELS, key=lambda model: row[f"precision_{model}"])
        named = {"min_votes": row["votes"], "blend_precision": row["precision_blend"], "best_model": best}
        levels.append(parsed(VoteLevel, row | named | {"best_model_precision": row[f"precision_{best}"]}))
    return VotePrecision(share, tuple(levels))

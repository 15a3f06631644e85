"""What agreement between the models is worth, measured on held-out subscribers."""

from c45core.engine.database import Database
from c45core.models.figures import VoteLevel, VotePrecision
from c45core.models.settings import MODELS


def precision_by_votes(
    db: Database, table: str, label: str, weight: str | None, share: float
) -> VotePrecision:
    """`table` holds test rows with each model's p_<model> and churn_probability."""
    rows = db.fetch(
        "evaluation/agreement", table=table, label=label, weight=weight, share=share, models=MODELS
    )
    levels = []
    for row in rows.to_pylist():
        # Rounded, because sums in parallel differ in their last digits.
        precisions = {model: round(row[f"precision_{model}"], 9) for model in MODELS}
        best = max(precisions, key=precisions.__getitem__)
        levels.append(
            VoteLevel(
                min_votes=row["votes"],
                subscribers=row["subscribers"],
                precision=round(row["precision"], 9),
                best_model=best,
                best_model_precision=precisions[best],
                blend_precision=round(row["precision_blend"], 9),
                exact_subscribers=row["exact_subscribers"],
                exact_precision=round(row["exact_precision"], 9),
            )
        )
    return VotePrecision(share, tuple(levels))

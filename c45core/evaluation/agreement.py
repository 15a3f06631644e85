"""What agreement between the models is worth, measured on held-out subscribers."""

from dataclasses import dataclass

from c45core.campaign.settings import MODELS
from c45core.engine.duck import Database


@dataclass(frozen=True)
class VoteLevel:
    """The subscribers with at least `min_votes`, beside lists of the same length from one model."""

    min_votes: int
    subscribers: int
    precision: float  # the share of them who left
    best_model: str  # chosen on these same rows, which flatters it
    best_model_precision: float
    blend_precision: float
    exact_subscribers: int  # those with exactly `min_votes`
    exact_precision: float


@dataclass(frozen=True)
class VotePrecision:
    share: float  # each model voted for this share of the subscribers
    levels: tuple[VoteLevel, ...]  # most votes first, down to none; a number that nobody got is absent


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

"""What the user decides about the tree and its companions."""

from typing import Literal

from pydantic import Field

from c45core.settings import Section

MODELS = ("c45", "cart", "forest", "gbm")


class TrainingSettings(Section):
    mode: Literal["ranking", "c45", "paper"] = Field(
        default="ranking", description="ranking (best for target lists), c45 (textbook C4.5) or paper."
    )
    window: int = Field(default=6, ge=1, description="Train on this many of the newest labelled months.")
    min_cases: int | None = Field(
        default=None, ge=1, description="Fewest subscribers in a branch; null takes the mode's default."
    )
    max_leaves: int | None = Field(
        default=150, ge=2, description="Most leaves of a ranking tree; null lifts the limit."
    )
    max_bins: int | None = Field(
        default=64, ge=2, description="Most bins for a number in a ranking tree; null lifts the limit."
    )
    pruning: Literal["error", "holdout", "none"] = Field(
        default="error",
        description="Pruning in mode c45: error, holdout (against the validation subscribers) or none.",
    )
    confidence: float = Field(
        default=0.25, gt=0, le=0.5, description="Confidence of error pruning; smaller prunes more."
    )


class CompanionSettings(Section):
    sample_rows: int = Field(
        default=200_000,
        ge=1_000,
        description="CART, the forest and the GBM learn from at most this many rows.",
    )

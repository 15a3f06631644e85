"""The settings of the monthly cycle: outcomes, training, drift and promotion."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Metric = Literal["auc", "pr_auc", "top_decile_lift", "log_loss", "brier"]


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class OutcomeSettings(_Settings):
    source: Literal["auto", "label", "leavers", "absence"] = Field(
        default="auto",
        description="Where outcomes come from: label, leavers or absence. "
        "auto takes a month's list of leavers, else its labels, else absence from a later month.",
    )
    horizon: int = Field(
        default=1, ge=1, le=24, description="Leaving within this many months after a snapshot is churn."
    )
    label_means: Literal["will_leave", "left_this_month"] = Field(
        default="will_leave",
        description="will_leave: the label tells what happened after its row's month. "
        "left_this_month: it is paired with the subscriber's row of the month before.",
    )
    max_jump: float = Field(
        default=2.0,
        gt=1,
        description="A churn rate that rises or falls by more than this factor needs --confirm.",
    )


class TrainingSettings(_Settings):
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


class DriftSettings(_Settings):
    psi_warning: float = Field(
        default=0.2, gt=0, description="Warn when the population stability index (PSI) is above this."
    )
    missing_warning: float = Field(
        default=0.1, gt=0, le=1, description="Warn when the share of missing values moves by more than this."
    )


class PromotionSettings(_Settings):
    metric: Metric = Field(
        default="auc", description="What decides: auc, pr_auc, top_decile_lift, log_loss or brier."
    )
    floor: float | None = Field(
        default=0.55,
        description="The worst value of the metric that is accepted (the highest, for log_loss and brier).",
    )
    margin: float = Field(
        default=0.01, ge=0, description="How much worse than the champion a challenger may be and still win."
    )

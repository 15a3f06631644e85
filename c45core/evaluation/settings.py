"""When drift is warned of, and when a new model takes over."""

from typing import Literal

from pydantic import Field

from c45core.settings import Section

Metric = Literal["auc", "pr_auc", "top_decile_lift", "log_loss", "brier"]


class DriftSettings(Section):
    psi_warning: float = Field(
        default=0.2, gt=0, description="Warn when the population stability index (PSI) is above this."
    )
    missing_warning: float = Field(
        default=0.1, gt=0, le=1, description="Warn when the share of missing values moves by more than this."
    )


class PromotionSettings(Section):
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

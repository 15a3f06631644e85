"""The settings for drift warnings and for promotion."""

from typing import Literal

from c45core.settings import Section, setting

Metric = Literal["auc", "pr_auc", "top_decile_lift", "log_loss", "brier"]


class DriftSettings(Section):
    psi_warning: float = setting(
        0.2,
        "Warn if an attribute's population stability index (PSI) is above this value. The PSI measures how "
        "far a distribution has moved, and below 0.1 is usually read as stable.",
        gt=0,
    )
    missing_warning: float = setting(
        0.1,
        "Warn if an attribute's share of missing values changes by more than this (0.1 is 10 percentage "
        "points).",
        gt=0,
        le=1,
    )


class PromotionSettings(Section):
    metric: Metric = setting(
        "auc",
        "The metric by which models are compared. Higher is better for auc, pr_auc and top_decile_lift, "
        "and lower is better for log_loss and brier.",
    )
    floor: float | None = setting(
        0.55,
        "The worst value of the metric with which a new model may replace the champion: a minimum, or a "
        "maximum for log_loss and brier. Change it when you change the metric, or leave it empty for no "
        "limit.",
    )
    margin: float = setting(
        0.01,
        "How much worse than the champion a new model may be and still replace it, in the metric's own "
        "units. With 0.01, a new model is promoted unless its AUC is more than 0.01 below the champion's.",
        ge=0,
    )

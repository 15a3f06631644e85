"""The settings for drift warnings and for promotion."""

from typing import Literal

from c45core.settings import Section, setting

Metric = Literal["auc", "pr_auc", "top_decile_lift", "log_loss", "brier"]


class DriftSettings(Section):
    psi_warning: float = setting(0.2, "Warn when the population stability index (PSI) is above this.", gt=0)
    missing_warning: float = setting(
        0.1, "Warn when the share of missing values moves by more than this.", gt=0, le=1
    )


class PromotionSettings(Section):
    metric: Metric = setting("auc", "What decides: auc, pr_auc, top_decile_lift, log_loss or brier.")
    floor: float | None = setting(
        0.55, "The worst value of the metric that is accepted (the highest, for log_loss and brier)."
    )
    margin: float = setting(0.01, "How much worse than the champion a challenger may be and still win.", ge=0)

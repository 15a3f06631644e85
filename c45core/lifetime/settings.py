"""The section `lifetime` of churn.yml."""

from pydantic import ConfigDict

from c45core.settings import Section, setting

MAX_MONTHS = 120


class LifetimeSettings(Section):
    model_config = ConfigDict(allow_inf_nan=False)

    months: int = setting(
        36, "How many coming months count towards a subscriber's lifetime value.", ge=1, le=MAX_MONTHS
    )
    discount_rate: float = setting(
        0.1, "The yearly rate by which later revenue is discounted (0.1 is 10% a year).", ge=0, le=1
    )

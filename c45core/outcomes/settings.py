"""How it becomes known who left."""

from typing import Literal, Self

from pydantic import ConfigDict, field_validator, model_validator

from c45core.reading.months import add_months
from c45core.settings import Section, setting
from c45core.warehouse.conditions import check_condition

LabelMeaning = Literal["will_leave", "left_this_month"]


class OutcomeSettings(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    source: Literal["auto", "label", "leavers", "absence", "silence"] = setting(
        "auto",
        "Where outcomes come from: label, leavers, absence or silence. auto takes a month's list of leavers, "
        "else silence if silent_months is set, else its labels, else absence from a later month.",
    )
    horizon: int = setting(1, "Leaving within this many months after a snapshot is churn.", ge=1, le=24)
    gap: int = setting(
        0, "The whole months that a campaign needs to act. The horizon begins after them.", ge=0, le=12
    )
    silent_months: int | None = setting(
        None, "Whoever shows no activity for this many months has left. It is then the horizon.", ge=1, le=24
    )
    activity: list[str] | None = setting(
        None, "The logs whose events are activity. The first run with silent_months fills it in."
    )
    active: str | None = setting(
        None, "A row of an extract that meets this, such as spend > 0, is activity too."
    )
    exclude: list[str] = setting(
        [], "Leavers with one of these reasons, such as bad debt, count neither way."
    )
    label_means: LabelMeaning | None = setting(
        None,
        "will_leave: the label tells what happened after its row's month. "
        "left_this_month: it is paired with the subscriber's row of the month before. "
        "Unset: will_leave, unless the extracts' end dates show otherwise.",
    )
    linger: int | None = setting(
        None,
        "A leaver who is still in the extracts is a subscriber again after this many months. Unset: never.",
        ge=0,
    )
    max_jump: float = setting(
        2.0, "A churn rate that rises or falls by more than this factor needs --confirm.", gt=1
    )

    @field_validator("active")
    @classmethod
    def _is_a_condition(cls, text: str | None) -> str | None:
        return check_condition(text)

    @model_validator(mode="after")
    def _silence_is_the_horizon(self) -> Self:
        if self.silent_months is None and (self.source == "silence" or self.active):
            raise ValueError("silence, and `active`, need `silent_months`")
        if self.silent_months and self.source not in ("auto", "silence"):
            raise ValueError("`silent_months` needs `source` to be auto or silence")
        object.__setattr__(self, "horizon", self.silent_months or self.horizon)
        return self

    @property
    def months_to_wait(self) -> int:
        """From a month to the one in which its outcome is complete."""
        return self.gap + self.horizon

    @property
    def uses_own_labels(self) -> bool:
        """Whether a row's label is taken to say what happened after that row's month."""
        is_allowed = self.source in ("auto", "label") and self.silent_months is None
        return is_allowed and self.label_means != "left_this_month"

    def lingering_since(self, month: str) -> str:
        """Whoever had gone by the end of this month or a later one is still a leaver in `month`."""
        return "" if self.linger is None else add_months(month, 1 - self.linger)

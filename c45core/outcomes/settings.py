"""The settings that define churn: the source of outcomes, and the period that they cover."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from pydantic import ConfigDict, field_validator, model_validator

from c45core.reading.months import add_months
from c45core.settings import Section, setting
from c45core.warehouse.conditions import check_condition
from c45core.wording import Language, Message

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
        """The months from a snapshot until its outcomes are complete."""
        return self.gap + self.horizon

    @property
    def uses_own_labels(self) -> bool:
        """Whether a row's label is taken to say what happened after that row's month."""
        is_allowed = self.source in ("auto", "label") and self.silent_months is None
        return is_allowed and not self.labels_describe_past

    @property
    def labels_describe_past(self) -> bool:
        return self.label_means == "left_this_month"

    def lingering_since(self, month: str) -> str:
        """Return the earliest month whose leavers still count as gone in `month`, under `linger`."""
        return "" if self.linger is None else add_months(month, 1 - self.linger)


@dataclass(frozen=True)
class Period:
    """The period that a churn rate covers: `horizon` months that begin `gap` months after a snapshot."""

    horizon: int = 1
    gap: int = 0

    @classmethod
    def of(cls, settings: OutcomeSettings) -> Self:
        return cls(settings.horizon, settings.gap)

    def with_horizon(self, horizon: int | None) -> Self:
        """Return the period of a stored model or outcome. Format 1 did not store the horizon."""
        return replace(self, horizon=horizon or self.horizon)

    @property
    def message(self) -> Message:
        key = f"period_{'month' if self.horizon == 1 else 'months'}{'_after_gap' if self.gap else ''}"
        return Message(key, {"months": self.horizon, "first": self.gap + 1, "last": self.gap + self.horizon})

    def worded(self, language: Language) -> str:
        return self.message.worded(language)

    def __str__(self) -> str:
        return str(self.message)

"""The settings that define churn: the source of outcomes, and the period that they cover."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from pydantic import ConfigDict, field_validator, model_validator

from c45core.errors import InputError
from c45core.reading.months import add_months
from c45core.settings import Section, setting
from c45core.warehouse.conditions import check_condition
from c45core.wording import Language, Message

LabelMeaning = Literal["will_leave", "left_this_month"]


class OutcomeSettings(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    source: Literal["auto", "label", "leavers", "absence", "silence"] = setting(
        "auto",
        "What shows that a subscriber left: leavers (a list given to `churn outcomes`), silence (no "
        "activity for `silent_months`), label (the label column) or absence (missing from a later "
        "extract). With auto, each month uses the first of these that is available.",
    )
    horizon: int = setting(
        1,
        "How many months ahead the models predict. With 3, a subscriber counts as a leaver if they leave "
        "within three months after the month of the extract.",
        ge=1,
        le=24,
    )
    gap: int = setting(
        0,
        "How many whole months your campaign needs before it can reach subscribers. The horizon starts "
        "after these months, and subscribers who leave sooner are left out of training.",
        ge=0,
        le=12,
    )
    silent_months: int | None = setting(
        None,
        "Count a subscriber as a leaver after this many months without activity, which suits prepaid plans "
        "and shops. If it is set, it replaces `horizon`.",
        ge=1,
        le=24,
    )
    activity: list[str] | None = setting(
        None,
        "The event logs that count as activity for `silent_months`, such as [topups]. The first run with "
        "`silent_months` fills this in.",
    )
    active: str | None = setting(
        None,
        "A condition on the extract's columns, such as spend > 0. A month in which a subscriber meets it "
        "counts as activity for `silent_months`.",
    )
    exclude: list[str] = setting(
        [],
        "Reasons for leaving that should not count as churn, such as [bad debt], from `churn outcomes "
        "--reason-column`. These leavers are left out of training and are reported separately.",
    )
    label_means: LabelMeaning | None = setting(
        None,
        "What the label marks: will_leave (the subscriber left after the row's month) or left_this_month "
        "(they left during it, so the models learn from their row of the month before). If it is empty, "
        "will_leave is assumed unless end dates in the extracts show otherwise.",
    )
    linger: int | None = setting(
        None,
        "If a leaver keeps appearing in later extracts, treat them as a subscriber again after this many "
        "months. If it is empty, they remain a leaver and are never listed.",
        ge=0,
    )
    max_jump: float = setting(
        2.0,
        "The largest believable change in the churn rate, as a factor (2 means doubling or halving). A "
        "larger change suggests incomplete data, so those outcomes are not used until you confirm them "
        "with --confirm.",
        gt=1,
    )

    @field_validator("active")
    @classmethod
    def _is_a_condition(cls, text: str | None) -> str | None:
        return check_condition(text)

    @model_validator(mode="after")
    def _silence_is_the_horizon(self) -> Self:
        if self.silent_months is None and (self.source == "silence" or self.active):
            raise InputError("active_needs_silent_months" if self.active else "silence_needs_silent_months")
        if self.silent_months and self.source not in ("auto", "silence"):
            raise InputError("silent_months_with_other_source", source=self.source)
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

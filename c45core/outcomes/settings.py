"""How it becomes known who left."""

from typing import Literal

from pydantic import Field

from c45core.settings import Section


class OutcomeSettings(Section):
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

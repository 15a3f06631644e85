"""How it becomes known who left."""

from typing import Literal

from c45core.settings import Section, setting


class OutcomeSettings(Section):
    source: Literal["auto", "label", "leavers", "absence"] = setting(
        "auto",
        "Where outcomes come from: label, leavers or absence. "
        "auto takes a month's list of leavers, else its labels, else absence from a later month.",
    )
    horizon: int = setting(1, "Leaving within this many months after a snapshot is churn.", ge=1, le=24)
    label_means: Literal["will_leave", "left_this_month"] = setting(
        "will_leave",
        "will_leave: the label tells what happened after its row's month. "
        "left_this_month: it is paired with the subscriber's row of the month before.",
    )
    max_jump: float = setting(
        2.0, "A churn rate that rises or falls by more than this factor needs --confirm.", gt=1
    )

"""How it becomes known who left."""

from typing import Literal

from c45core.reading.months import add_months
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
    linger: int | None = setting(
        None,
        "A leaver who is still in the extracts is a subscriber again after this many months. Unset: never.",
        ge=0,
    )
    max_jump: float = setting(
        2.0, "A churn rate that rises or falls by more than this factor needs --confirm.", gt=1
    )

    def lingering_since(self, month: str) -> str:
        """Whoever had gone by the end of this month or a later one is still a leaver in `month`."""
        return "" if self.linger is None else add_months(month, 1 - self.linger)

"""Noticing a list of subscribers who have stopped already: easy to predict, and too late to call."""

import re

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.reading.names import name_key
from c45core.scores.ledger import Scoring
from c45core.warehouse.snapshots import get_snapshot

_USE = re.compile(
    r"spend|usage|revenue|arpu|min(ute)?s|duration|data|recharge|top.?up|消费|话费|流量|时长|充值"
)
_MONEY = re.compile(r"spend|revenue|arpu|消费|话费")
# A zero may as well be the end of a contract. Without a telling name, so many columns must agree.
MIN_UNNAMED = 3
MIN_VALUES = 10
SUBSCRIBERS = "idle_subscribers"


def find_idle(db: Database, scoring: Scoring, inputs: Inputs, listed: int) -> tuple[str, float] | None:
    """Return a column of use that is zero for most of the `listed` riskiest, and for what share of them."""
    inputs = inputs.only(name for name in inputs.plain_columns if inputs.contract.type_of(name) == "number")
    if scoring.condition or not inputs.names or listed < MIN_VALUES:
        return None
    with db.temporary(SUBSCRIBERS):
        inputs.view(db, SUBSCRIBERS, [get_snapshot(db, scoring.month)])
        context = {"table": SUBSCRIBERS, "scoring": scoring, "listed": listed}
        on_list = db.row("scores/idle.on_list", sources=[one.source for one in inputs.attributes], **context)
        suspects = [one for one in inputs.attributes if (on_list[one.source] or 0) > 0.5]
        overall = (
            db.row("scores/idle.overall", table=SUBSCRIBERS, sources=[one.source for one in suspects])
            if suspects
            else {}
        )
    idle = [
        one
        for one in suspects
        if overall[one.source] < min(0.5, on_list[one.source] / 2)
        and overall[f"{one.source}_values"] >= MIN_VALUES
    ]
    named = [one for one in idle if _USE.search(name_key(one.name))]
    best = max(
        named or idle * (len(idle) >= MIN_UNNAMED),
        key=lambda one: (bool(_MONEY.search(name_key(one.name))), on_list[one.source] - overall[one.source]),
        default=None,
    )
    return (best.name, on_list[best.source]) if best else None

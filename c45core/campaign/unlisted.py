"""Why a subscriber is not on a month's list.

The cause is stored with the list, since the settings and the do-not-contact file may change afterwards.
"""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Literal

from c45core.campaign.candidates import Candidates, ListRequest
from c45core.campaign.record import Campaign
from c45core.campaign.strategies import OfferPolicy, selection_context
from c45core.engine.database import Database, Relation, TempTable
from c45core.records import parsed

Cause = Literal[
    "do_not_contact",
    "cooling_off",
    "awaiting_outcome",
    "second_lines",
    "no_budget",
    "too_few_votes",
    "no_gain",
    "low_risk",
    "low_profit",
    "low_effect",
    "list_full",
]


@dataclass(frozen=True)
class Unlisted:
    cause: Cause
    budget_group: str = ""
    # For those below the cut: their own risk, profit or effect, and the lowest that was selected.
    own: float | None = None
    cut: float | None = None


def create_unlisted(
    db: Database, request: ListRequest, candidates: Candidates, policy: OfferPolicy, selection: Relation
) -> AbstractContextManager[TempTable | None]:
    """Return the month's rows of the table `unlisted`, or None if nobody could ask for them."""
    if not db.can.use("analyses"):
        return nullcontext()
    context = selection_context(request, candidates, policy)
    return db.create_temp_table("campaign/unlisted", selection=selection, selected=None, **context)


def find_unlisted(db: Database, campaign: Campaign, subscriber: str, risk: float | None) -> Unlisted | None:
    """Return why an eligible subscriber was not selected, or None if that is not known.

    `risk` is their score by the model that made the list.
    """
    if rows := db.local.records("unlisted", month=campaign.month, subscriber_id=subscriber):
        return parsed(Unlisted, rows[0])
    if risk is None or campaign.ranked_by != "probability" or campaign.groups:
        return None
    cut = db.row("campaign/counts.lowest_risk", month=campaign.month)["risk"]
    return Unlisted("low_risk", own=risk, cut=cut) if cut is not None and risk < cut else None

"""Where a subscriber stands today: whether to contact them, and if not, why not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from c45core.campaign.candidates import is_too_late
from c45core.campaign.list_columns import list_select
from c45core.campaign.record import Campaign, read_campaign
from c45core.campaign.unlisted import Unlisted, find_unlisted
from c45core.engine.database import Database, Record
from c45core.scores.scorings import scorings_by_month
from c45core.warehouse.snapshots import current_snapshot, list_snapshots
from c45core.workspace.lookup import SubscriberMonth

StatusKind = Literal[
    "left",
    "absent",
    "stayed",
    "closed",
    "control",
    "withdrawn",
    "target",
    "contacted",
    "unscored",
    "no_list",
    "ineligible",
    "unlisted",
]


@dataclass(frozen=True)
class Status:
    kind: StatusKind
    month: str  # the current snapshot
    since: str | None = None  # the month in which the cause lies, such as that of an earlier list
    campaign: Campaign | None = None
    row: Record | None = None  # a target's row of the list
    unlisted: Unlisted | None = None  # None if the cause was not stored
    condition: str | None = None  # of eligibility


def current_month(db: Database) -> str | None:
    snapshots = list_snapshots(db)
    return current_snapshot(snapshots).name if snapshots else None


def is_open(db: Database, month: str) -> bool:
    """Whether a month's list is the one to call from: no later extract has come, nor the month's outcomes."""
    return month == current_month(db) and not is_too_late(db, month)


def subscriber_status(db: Database, subscriber: str, history: Sequence[SubscriberMonth]) -> Status | None:
    """Return the status in the current month, or None if nothing is recorded about that id."""
    if not (snapshots := list_snapshots(db)):
        return None
    snapshot, order = current_snapshot(snapshots), [each.name for each in snapshots]
    facts = {
        (row["month"], row["fact"])
        for row in db.rows("workspace/lookup.facts", id=subscriber, snapshot=snapshot)
    }
    if not (facts or history):
        return None

    def last(*kinds: str) -> str | None:
        return next((month for month in reversed(order) for kind in kinds if (month, kind) in facts), None)

    month = snapshot.name
    now = {fact for of_month, fact in facts if of_month == month}
    # Someone who left and has come back is a subscriber again.
    is_gone = "present" not in now and last("left", "had_left") == last("left", "had_left", "stayed")
    if now & {"left", "had_left"} or (is_gone and last("left", "had_left")):
        return Status("left", month, last("left") or last("had_left"))
    if "present" not in now:
        return Status("absent", month, history[0].month if history else last("stayed"))
    if "stayed" in now:
        return Status("stayed", month)
    if "control" in now:
        return Status("control", month, month)
    if "withdrawn" in now:
        return Status("withdrawn", month)
    if not is_open(db, month):
        return Status("closed", month)

    campaign = read_campaign(db, month)
    if campaign and "target" in now:
        row = db.row("workspace/lookup.list_row", select=list_select(db, campaign), id=subscriber)
        return Status("contacted" if "contacted" in now else "target", month, campaign=campaign, row=row)
    status = _not_selected(db, month, campaign, next((each for each in history if each.month == month), None))
    if not (status.unlisted and status.unlisted.cause == "awaiting_outcome"):
        return status
    # An earlier list's controls must be left alone until its outcomes are known.
    selected = last("control", "target", "withdrawn")
    return replace(status, kind="control" if (selected, "control") in facts else "unlisted", since=selected)


def _not_selected(
    db: Database, month: str, campaign: Campaign | None, score: SubscriberMonth | None
) -> Status:
    if score is None:
        return Status("unscored", month)
    scoring = scorings_by_month(db)[month]
    if not score.is_eligible:
        return Status("ineligible", month, condition=scoring.condition)
    if campaign is None:
        return Status("no_list", month)
    # A frozen list stays when its month is scored again, and other scores cannot be set against its cut.
    risk = score.churn_probability if scoring.version == campaign.model_version else None
    unlisted = find_unlisted(db, campaign, score.subscriber_id, risk)
    return Status("unlisted", month, campaign=campaign, unlisted=unlisted)

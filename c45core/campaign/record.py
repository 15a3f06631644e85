"""The stored summary of a month's list."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Literal, Self

from c45core.campaign.settings import CampaignSettings
from c45core.engine.database import NO_ROWS, Database
from c45core.records import parsed
from c45core.warehouse.published import one_as_published
from c45core.warehouse.snapshots import Snapshot, own_fingerprint
from c45core.wording import Language, Message

RankedBy = Literal["probability", "profit", "uplift"]


@dataclass(frozen=True)
class GroupCounts:
    """The size of the part of a list that has one offer, or is in one budget group."""

    targets: int
    control: int
    budget: int | None = None


@dataclass(frozen=True)
class Prices:
    contact: float
    offers: dict[str, float]  # paid on acceptance; an offer with no name is under ""
    acceptance_rate: float | None  # as the settings assume it

    @classmethod
    def of(cls, settings: CampaignSettings) -> Self:
        return cls(settings.contact_cost, settings.offer_costs, settings.acceptance_rate)

    @property
    def are_set(self) -> bool:
        return bool(self.contact or any(self.offers.values()))


@dataclass(frozen=True)
class CurvePoint:
    """What a list of one size is expected to reach and earn. A value counts for `value_months`."""

    size: int  # targets
    leavers: float  # among them, if nobody were contacted
    value_at_risk: float | None = None  # the value of those leavers
    kept: float | None = None  # subscribers and their value, by the uplift model if it ranks the list
    value_kept: float | None = None
    expected_return: float | None = None  # after costs
    low: float | None = None  # The return's 95% interval, if it rests on past campaigns.
    high: float | None = None


@dataclass(frozen=True)
class Campaign:
    """A month's list in aggregates. It is stored as JSON, so names are fixed and new fields need defaults."""

    month: str
    model_version: str
    id_name: str
    ranked_by: RankedBy
    voters: int  # how many members the blend has; 1 if the tree stands alone
    min_votes: int
    subscribers: int
    excluded_leavers: int
    excluded_do_not_contact: int
    excluded_cooling_off: int
    budget: int
    targets: int
    control: int
    consensus: int  # the targets whom all members vote for
    expected_leavers: float  # among the targets, if nobody were contacted
    expected_profit: float | None
    top_reasons: dict[str, int]  # by attribute: how many targets have it among their reasons
    notes: tuple[Message, ...]
    contacted: int = 0  # as recorded afterwards
    excluded_stayers: int = 0
    excluded_ineligible: int = 0
    reason_ways: dict[str, str] = field(default_factory=dict)  # high, low, missing or =value
    # The subscribers whose outcome was not known yet, and the leavers expected among them.
    open_subscribers: int | None = None
    open_leavers: float | None = None
    excluded_second_lines: int = 0
    offers: dict[str, GroupCounts] = field(default_factory=dict)  # empty if no offer has a name
    groups: dict[str, GroupCounts] = field(default_factory=dict)
    prices: Prices | None = None  # when the list was made
    include: tuple[str, ...] = ()  # the extract's columns that the list carries
    is_capped: bool = False  # by `max_cost`
    explored: int = 0  # the targets who were chosen at random from everybody
    advised: int = 0  # the targets whom the uplift model chose
    expected_kept: float | None = None  # by the uplift model, if it ranks the list
    ranking: Message | None = None  # why the uplift model ranks the list, or does not
    retested: int = 0  # the targets of the random test that goes on after an offer seemed to do harm
    is_delivered: bool = False  # as recorded afterwards
    withdrawn: int = 0  # the targets who joined the do-not-contact list after it was frozen
    language: Language | None = None  # of the list's texts; None if an earlier release made the list
    random_offers: int = 0  # the targets whose offer was assigned at random, from two or more
    offer_texts: dict[str, str] = field(default_factory=dict)
    curve: tuple[CurvePoint, ...] = ()  # Read it through `budget_curve`.

    @property
    def is_used(self) -> bool:
        return bool(self.contacted or self.is_delivered)

    @property
    def has_offers(self) -> bool:
        return bool(self.prices and any(self.prices.offers))

    @property
    def random_offers_message(self) -> Message | None:
        """How many offers were assigned at random, and why. None if none was."""
        if not self.random_offers:
            return None
        key = "random_offers_some" if self.advised else "random_offers_all"
        return Message(key, {"count": self.random_offers, "targets": self.targets}, "info")


def read_campaign(db: Database, month: str) -> Campaign | None:
    rows = db.local.rows("campaign/record.campaign", month=month)
    if not rows:
        return None
    found = db.row("campaign/record.usage", month=month)
    counts = {name: one_as_published(db, name, month, count) for name, count in found.items()}
    return parsed(Campaign, json.loads(rows[0].pop("summary")) | rows[0] | counts)


def forget_replaced_file(db: Database, snapshot: Snapshot) -> None:
    """Forget the control group and delivery of an undated file that a new file has replaced."""
    stored = db.local.records("campaigns", month=snapshot.name)
    if (
        snapshot.month is None
        and stored
        and stored[0]["fingerprint"] != own_fingerprint(snapshot.fingerprint)
    ):
        db.store("draws", {"month": snapshot.name}, NO_ROWS, table="draws")
        db.local.store_records("delivered_lists", {"month": snapshot.name}, [])


def record_campaign(db: Database, campaign: Campaign, snapshot: Snapshot) -> None:
    record = {"fingerprint": own_fingerprint(snapshot.fingerprint), "summary": json.dumps(asdict(campaign))}
    db.local.store_records("campaigns", {"month": campaign.month}, [record])


def record_delivery(db: Database, month: str) -> None:
    """Record that the month's list was delivered, which freezes it. An empty list is not recorded."""
    campaign = read_campaign(db, month)
    if campaign and campaign.targets and not campaign.is_delivered:
        now = datetime.now(UTC).replace(tzinfo=None)
        db.local.store_records("delivered_lists", {"month": month}, [{"delivered_at": now}])

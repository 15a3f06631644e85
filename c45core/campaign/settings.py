"""The section `campaign` of churn.yml."""

import re
from pathlib import Path
from statistics import fmean
from typing import Literal, Self

from pydantic import ConfigDict, field_validator, model_validator

from c45core.errors import InputError, SettingsError
from c45core.models.members import MEMBER_NAMES
from c45core.reading.names import name_key
from c45core.settings import Section, setting
from c45core.warehouse.contract import Contract
from c45core.warehouse.named_columns import ValueColumn

Size = int | float | str
DEFAULT_SHARE = 0.1


class Offer(Section):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    cost: float = setting(0, "What the offer costs you each time that a subscriber accepts it.", ge=0)
    text: str | None = setting(None, "The offer in the words that an agent can say on a call.")


class CampaignSettings(Section):
    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    size: Size | dict[str, Size] = setting(
        "10%",
        "How many subscribers to contact each month: a count such as 500, or a share such as 10%. With "
        "`budget_by` it applies to each group, or you can give each group its own, as in {North: 300, "
        "South: 10%}.",
    )
    min_votes: int | Literal["all"] = setting(
        0,
        "Each model votes for the subscribers whom it would list. List only those with at least this many "
        f"votes (0 to {len(MEMBER_NAMES)}, or all), even if the list is then shorter than `size`.",
    )
    control_share: float = setting(
        0.1,
        "The share of the selected subscribers who go into the control group (0.1 is 10%, and the most is "
        "0.5). They are chosen at random and are not contacted, so that the campaign's effect can be "
        "measured.",
        ge=0,
        le=0.5,
    )
    seed: int = setting(
        0,
        "The seed of the campaign's random choices, such as the control group. The same seed and data "
        "always give the same list.",
    )
    cooling_off_months: int = setting(
        2, "Do not list a subscriber who was contacted in this many previous months.", ge=0, le=120
    )
    do_not_contact: Path | None = setting(
        None,
        "The path of a file with the ids of subscribers who must never be listed. A relative path starts "
        "at the workspace folder.",
    )
    value_column: str | None = setting(
        None,
        "The column with each subscriber's value, such as monthly_fee. Set it together with "
        "`acceptance_rate` to rank the list by expected profit instead of by risk.",
    )
    value_months: float | None = setting(
        None,
        "For how many months a kept subscriber's value counts: 12 turns a monthly fee into a year's "
        "revenue. If it is empty, the value counts once, and no net return is shown for past campaigns.",
        gt=0,
    )
    lifetime_value: bool = setting(
        False,
        "Set this to true to count each kept subscriber's value for their own expected lifetime, in place of "
        "`value_months`. Every monthly run then forecasts the lifetimes.",
    )
    offer_cost: float = setting(
        0,
        "What the offer costs you each time that it is accepted, in the currency of your revenue column. "
        "If you have several offers, use `offers` instead.",
        ge=0,
    )
    contact_cost: float = setting(
        0,
        "What it costs to contact one subscriber, whether or not they accept, in the currency of your "
        "revenue column.",
        ge=0,
    )
    acceptance_rate: float | None = setting(
        None,
        "The share of contacted subscribers whom you expect to accept the offer (0.3 is 30%). It is used "
        "to estimate profit and cost.",
        gt=0,
        le=1,
    )
    format: Literal["csv", "xlsx"] = setting(
        "csv", "The file format of the target list and the control group: csv or xlsx."
    )
    include: list[str] = setting(
        [], "Columns of the extract to copy into the target list, such as [region, phone]."
    )
    budget_by: str | None = setting(
        None,
        "A column, such as region, that divides the subscribers into groups. Each group is ranked "
        "separately and gets its own `size`.",
    )
    max_cost: float | None = setting(
        None,
        "The most that one month's campaign may cost if every target accepts their offer. The list is "
        "shortened to stay within this amount.",
        gt=0,
    )
    offers: dict[str, Offer] = setting(
        {},
        "Your offers and what each costs when it is accepted, such as {discount: {cost: 20}, data: {cost: "
        "5}}. An offer may also have a `text` for agents to say, which the list then carries. Offers are "
        "assigned at random until the results show which offer keeps which subscribers.",
    )
    explore: float = setting(
        0,
        "The share of the list that is chosen at random instead of by risk (0.1 is 10%). It shows whether "
        "offers also keep subscribers who are not among the riskiest.",
        ge=0,
        le=1,
    )
    random_share: float = setting(
        0.2,
        "Once the list is ranked by uplift (how much an offer helps each subscriber), this share of it "
        "still gets offers at random (0.2 is 20%). The offers' effects can then still be measured.",
        ge=0,
        le=1,
    )

    @field_validator("size", mode="before")
    @classmethod
    def _check_size(cls, size: object) -> Size | dict[str, Size]:
        if isinstance(size, dict) and size:
            return {
                str(group): 0 if str(value) == "0" else _parse_size(value) for group, value in size.items()
            }
        return _parse_size(size)

    @field_validator("offers", mode="before")
    @classmethod
    def _check_offers(cls, offers: object) -> object:
        if not isinstance(offers, dict):
            return offers
        if len({*map(name_key, map(str, offers))} - {""}) < len(offers):
            raise InputError("campaign_offer_names")
        return {name: offer or {} for name, offer in offers.items()}

    @field_validator("min_votes", mode="before")
    @classmethod
    def _check_min_votes(cls, votes: object) -> int | str:
        text = str(votes).lower()
        if text == "all":
            return text
        if text.isdecimal() and int(text) <= len(MEMBER_NAMES):
            return int(text)
        raise InputError("campaign_invalid_votes", most=len(MEMBER_NAMES))

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.value_column is not None and self.acceptance_rate is None and not self.offers:
            raise InputError("campaign_needs_acceptance_rate")
        if self.offers and self.offer_cost:
            raise InputError("campaign_two_offer_costs")
        if isinstance(self.size, dict) and self.budget_by is None:
            raise InputError("campaign_needs_budget_by")
        if self.max_cost and not (self.contact_cost or any(self.offer_costs.values())):
            raise InputError("campaign_needs_costs")
        return self

    @property
    def offer_costs(self) -> dict[str, float]:
        """Each offer's cost. If the settings name no offers, there is a single offer with no name."""
        return {name: offer.cost for name, offer in self.offers.items()} or {"": self.offer_cost}

    @property
    def mean_offer_cost(self) -> float:
        return fmean(self.offer_costs.values())

    @property
    def value_factor(self) -> float:
        return self.value_months or 1

    @property
    def ranks_by_profit(self) -> bool:
        return self.value_column is not None and self.acceptance_rate is not None

    @property
    def list_value(self) -> ValueColumn | None:
        """The subscriber's value that the list weighs against the cost of a contact."""
        name = self.value_column
        return None if name is None else ValueColumn(name, self.value_factor, "campaign.value_column")

    def revenue_value(self, contract: Contract) -> ValueColumn | None:
        """The subscriber's value in which revenue is counted: `data.value`, or else the list's."""
        return ValueColumn(contract.value, self.value_factor) if contract.value else self.list_value

    def votes_needed(self, member_count: int) -> int:
        if self.min_votes == "all":
            return member_count
        if self.min_votes > member_count:
            raise SettingsError("campaign_too_many_votes", votes=self.min_votes)
        return self.min_votes

    def controls_for(self, budget: int) -> int:
        """Return the expected size of the control group for this many targets."""
        return round(budget * self.control_share / (1 - self.control_share))

    def share_of(self, subscribers: int) -> float:
        """Return the campaign's size as a share of a month's subscribers; with groups, the default."""
        if isinstance(self.size, dict) or (self.budget_by and isinstance(self.size, int)):
            return DEFAULT_SHARE
        return min(self.size / max(subscribers, 1), 1.0) if isinstance(self.size, int) else _share(self.size)


def budget_of(size: Size, subscribers: int) -> int:
    """Return how many of these subscribers may be contacted."""
    return size if isinstance(size, int) else max(1, round(_share(size) * subscribers))


def _share(size: float | str) -> float:
    return float(size.removesuffix("%")) / 100 if isinstance(size, str) else size


def _parse_size(size: object) -> Size:
    if match := re.fullmatch(r"(\d*\.?\d+) ?(%?)", str(size).strip()):
        number = float(match[1])
        if match[2]:
            if 0 < number <= 100:
                return f"{match[1]}%"
        elif 0 < number < 1:
            return number
        elif number >= 1 and number.is_integer():
            return int(number)
    raise InputError("campaign_invalid_size")

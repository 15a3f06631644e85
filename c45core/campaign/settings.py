"""What the user decides about the campaign."""

import re
from pathlib import Path
from typing import Literal, Self

from pydantic import ConfigDict, field_validator, model_validator

from c45core.data.contract import Contract
from c45core.data.value import Worth
from c45core.errors import SettingsError
from c45core.models.settings import MODELS
from c45core.settings import Section, setting


class CampaignSettings(Section):
    model_config = ConfigDict(allow_inf_nan=False)

    size: int | float | str = setting(
        "10%", "How many to contact: a count (500), or a share of the subscribers (10%)."
    )
    min_votes: int | Literal["all"] = setting(
        0, "List only those whom this many models vote for: 0 to 4, or all."
    )
    control_share: float = setting(
        0.1, "The share of the selection left uncontacted, to measure the effect.", ge=0, le=0.5
    )
    seed: int = setting(0, "Seeds the draw of the control group.")
    cooling_off_months: int = setting(
        2, "Leave out those contacted in this many previous months.", ge=0, le=120
    )
    do_not_contact: Path | None = setting(None, "A file of ids that are never listed.")
    value_column: str | None = setting(
        None, "A column with each subscriber's value. Set it to rank by expected profit."
    )
    value_months: float = setting(
        1, "Multiplies the value: 12 turns a monthly fee into a year's revenue.", gt=0
    )
    offer_cost: float = setting(0, "What an accepted offer costs.", ge=0)
    contact_cost: float = setting(0, "What a contact costs, whatever the answer.", ge=0)
    acceptance_rate: float | None = setting(
        None, "The share of those contacted who accept the offer, such as 0.3.", gt=0, le=1
    )
    format: Literal["csv", "xlsx"] = setting("csv", "The target list's format: csv or xlsx.")

    @field_validator("size", mode="before")
    @classmethod
    def _check_size(cls, size: object) -> int | float | str:
        if match := re.fullmatch(r"(\d*\.?\d+) ?(%?)", str(size).strip()):
            number = float(match[1])
            if match[2]:
                if 0 < number <= 100:
                    return f"{match[1]}%"
            elif 0 < number < 1:
                return number
            elif number >= 1 and number.is_integer():
                return int(number)
        raise ValueError("give a count such as 500, or a share such as 10% or 0.1")

    @field_validator("min_votes", mode="before")
    @classmethod
    def _check_min_votes(cls, votes: object) -> int | str:
        text = str(votes).lower()
        if text == "all":
            return text
        if text.isdecimal() and int(text) <= len(MODELS):
            return int(text)
        raise ValueError(f"give a number from 0 to {len(MODELS)}, or all")

    @model_validator(mode="after")
    def _check_profit(self) -> Self:
        if self.value_column is not None and self.acceptance_rate is None:
            raise ValueError("ranking by profit needs acceptance_rate as well as value_column")
        if self.value_column is None and (self.acceptance_rate or self.offer_cost or self.contact_cost):
            raise ValueError("offer_cost, contact_cost and acceptance_rate need value_column")
        return self

    @property
    def ranking_worth(self) -> Worth | None:
        """What a ranking by profit goes by."""
        if self.value_column is None:
            return None
        return Worth(self.value_column, self.value_months, "The campaign's value_column")

    def worth(self, contract: Contract) -> Worth | None:
        """What revenue is counted in."""
        return Worth(contract.value) if contract.value else self.ranking_worth

    def votes_needed(self, voters: int) -> int:
        if self.min_votes == "all":
            return voters
        if self.min_votes > voters:
            raise SettingsError(
                f"--min-votes is {self.min_votes}, but the model is the tree alone, which has one vote. "
                "Lower it, or train with --models all."
            )
        return self.min_votes

    def share_of(self, subscribers: int) -> float:
        """Return the campaign's size as a share of a month's subscribers."""
        if isinstance(self.size, str):
            return float(self.size.removesuffix("%")) / 100
        return min(self.size / max(subscribers, 1), 1.0) if isinstance(self.size, int) else self.size

    def budget(self, subscribers: int) -> int:
        """Return how many of a month's subscribers may be contacted."""
        if isinstance(self.size, int):
            return self.size
        return max(1, round(self.share_of(subscribers) * subscribers))

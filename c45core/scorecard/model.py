"""The scorecard as data."""

import math
from dataclasses import dataclass
from functools import cached_property

from c45core.tree.model import Attribute, Value


@dataclass(frozen=True)
class Condition:
    """A known value passes every part that is set. A missing value passes `only_missing`, and nothing else.

    Values are given by their positions in `Attribute.values`. One that is not listed there counts as OTHER
    where the attribute has that; else it is in neither `among` nor `not_among`.
    """

    attribute: int
    above: float | None = None
    up_to: float | None = None
    among: tuple[int, ...] = ()
    not_among: tuple[int, ...] = ()
    only_missing: bool = False


@dataclass(frozen=True)
class Rule:
    """A case that meets all the conditions gets the points, which may be negative."""

    conditions: tuple[Condition, ...]
    points: int


@dataclass(frozen=True)
class Card:
    """The log odds of `classes[1]` are `base`, plus `per_point` for each point. The most points come first."""

    attributes: tuple[Attribute, ...]
    classes: tuple[Value, ...]
    rules: tuple[Rule, ...]
    base: float
    per_point: float

    @cached_property
    def risks(self) -> dict[int, float]:
        """The probability of `classes[1]` for every total that the rules' points can make, lowest first."""
        totals = {0}
        for rule in self.rules:
            totals |= {total + rule.points for total in totals}
        return {total: _logistic(self.base + self.per_point * total) for total in sorted(totals)}

    @property
    def tested_attributes(self) -> list[int]:
        return sorted({condition.attribute for rule in self.rules for condition in rule.conditions})


def _logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(-log_odds, 700)))

"""The scorecard as data, and as text."""

import math
from dataclasses import dataclass
from functools import cached_property

from c45core.tree.model import Attribute, Condition, Value
from c45core.tree.using.phrasing import join_conditions, word_conditions, word_value
from c45core.wording import Language

TOTALS_PER_LINE = 12


@dataclass(frozen=True)
class Rule:
    """A case that meets all the conditions gets the points, which may be negative."""

    conditions: tuple[Condition, ...]
    points: int


@dataclass(frozen=True)
class ScorecardModel:
    """The log odds of `classes[1]` are `base`, plus `per_point` for each point."""

    attributes: tuple[Attribute, ...]
    classes: tuple[Value, ...]
    rules: tuple[Rule, ...]  # most points first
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
    def tested_attributes(self) -> dict[int, Attribute]:
        positions = {condition.attribute for rule in self.rules for condition in rule.conditions}
        return {position: self.attributes[position] for position in sorted(positions)}


# Pickled estimators of earlier releases look up `Card` and `Condition` in this module.
Card = ScorecardModel


def _logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(-log_odds, 700)))


def word_rule(card: ScorecardModel, rule: Rule, language: Language = "en") -> str:
    return join_conditions(word_conditions(rule.conditions, card.attributes, language), language)


def export_text(card: ScorecardModel) -> str:
    """Return a line for each rule, and the table from total points to risk."""
    lines = ["points  rule"]
    lines += [f"{rule.points:+6d}  {word_rule(card, rule)}" for rule in card.rules] or ["        (none)"]
    lines += ["", f"The risk is the probability of {word_value(card.classes[1])}."]
    table = list(card.risks.items())
    for start in range(0, len(table), TOTALS_PER_LINE):
        part = table[start : start + TOTALS_PER_LINE]
        lines.append("")
        lines.append(" total" + "".join(f"{total:7d}" for total, _ in part))
        lines.append("  risk" + "".join(f"{risk:7.1%}" for _, risk in part))
    return "\n".join(lines)

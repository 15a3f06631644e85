"""Conditions as text, in the user's own names and values, in English or Chinese."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from c45core.tree.model import Attribute, Condition, Tree, Value
from c45core.wording import Language, say

# On the screen, a longer list of values is cut short. Files get them all.
MAX_VALUES_SHOWN = 6
# Up to this many values that pass are always listed. Beyond that, "not in" is used if its list is shorter.
MAX_PLAIN_LIST = 3
DAYS_IN_YEAR = 365.25
# A duration is given in days below the first of these, then in months, and in years from the second.
MONTHS_FROM_DAYS, YEARS_FROM_DAYS = 90, 715


@dataclass(frozen=True)
class DisplayAttribute(Attribute):
    """An attribute with its display name, its unit and the format of its numbers."""

    label: str = ""
    unit: str = ""
    is_rounded: bool = False  # Its values are computed, so their last digits mean nothing.
    trend_of: str | None = None  # The attribute is this column divided by its recent mean.
    missing: str | None = None  # The text for a missing value, where that has a meaning of its own.
    known: str | None = None  # The same for a value that is not missing.
    none: str | None = None  # The text for zero, if the attribute counts events.
    change_of: str | None = None  # The attribute is this column minus its recent mean.
    is_multiple: bool = False  # Its values are multiples of the subscriber's usual level.
    is_date: bool = False  # Its values are days before the month's end.
    language: Language = "en"

    def number(self, value: float) -> str:
        if self.is_date:
            return word_day(value, self.language)
        if self.is_multiple:
            return f"×{rounded(value)}"
        if self.trend_of:
            return f"{value - 1:+z.0%}" if value < 2 else f"×{rounded(value)}"
        return (rounded(value) if self.is_rounded else word_value(value)) + self.unit


def for_display(attribute: Attribute) -> DisplayAttribute:
    """Return the attribute with display settings. A plain attribute is shown under its own name."""
    if isinstance(attribute, DisplayAttribute):
        return attribute
    return DisplayAttribute(attribute.name, attribute.values, attribute.has_others, label=attribute.name)


def word_condition(
    condition: Condition, attributes: Sequence[Attribute], language: Language = "en", is_whole: bool = False
) -> str:
    """Return a condition as text, such as `6.5 < tenure <= 24` or `plan in (Basic, Plus)`."""
    attribute, above, up_to = for_display(attributes[condition.attribute]), condition.above, condition.up_to
    if condition.only_missing:
        return word_missing(attribute, language)
    if condition.among or condition.not_among:
        return _word_group(attribute, condition, language, is_whole)
    if condition.equal_to is not None:
        return f"{attribute.label} = {attribute.number(condition.equal_to)}"
    if above is not None and up_to is not None:
        return _word_between(attribute, above, up_to, language)
    if (bound := up_to if above is None else above) is None:
        return attribute.known or say(language, "rule_known", name=attribute.label)
    return _word_bound(attribute, bound, above is not None, language)


def word_conditions(
    conditions: Iterable[Condition],
    attributes: Sequence[Attribute],
    language: Language = "en",
    is_whole: bool = False,
) -> tuple[str, ...]:
    return tuple(word_condition(condition, attributes, language, is_whole) for condition in conditions)


def word_branch(tree: Tree, index: int, language: Language = "en", is_whole: bool = False) -> str:
    """Return the condition of the branch that leads to a node, as text."""
    return word_condition(tree.condition(index), tree.attributes, language, is_whole)


def join_conditions(conditions: Iterable[str], language: Language = "en") -> str:
    return say(language, "rule_and").join(conditions) or say(language, "rule_everyone")


def word_missing(attribute: Attribute, language: Language) -> str:
    attribute = for_display(attribute)
    return attribute.missing or say(language, "rule_missing", name=attribute.label)


def word_value(value: Value) -> str:
    """Format a number without floating-point noise, and any other value as it is."""
    if not isinstance(value, float):
        return str(value)
    if 1 <= abs(value) < 1e15:
        return f"{value:.6f}".rstrip("0").rstrip(".")
    return f"{value + 0.0:.6g}"


def rounded(value: float) -> str:
    """Format a number with three significant digits, or with its whole part if that is longer."""
    return f"{value:.0f}" if abs(value) >= 100 else word_value(float(f"{value:.3g}"))


def word_duration(days: float, language: Language, in_days: bool = False) -> str:
    """Return a number of days as people say it: 12 days, 11 months or 2.2 years."""
    if in_days or days < MONTHS_FROM_DAYS:
        return say(language, "duration_days", count=round(days))
    if days < YEARS_FROM_DAYS:
        return say(language, "duration_months", count=round(12 * days / DAYS_IN_YEAR))
    return say(language, "duration_years", count=word_value(round(days / DAYS_IN_YEAR, 1)))


def word_day(days_ago: float, language: Language, in_days: bool = False) -> str:
    """Return a day by its distance from the month's end: 3 months ago, or 12 days ahead."""
    key = "day_ago" if days_ago > 0 else "day_ahead" if days_ago < 0 else "day_of_month_end"
    return say(language, key, duration=word_duration(abs(days_ago), language, in_days))


def _word_between(attribute: DisplayAttribute, above: float, up_to: float, language: Language) -> str:
    if attribute.is_date:
        days = (math.floor(up_to), math.floor(above) + 1)
        in_days = len({word_day(day, language) for day in days}) == 1
        first, last = (word_day(day, language, in_days) for day in days)
        return say(language, "rule_date_between", name=attribute.label, first=first, last=last)
    low, high = attribute.number(above), attribute.number(up_to)
    if column := attribute.trend_of or attribute.change_of:
        return say(language, "rule_changed_between", column=column, low=low, high=high)
    return f"{low} < {attribute.label} <= {high}"


def _word_bound(attribute: DisplayAttribute, bound: float, is_above: bool, language: Language) -> str:
    side = "above" if is_above else "up_to"
    if attribute.is_date:
        days = math.floor(bound)
        when = "past" if days > 0 else "coming" if days < 0 else "now"
        duration = word_duration(abs(days), language)
        return say(language, f"rule_date_{when}_{side}", name=attribute.label, duration=duration)
    if column := attribute.trend_of or attribute.change_of:
        move, size = _describe_move(attribute, bound)
        return say(language, f"rule_{move}_{side}", column=column, size=size)
    if attribute.none and 0 <= bound < 1 and not is_above:
        return attribute.none
    return f"{attribute.label} {'>' if is_above else '<='} {attribute.number(bound)}"


def _describe_move(trend: DisplayAttribute, bound: float) -> tuple[str, str]:
    """Return the kind and the size of the move that a trend's threshold stands for."""
    if trend.change_of:
        return "fell" if bound < 0 else "rose" if bound > 0 else "level", trend.number(abs(bound))
    if bound >= 2:
        return "multiplied", rounded(bound)
    percent = round(100 * (bound - 1))
    move = "level" if percent == 0 else "rose" if percent > 0 else "vanished" if percent == -100 else "fell"
    return move, f"{abs(percent)}%"


def _word_group(attribute: DisplayAttribute, condition: Condition, language: Language, is_whole: bool) -> str:
    inside: list[Value] = []
    outside: list[Value] = []
    listed = set(condition.among or condition.not_among)
    for position, value in enumerate(attribute.values or ()):
        passes = position in listed if condition.among else position not in listed
        shown = say(language, "rule_other") if position == attribute.others else value
        (inside if passes else outside).append(shown)
    if len(inside) == 1:
        return f"{attribute.label} = {word_value(inside[0])}"
    if not outside:
        return say(language, "rule_known", name=attribute.label)
    is_negated = len(inside) > max(MAX_PLAIN_LIST, len(outside))
    values = _word_values(outside if is_negated else inside, language, is_whole)
    return say(language, "rule_not_in" if is_negated else "rule_in", name=attribute.label, values=values)


def _word_values(values: Sequence[Value], language: Language, is_whole: bool) -> str:
    comma = say(language, "rule_comma")
    shown = values if is_whole or len(values) <= MAX_VALUES_SHOWN else values[: MAX_VALUES_SHOWN - 1]
    text = comma.join(f'"{word}"' if comma.strip() in word else word for word in map(word_value, shown))
    if len(shown) == len(values):
        return text
    return say(language, "rule_more", values=text, count=len(values) - len(shown))

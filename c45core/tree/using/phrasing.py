"""Conditions as text, in the user's own names and values, in English or Chinese."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from c45core.tree.model import Attribute, Condition, Tree, Value
from c45core.wording import Language, say

# A longer list of values is truncated. The JSON form of the tree has them all.
MAX_VALUES_SHOWN = 6
# Up to this many values that pass are always listed. Beyond that, "not in" is used if its list is shorter.
MAX_PLAIN_LIST = 3


@dataclass(frozen=True)
class DisplayAttribute(Attribute):
    """An attribute with its display name, its unit and the format of its numbers."""

    label: str = ""
    unit: str = ""
    is_rounded: bool = False  # Its values are computed, so their last digits mean nothing.
    trend_of: str | None = None  # The attribute is this column divided by its recent mean.
    missing: str | None = None  # The text for a missing value, where that has a meaning of its own.

    def number(self, value: float) -> str:
        if self.trend_of:
            return f"{value - 1:+.0%}"
        return (rounded(value) if self.is_rounded else word_value(value)) + self.unit


def for_display(attribute: Attribute) -> DisplayAttribute:
    """Return the attribute with display settings. A plain attribute is shown under its own name."""
    if isinstance(attribute, DisplayAttribute):
        return attribute
    return DisplayAttribute(attribute.name, attribute.values, attribute.has_others, label=attribute.name)


def word_condition(condition: Condition, attributes: Sequence[Attribute], language: Language = "en") -> str:
    """Return a condition as text, such as `6.5 < tenure <= 24` or `plan in (Basic, Plus)`."""
    attribute = for_display(attributes[condition.attribute])
    if condition.only_missing:
        return word_missing(attribute, language)
    if condition.among or condition.not_among:
        return _word_group(attribute, condition, language)
    if condition.equal_to is not None:
        return f"{attribute.label} = {attribute.number(condition.equal_to)}"
    return _word_range(attribute, condition.above, condition.up_to, language)


def word_conditions(
    conditions: Iterable[Condition], attributes: Sequence[Attribute], language: Language = "en"
) -> tuple[str, ...]:
    return tuple(word_condition(condition, attributes, language) for condition in conditions)


def word_branch(tree: Tree, index: int, language: Language = "en") -> str:
    """Return the condition of the branch that leads to a node, as text."""
    return word_condition(tree.condition(index), tree.attributes, language)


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


def _word_range(
    attribute: DisplayAttribute, above: float | None, up_to: float | None, language: Language
) -> str:
    name, is_above = attribute.label, above is not None
    if above is not None and up_to is not None:
        return f"{attribute.number(above)} < {name} <= {attribute.number(up_to)}"
    if (bound := above if is_above else up_to) is None:
        return say(language, "rule_known", name=name)
    if attribute.trend_of:
        if bound < 1:
            key = "rule_fell_less" if is_above else "rule_fell"
        else:
            key = "rule_rose" if is_above else "rule_rose_less"
        return say(language, key, column=attribute.trend_of, size=f"{abs(bound - 1):.0%}")
    return f"{name} {'>' if is_above else '<='} {attribute.number(bound)}"


def _word_group(attribute: DisplayAttribute, condition: Condition, language: Language) -> str:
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
    values = _word_values(outside if is_negated else inside, language)
    return say(language, "rule_not_in" if is_negated else "rule_in", name=attribute.label, values=values)


def _word_values(values: Sequence[Value], language: Language) -> str:
    comma = say(language, "rule_comma")
    shown = values if len(values) <= MAX_VALUES_SHOWN else values[: MAX_VALUES_SHOWN - 1]
    text = comma.join(f'"{word}"' if comma.strip() in word else word for word in map(word_value, shown))
    if len(shown) == len(values):
        return text
    return say(language, "rule_more", values=text, count=len(values) - len(shown))

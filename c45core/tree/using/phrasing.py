"""Conditions in the user's own names and values, in English or Chinese."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from c45core.tree.model import Attribute, Tree, Value
from c45core.tree.using.conditions import Condition
from c45core.wording import Language, say

# A longer group of values is cut short. The JSON form of the tree has them all.
MOST_VALUES_SHOWN = 6


@dataclass(frozen=True)
class Spoken(Attribute):
    """An attribute with the way in which people speak of it."""

    label: str = ""
    unit: str = ""
    is_rounded: bool = False  # its values are computed, so their last digits mean nothing
    trend_of: str | None = None  # it is this column over its recent mean
    missing: str | None = None  # what it means to have no value

    def number(self, value: float) -> str:
        if self.trend_of:
            return f"{value - 1:+.0%}"
        return (rounded(value) if self.is_rounded else word_value(value)) + self.unit


def spoken(attribute: Attribute) -> Spoken:
    if isinstance(attribute, Spoken):
        return attribute
    return Spoken(attribute.name, attribute.values, attribute.has_others, label=attribute.name)


def word_condition(tree: Tree, condition: Condition, language: Language = "en") -> str:
    attribute = spoken(tree.attributes[condition.attribute])
    if condition.only_missing:
        return word_missing(attribute, language)
    if condition.positions is not None:
        return _word_group(attribute, condition.positions, language)
    above, up_to = (cut.threshold if cut else None for cut in (condition.above, condition.up_to))
    return word_range(attribute, above, up_to, language)


def word_range(attribute: Spoken, above: float | None, up_to: float | None, language: Language) -> str:
    name, is_above = attribute.label, above is not None
    if above is not None and up_to is not None:
        return f"{attribute.number(above)} < {name} <= {attribute.number(up_to)}"
    if (cut := above if is_above else up_to) is None:
        return say(language, "rule_known", name=name)
    if attribute.trend_of:
        has_fallen = cut < 1
        key = ("rule_fell" if has_fallen else "rule_rose") + "_less" * (has_fallen == is_above)
        return say(language, key, column=attribute.trend_of, size=f"{abs(cut - 1):.0%}")
    return f"{name} {'>' if is_above else '<='} {attribute.number(cut)}"


def word_missing(attribute: Attribute, language: Language) -> str:
    return spoken(attribute).missing or say(language, "rule_missing", name=spoken(attribute).label)


def rounded(value: float) -> str:
    """Three digits, but never fewer than the whole part has."""
    return f"{value:.0f}" if abs(value) >= 100 else word_value(float(f"{value:.3g}"))


def join_conditions(conditions: Iterable[str], language: Language = "en") -> str:
    return say(language, "rule_and").join(conditions) or say(language, "rule_everyone")


def word_value(value: Value) -> str:
    """Show a number without float noise, and anything else as it is."""
    if not isinstance(value, float):
        return str(value)
    if 1 <= abs(value) < 1e15:
        return f"{value:.6f}".rstrip("0").rstrip(".")
    return f"{value + 0.0:.6g}"


def _word_group(attribute: Spoken, positions: frozenset[int], language: Language) -> str:
    inside: list[Value] = []
    outside: list[Value] = []
    for position, value in enumerate(attribute.values or ()):
        (inside if position in positions else outside).append(
            say(language, "rule_other") if position == attribute.others else value
        )
    if len(inside) == 1:
        return f"{attribute.label} = {word_value(inside[0])}"
    if not outside:
        return say(language, "rule_known", name=attribute.label)
    is_negated = len(inside) > 3 and len(outside) < len(inside)
    values = _word_values(outside if is_negated else inside, language)
    return say(language, "rule_not_in" if is_negated else "rule_in", name=attribute.label, values=values)


def _word_values(values: Sequence[Value], language: Language) -> str:
    comma = say(language, "rule_comma")
    shown = values if len(values) <= MOST_VALUES_SHOWN else values[: MOST_VALUES_SHOWN - 1]
    text = comma.join(f'"{word}"' if comma.strip() in word else word for word in map(word_value, shown))
    if len(shown) == len(values):
        return text
    return say(language, "rule_more", values=text, count=len(values) - len(shown))

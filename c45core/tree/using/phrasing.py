"""Conditions in the user's own names and values, in English or Chinese."""

from collections.abc import Iterable, Sequence

from c45core.tree.model import Attribute, Tree, Value
from c45core.tree.using.conditions import Condition
from c45core.wording import Language, say

# A longer group of values is cut short. The JSON form of the tree has them all.
MOST_VALUES_SHOWN = 6


def word_condition(tree: Tree, condition: Condition, language: Language = "en") -> str:
    attribute = tree.attributes[condition.attribute]
    name = attribute.name
    low, high = (cut and word_value(cut.threshold) for cut in (condition.above, condition.up_to))
    if condition.only_missing:
        return say(language, "rule_missing", name=name)
    if condition.positions is not None:
        return _word_group(attribute, condition.positions, language)
    if low and high:
        return f"{low} < {name} <= {high}"
    if high:
        return f"{name} <= {high}"
    if low:
        return f"{name} > {low}"
    return say(language, "rule_known", name=name)


def join_conditions(conditions: Iterable[str], language: Language = "en") -> str:
    return say(language, "rule_and").join(conditions) or say(language, "rule_everyone")


def word_value(value: Value) -> str:
    """Show a number without float noise, and anything else as it is."""
    if not isinstance(value, float):
        return str(value)
    if 1 <= abs(value) < 1e15:
        return f"{value:.6f}".rstrip("0").rstrip(".")
    return f"{value + 0.0:.6g}"


def _word_group(attribute: Attribute, positions: frozenset[int], language: Language) -> str:
    inside: list[Value] = []
    outside: list[Value] = []
    for position, value in enumerate(attribute.values or ()):
        (inside if position in positions else outside).append(
            say(language, "rule_other") if position == attribute.others else value
        )
    if len(inside) == 1:
        return f"{attribute.name} = {word_value(inside[0])}"
    if not outside:
        return say(language, "rule_known", name=attribute.name)
    is_negated = len(inside) > 3 and len(outside) < len(inside)
    values = _word_values(outside if is_negated else inside, language)
    return say(language, "rule_not_in" if is_negated else "rule_in", name=attribute.name, values=values)


def _word_values(values: Sequence[Value], language: Language) -> str:
    comma = say(language, "rule_comma")
    shown = values if len(values) <= MOST_VALUES_SHOWN else values[: MOST_VALUES_SHOWN - 1]
    text = comma.join(f'"{word}"' if comma.strip() in word else word for word in map(word_value, shown))
    if len(shown) == len(values):
        return text
    return say(language, "rule_more", values=text, count=len(values) - len(shown))

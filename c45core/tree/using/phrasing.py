"""Conditions in the user's own names and values, in English or Chinese."""

from collections.abc import Iterable, Sequence
from typing import Literal

from c45core.tree.model import Attribute, Tree, Value
from c45core.tree.using.conditions import Condition

Language = Literal["en", "zh"]

# A longer group of values is cut short. The JSON form of the tree has them all.
MOST_VALUES_SHOWN = 6

PHRASES: dict[Language, dict[str, str]] = {
    "en": {
        "and": " and ",
        "comma": ", ",
        "everyone": "all subscribers",
        "missing": "{name} is missing",
        "known": "{name} is known",
        "unseen": "{name} has a value that training did not see here",
        "in": "{name} in ({values})",
        "not in": "{name} not in ({values})",
        "more": "{values} and {count} more",
    },
    "zh": {
        "and": " 且 ",
        "comma": "、",
        "everyone": "全部用户",
        "missing": "{name} 缺失",
        "known": "{name} 有值",
        "unseen": "{name} 为训练时此处未见的值",
        "in": "{name} 属于（{values}）",
        "not in": "{name} 不属于（{values}）",
        "more": "{values} 及另外 {count} 个",
    },
}


def word_condition(tree: Tree, condition: Condition, language: Language = "en") -> str:
    attribute = tree.attributes[condition.attribute]
    name = attribute.name
    low, high = (cut and word_value(cut.threshold) for cut in (condition.above, condition.up_to))
    if condition.only_missing:
        return PHRASES[language]["missing"].format(name=name)
    if condition.positions is not None:
        return _word_group(attribute, condition.positions, language)
    if low and high:
        return f"{low} < {name} <= {high}"
    if high:
        return f"{name} <= {high}"
    if low:
        return f"{name} > {low}"
    return PHRASES[language]["known"].format(name=name)


def join_conditions(conditions: Iterable[str], language: Language = "en") -> str:
    return PHRASES[language]["and"].join(conditions) or PHRASES[language]["everyone"]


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
        (inside if position in positions else outside).append(value)
    if len(inside) == 1:
        return f"{attribute.name} = {word_value(inside[0])}"
    if not outside:
        return PHRASES[language]["known"].format(name=attribute.name)
    is_negated = len(inside) > 3 and len(outside) < len(inside)
    values = _word_values(outside if is_negated else inside, language)
    return PHRASES[language]["not in" if is_negated else "in"].format(name=attribute.name, values=values)


def _word_values(values: Sequence[Value], language: Language) -> str:
    comma = PHRASES[language]["comma"]
    shown = values if len(values) <= MOST_VALUES_SHOWN else values[: MOST_VALUES_SHOWN - 1]
    text = comma.join(f'"{word}"' if comma.strip() in word else word for word in map(word_value, shown))
    if len(shown) == len(values):
        return text
    return PHRASES[language]["more"].format(values=text, count=len(values) - len(shown))

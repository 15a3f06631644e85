"""A scorecard in words. Its conditions read as the tree's do."""

from c45core.scorecard.model import Card, Condition, Rule
from c45core.tree.model import Cut, Tree
from c45core.tree.using import conditions
from c45core.tree.using.phrasing import join_conditions, word_condition, word_value
from c45core.wording import Language

TOTALS_PER_LINE = 12


def word_conditions(card: Card, rule: Rule, language: Language = "en") -> list[str]:
    # The wording reads only a tree's attributes.
    names = Tree("ranking", card.attributes, card.classes, ())
    return [word_condition(names, _as_the_trees(card, one), language) for one in rule.conditions]


def word_opposites(card: Card, rule: Rule, language: Language = "en") -> list[str]:
    """The ways in which known values can fail a rule."""
    opposites = []
    for one in rule.conditions:
        if one.among or one.not_among or one.only_missing:
            opposites.append(Condition(one.attribute, among=one.not_among, not_among=one.among))
        elif one.above is None and one.up_to is None:
            opposites.append(Condition(one.attribute, only_missing=True))
        opposites += [Condition(one.attribute, up_to=one.above)] * (one.above is not None)
        opposites += [Condition(one.attribute, above=one.up_to)] * (one.up_to is not None)
    return word_conditions(card, Rule(tuple(opposites), -rule.points), language)


def word_rule(card: Card, rule: Rule, language: Language = "en") -> str:
    return join_conditions(word_conditions(card, rule, language), language)


def export_text(card: Card) -> str:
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


def _as_the_trees(card: Card, condition: Condition) -> conditions.Condition:
    attribute = condition.attribute
    above, up_to = (None if at is None else Cut(attribute, at) for at in (condition.above, condition.up_to))
    positions = frozenset(condition.among) or None
    if condition.not_among:
        positions = frozenset(range(len(card.attributes[attribute].values or ()))) - set(condition.not_among)
    return conditions.Condition(attribute, above, up_to, positions, condition.only_missing)

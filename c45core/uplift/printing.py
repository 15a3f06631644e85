"""An uplift tree as rules in text."""

from dataclasses import dataclass

from c45core.tree.model import Condition
from c45core.tree.using.phrasing import join_conditions, word_condition, word_missing
from c45core.uplift.model import Effect, EffectTree
from c45core.wording import Language, say


@dataclass(frozen=True)
class UpliftRule:
    leaf: int
    text: str
    share: float  # of all cases
    effects: dict[str, Effect]  # by offer, the best first

    @property
    def worded_share(self) -> str:
        return f"{self.share:.0%}" if self.share >= 0.01 else "<1%"


def list_rules(tree: EffectTree, language: Language = "en") -> list[UpliftRule]:
    """Return a rule for each leaf, sorted by the effect of its best offer."""
    shape, node_paths = tree.shape, tree.shape.paths()
    rules = [
        UpliftRule(
            leaf,
            join_conditions((_word(tree, step, language) for step in node_paths[leaf]), language),
            shape.nodes[leaf].weight / shape.nodes[0].weight,
            dict(sorted(zip(tree.offers, tree.effects[leaf], strict=True), key=lambda pair: -pair[1].shrunk)),
        )
        for leaf in shape.leaves
    ]
    return sorted(rules, key=lambda rule: -max(effect.shrunk for effect in rule.effects.values()))


def word_effect(offer: str, effect: Effect, language: Language = "en") -> str:
    if effect.fall is None or effect.interval is None:
        return say(language, "uplift_unmeasured", offer=offer)
    low, high = effect.interval
    if not effect.is_clear:
        return say(language, "uplift_unclear", offer=offer, low=_in_100(low), high=_in_100(high))
    key, ends = ("uplift_keeps", (low, high)) if low > 0 else ("uplift_drives_away", (-high, -low))
    low_text, high_text = map(_in_100, ends)
    return say(language, key, offer=offer, count=_in_100(abs(effect.fall)), low=low_text, high=high_text)


def export_text(tree: EffectTree, language: Language = "en") -> str:
    """Return each leaf's rule, with a line for each offer below it."""
    lines = []
    for rule in list_rules(tree, language):
        lines.append(say(language, "uplift_rule", rule=rule.text, share=rule.worded_share))
        lines += [f"  {word_effect(offer, effect, language)}" for offer, effect in rule.effects.items()]
    return "\n".join(lines)


def _word(tree: EffectTree, condition: Condition, language: Language) -> str:
    text = word_condition(condition, tree.shape.attributes, language, is_whole=True)
    if condition.missing_share and not condition.only_missing and condition.attribute in tree.lacked:
        missing = word_missing(tree.shape.attributes[condition.attribute], language)
        return say(language, "uplift_or_missing", condition=text, missing=missing)
    return text


def _in_100(share: float) -> str:
    return f"{100 * share:z.1f}"

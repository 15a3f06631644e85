"""An uplift model for the terminal, and as JSON."""

from dataclasses import asdict
from typing import Any

from c45core.campaign.uplift_model import UpliftModel
from c45core.uplift.model import Comparison, Effect
from c45core.uplift.printing import UpliftRule, list_rules, word_effect
from c45core.warehouse.contract import DisplayName
from c45core.wording import Language
from flows.display.summary import Summary, Table


def uplift_summary(model: UpliftModel, language: Language, names: dict[str, DisplayName]) -> Summary:
    study, tree = model.study, model.worded_tree(language, names)
    rules = list_rules(tree, language)
    facts = [
        ("Learnt from", f"{tree.shape.nodes[0].weight:,.0f} subscribers of {model.source}"),
        (
            "Qini area",
            f"{study.by_uplift.area:.1f} by uplift and {study.by_risk.area:.1f} by risk: more kept than by "
            "a random list, for each 1,000 held-out subscribers",
        ),
        ("Against risk", _verdict(study.comparison)),
    ]
    summary = Summary(facts, [_overall_table(tree.overall, language)], [*map(str, model.findings)])
    if model.unbalanced:
        summary.warnings.insert(0, _unbalanced(model.unbalanced))
    if len(rules) > 1:
        summary.tables.append(_rules_table(rules, language))
    else:
        summary.advice.append("The tree has one leaf: no group responds differently beyond chance.")
    summary.data = {
        "source": model.source,
        "offers": {offer: _record(effect) for offer, effect in tree.overall.items()},
        "rules": [
            asdict(rule) | {"effects": {offer: _record(one) for offer, one in rule.effects.items()}}
            for rule in rules
        ],
        "unbalanced": list(model.unbalanced),
        "qini_area": study.by_uplift.area,
        "qini_area_by_risk": study.by_risk.area,
        "against_risk": asdict(study.comparison) | {"is_better": study.comparison.is_better},
    }
    return summary


def _unbalanced(columns: tuple[str, ...]) -> str:
    return (
        f"The groups differ in {', '.join(map(repr, columns))} by more than a random draw would leave. If "
        "that was recorded after the offer, load the trial again with --ignore. If not, the offers were not "
        "dealt at random, and the effects may be false: `churn trial --remove NAME` removes it."
    )


def _verdict(comparison: Comparison) -> str:
    if not comparison.error:
        return "a list by uplift would be the same"
    more = f"{abs(comparison.difference):.1f} {'fewer' if comparison.difference < 0 else 'more'}"
    return (
        f"a list by uplift keeps {more} in 1,000, with a standard error of {comparison.error:.1f}: "
        f"{'clearly' if comparison.is_better else 'not clearly'} better"
    )


def _overall_table(effects: dict[str, Effect], language: Language) -> Table:
    rows = [
        [
            word_effect(offer, one, language),
            f"{one.treated_leavers:,} of {one.treated:,}",
            f"{one.control_leavers:,} of {one.controls:,}",
        ]
        for offer, one in effects.items()
    ]
    return Table("Each offer, over all subscribers", ["effect", "left", "controls left"], rows, ("effect",))


def _rules_table(rules: list[UpliftRule], language: Language) -> Table:
    rows = [
        [
            *(("", "") if position else (rule.text, rule.worded_share)),
            word_effect(offer, effect, language),
            f"{100 * effect.shrunk:+z.1f}",
        ]
        for rule in rules
        for position, (offer, effect) in enumerate(rule.effects.items())
    ]
    title = "Whom each offer keeps, measured on the third of the subscribers that chose no rule"
    return Table(title, ["rule", "share", "effect", "best guess"], rows, ("rule", "effect"))


def _record(effect: Effect) -> dict[str, Any]:
    return asdict(effect) | {"interval": effect.interval}

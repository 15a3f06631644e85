"""An uplift model for the terminal, and as JSON."""

from dataclasses import asdict
from typing import Any

from c45core.campaign.uplift_model import UpliftModel
from c45core.uplift.model import Comparison, Effect
from c45core.uplift.printing import UpliftRule, list_rules, word_effect
from c45core.warehouse.contract import DisplayName
from c45core.wording import Language, Message, tr
from flows.display.summary import Summary, Table, headers


def uplift_summary(model: UpliftModel, language: Language, names: dict[str, DisplayName]) -> Summary:
    study, tree = model.study, model.worded_tree(language, names)
    rules = list_rules(tree, language)
    facts = [
        ("uplift", _verdict(study.comparison)),
        ("qini", tr("summary_qini", by_uplift=study.by_uplift.area, by_risk=study.by_risk.area)),
        ("data", tr("summary_uplift_data", count=tree.shape.nodes[0].weight, source=model.source)),
    ]
    notes = [finding.message for finding in model.findings]
    summary = Summary(facts, [_overall_table(tree.overall, language)], notes)
    if model.unbalanced:
        columns = ", ".join(map(repr, model.unbalanced))
        summary.notes.insert(0, Message("trial_groups_differ", {"columns": columns}))
    if len(rules) > 1:
        summary.tables.append(_rules_table(rules, language))
    else:
        summary.facts.append(("uplift", tr("uplift_one_leaf")))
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


def _verdict(comparison: Comparison) -> str:
    if not comparison.error:
        return tr("summary_uplift_same")
    difference, margin = comparison.difference, comparison.margin
    if abs(difference) <= margin:
        return tr("summary_uplift_unproven", low=difference - margin, high=difference + margin)
    return tr("summary_uplift_fewer" if difference < 0 else "summary_uplift_more", count=abs(difference))


def _overall_table(effects: dict[str, Effect], language: Language) -> Table:
    rows = [
        [
            word_effect(offer, one, language),
            tr("summary_part_of", part=f"{one.treated_leavers:,}", whole=f"{one.treated:,}"),
            tr("summary_part_of", part=f"{one.control_leavers:,}", whole=f"{one.controls:,}"),
        ]
        for offer, one in effects.items()
    ]
    return Table(tr("summary_effects_title"), headers("effect", "left", "controls_left"), rows, (0,))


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
    return Table(
        tr("summary_uplift_rules_title"), headers("rule", "share", "effect", "best_guess"), rows, (0, 2)
    )


def _record(effect: Effect) -> dict[str, Any]:
    return asdict(effect) | {"interval": effect.interval}

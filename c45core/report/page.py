"""Writing the report."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from c45core.atomic import atomic_path
from c45core.attributes.vocabulary import Vocabulary
from c45core.campaign.settings import CampaignSettings
from c45core.engine.database import Database
from c45core.evaluation.headline_rules import solid_rules
from c45core.models.card_sheet import FEWEST_CASES, card_sheet, dangers
from c45core.report.cautions import cautions, data_warnings, is_drift_followed, shortfall
from c45core.report.data import ReportData, load_report_data
from c45core.report.formatting import Formatter
from c45core.report.plots import history_charts, quality_charts
from c45core.report.tree_picture import draw_tree
from c45core.report.why import WhyWords
from c45core.scores.forecast import RiskTotals
from c45core.tree.using.importance import importances
from c45core.tree.using.rules import Rule
from c45core.uplift.printing import list_rules, word_effect
from c45core.warehouse.contract import Contract, DisplayName
from c45core.wording import Language

SEGMENTS_SHOWN = 8
SMALLEST_SEGMENT = 0.002  # of the month's subscribers
IMPURE_SHOWN = 4
DANGERS_SHOWN = 3


def write_report(
    db: Database,
    path: Path,
    month: str,
    language: Language = "en",
    contract: Contract | None = None,
    campaign: CampaignSettings | None = None,
    list_link: str | None = None,
    gap: int = 0,
) -> ReportData:
    """Write a snapshot's report from what the warehouse holds. Nothing there is changed."""
    facts = load_report_data(db, month, contract, campaign, gap)
    page = render_report(facts, language, contract.names if contract else None, list_link)
    with atomic_path(path) as unfinished:
        unfinished.write_text(page, encoding="utf-8")
    return facts


def render_report(
    facts: ReportData,
    language: Language,
    names: dict[str, DisplayName] | None = None,
    list_link: str | None = None,
) -> str:
    vocabulary = facts.model.vocabulary(language, names) if facts.model else None
    words = Formatter(language, vocabulary)
    templates = Environment(
        loader=PackageLoader("c45core.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["t"] = words
    templates.filters.update(words.filters())
    warnings, horizon = data_warnings(facts, words), facts.model.horizon if facts.model else None
    return templates.get_template("page.html").render(
        facts=facts,
        list_link=list_link,
        period=facts.period.worded(language),
        forecast_period=facts.period.with_horizon(horizon).worded(language),
        model=facts.model,
        scoring=facts.scoring,
        forecast=facts.forecast,
        why=facts.why,
        returns=facts.returns,
        unit=facts.forecast.worth.name if facts.forecast and facts.forecast.worth else None,
        uplift_rules=list_rules(facts.uplift.spoken(language, names), language) if facts.uplift else [],
        word_effect=partial(word_effect, language=language),
        why_words=WhyWords(words),
        shortfall=shortfall(facts.this.campaign),
        charts=quality_charts(facts, words) | history_charts(facts, words),
        warnings=warnings,
        is_drift_followed=is_drift_followed(facts),
        cautions=cautions(facts, len(warnings), words),
        **_about_the_tree(facts, vocabulary),
    )


def _about_the_tree(facts: ReportData, vocabulary: Vocabulary | None) -> dict[str, Any]:
    if facts.model is None or facts.forecast is None or vocabulary is None:
        return {"sheet": None}
    language = vocabulary.language
    tree, rules = vocabulary.tree(facts.model.tree), facts.model.rules(language, vocabulary.names)
    names = [attribute.name for attribute in tree.attributes]
    segments = [
        rule
        for rule in solid_rules(tree, rules)
        if facts.forecast.by_leaf.get(rule.rule_id, RiskTotals()).subscribers
        >= SMALLEST_SEGMENT * facts.snapshot.rows
    ]
    return {
        "sheet": card_sheet(facts.model, vocabulary),
        "dangers": dangers(facts.model, vocabulary)[:DANGERS_SHOWN],
        "picture": draw_tree(tree, language),
        "importances": dict(zip(names, importances(tree), strict=True)),
        "segments": segments[:SEGMENTS_SHOWN],
        "impure": _most_mixed(rules, facts.model.training.holds_out),
    }


def _most_mixed(rules: Sequence[Rule], is_tested: bool) -> list[Rule]:
    """The leaves with the most Gini impurity: where another attribute could help most."""
    mixed = [rule for rule in rules if rule.is_impure and 0 < rule.churners < rule.cases]
    mixed = [rule for rule in mixed if rule.cases >= FEWEST_CASES or not is_tested]
    return sorted(mixed, key=lambda rule: rule.churners * (rule.churners / rule.cases - 1))[:IMPURE_SHOWN]

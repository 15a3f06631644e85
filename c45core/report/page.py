"""Writing the report."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from c45core.atomic import atomic_path
from c45core.evaluation.headline_rules import solid_rules
from c45core.models.scorecard_summary import MIN_CASES_FOR_RATE, risk_factors, summarise_scorecard
from c45core.report.budget import describe_budget, is_unproven
from c45core.report.campaign_verdicts import has_it_paid, is_proven, which_offer
from c45core.report.data import ReportData
from c45core.report.formatting import Formatter, template_environment
from c45core.report.lifetime import describe_long_run
from c45core.report.list_verdicts import shortfall_cause, what_to_expect, whom_to_call
from c45core.report.plots import history_charts, quality_charts
from c45core.report.tree_picture import draw_tree
from c45core.report.trust import can_it_be_trusted, data_warnings, is_retrained_on_drift
from c45core.report.why import WhyFormatter
from c45core.scores.forecast import RiskForecast
from c45core.tree.using.explain import importances
from c45core.tree.using.rules import Rule
from c45core.uplift.printing import list_rules, word_effect
from c45core.wording import Language

SEGMENTS_SHOWN = 8
MIN_SEGMENT = 0.002  # of the month's subscribers; a smaller segment is not worth acting on
IMPURE_SHOWN = 4
RISK_FACTORS_SHOWN = 3


def write_report(path: Path, data: ReportData, language: Language, list_link: str | None = None) -> None:
    page = render_report(data, language, list_link)
    with atomic_path(path) as unfinished:
        unfinished.write_text(page, encoding="utf-8")


def render_report(data: ReportData, language: Language, list_link: str | None = None) -> str:
    model, forecast, names = data.model, data.forecast, data.names
    vocabulary = model.vocabulary(language, names) if model else None
    # Without `data.currency`, the unit that `data.names` gives the value column will do.
    value = forecast.value_column if forecast else None
    unit = Formatter(language, vocabulary).for_display(value.name).unit if value else None
    t = WhyFormatter(language, vocabulary, data.currency or unit)
    templates = template_environment(t)
    warnings = list(dict.fromkeys(message.worded(language) for message in data_warnings(data)))
    if model and vocabulary and forecast:
        tree, rules = vocabulary.tree(model.tree), model.rules(language, names)
        templates.globals.update(
            risk_factors=risk_factors(model, vocabulary)[:RISK_FACTORS_SHOWN],
            picture=draw_tree(tree, language),
            importances=dict(zip((each.name for each in tree.attributes), importances(tree), strict=True)),
            segments=_sizeable(solid_rules(tree, rules), forecast, data.snapshot.rows),
            impure=_most_impure(rules, model.training.holds_out),
        )
    return templates.get_template("page.html").render(
        data=data,
        list_link=urlsplit(list_link) if list_link else None,
        verdicts={
            "expect": what_to_expect(data, t),
            "call": whom_to_call(data, t),
            "offer": which_offer(data, t),
            "paid": has_it_paid(data, t),
            "trust": can_it_be_trusted(data, t),
        },
        period=data.period.worded(language),
        forecast_period=data.forecast_period.worded(language),
        model=model,
        scoring=data.scoring,
        forecast=forecast,
        why=data.why,
        returns=data.returns,
        scorecard=summarise_scorecard(model, vocabulary) if model and vocabulary else None,
        shows_revenue=bool(value and not data.current.outcome and not data.is_partly_labelled),
        uplift_rules=list_rules(data.uplift.worded_tree(language, names), language) if data.uplift else [],
        word_effect=partial(word_effect, language=language),
        shortfall_cause=partial(shortfall_cause, t=t),
        is_proven=is_proven,
        budget=describe_budget(data, t),
        is_unproven=is_unproven,
        long_run=describe_long_run(data.long_run, t),
        charts=quality_charts(data, t) | history_charts(data, t),
        warnings=warnings,
        is_retrained_on_drift=is_retrained_on_drift(data),
    )


def _sizeable(rules: Sequence[Rule], forecast: RiskForecast, subscribers: int) -> list[Rule]:
    """Return the first rules that apply to enough of this month's subscribers."""
    sizes = {rule_id: totals.subscribers for rule_id, totals in forecast.by_leaf.items()}
    sizeable = [rule for rule in rules if sizes.get(rule.rule_id, 0) >= MIN_SEGMENT * subscribers]
    return sizeable[:SEGMENTS_SHOWN]


def _most_impure(rules: Sequence[Rule], is_tested: bool) -> list[Rule]:
    """Return the leaves with the most Gini impurity, where another attribute could help most."""
    mixed = [rule for rule in rules if rule.is_impure and 0 < rule.churners < rule.cases]
    mixed = [rule for rule in mixed if rule.cases >= MIN_CASES_FOR_RATE or not is_tested]
    return sorted(mixed, key=lambda rule: rule.churners * (rule.churners / rule.cases - 1))[:IMPURE_SHOWN]

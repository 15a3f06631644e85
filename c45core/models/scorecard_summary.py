"""A model's scorecard for display: its rules and its bands of points, with their observed churn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from c45core.attributes.vocabulary import Vocabulary
from c45core.models.document import ChurnModel
from c45core.tree.model import Condition
from c45core.tree.using.phrasing import join_conditions, word_conditions

# A rate among fewer cases is noise.
MIN_CASES_FOR_RATE = 10
# A group stands out if it is no larger than this share, and leaves this many times as often as the average.
MAX_GROUP_SHARE, MIN_LIFT = 1 / 3, 1.5
# Each band of points holds this share of the leavers, or twice this share of the cases.
BAND_SHARE = 1 / 7


@dataclass(frozen=True)
class RuleSummary:
    points: int
    text: str
    conditions: tuple[str, ...]
    cases: float
    churners: float
    churn_rate: float | None
    lift: float | None
    number: int  # its position in the scorecard


@dataclass(frozen=True)
class Band:
    """The subscribers whose total points lie from `lowest` to `highest`."""

    lowest: int
    highest: int
    risks: tuple[float, float]  # the scorecard's probabilities at those two totals
    cases: float
    churners: float


@dataclass(frozen=True)
class ScorecardSummary:
    rules: tuple[RuleSummary, ...]  # those that add points by observed churn, then the others by points
    bands: tuple[Band, ...]  # riskiest first


@dataclass(frozen=True)
class RiskFactor:
    """The subscribers who meet a rule or, if its points are negative, those who do not."""

    rule: int
    is_opposite: bool  # If so, meeting any one of `conditions` is enough.
    conditions: tuple[str, ...]
    churn_rate: float


def stands_out(share: float, rate: float, base_rate: float) -> bool:
    """Whether a group is small and its churn clearly higher. Where most leave, it is enough that few stay."""
    return share <= MAX_GROUP_SHARE and (
        rate >= MIN_LIFT * base_rate or MIN_LIFT * (1 - rate) <= 1 - base_rate
    )


def summarise_scorecard(model: ChurnModel, vocabulary: Vocabulary) -> ScorecardSummary | None:
    card, counts = model.scorecard, model.card_counts
    if card is None or counts is None:
        return None
    attributes = [vocabulary.for_display(attribute) for attribute in card.attributes]
    base_rate, rules = counts.in_all[1] / counts.in_all[0], []
    for number, (rule, (cases, churners)) in enumerate(zip(card.rules, counts.by_rule, strict=True)):
        conditions = word_conditions(rule.conditions, attributes, vocabulary.language)
        rate = churners / cases if cases >= MIN_CASES_FOR_RATE else None
        text, lift = join_conditions(conditions, vocabulary.language), rate and rate / base_rate
        rules.append(RuleSummary(rule.points, text, conditions, cases, churners, rate, lift, number))
    # A rule may have many points only to offset others, and then says little by itself.
    rules.sort(key=lambda rule: -(rule.churn_rate or 0) if rule.points > 0 else 1)
    return ScorecardSummary(tuple(rules), tuple(_bands(card.risks, counts.by_total, *counts.in_all)))


def risk_factors(model: ChurnModel, vocabulary: Vocabulary) -> list[RiskFactor]:
    """Return the groups that stand out, ordered by points times excess leavers."""
    card, counts = model.scorecard, model.card_counts
    if card is None or counts is None:
        return []
    attributes = [vocabulary.for_display(attribute) for attribute in card.attributes]
    base_rate, factors = counts.in_all[1] / counts.in_all[0], []
    for number, (rule, (cases, churners)) in enumerate(zip(card.rules, counts.by_rule, strict=True)):
        if is_opposite := rule.points < 0:
            cases, churners = counts.in_all[0] - cases, counts.in_all[1] - churners
        if cases >= MIN_CASES_FOR_RATE and stands_out(cases / counts.in_all[0], churners / cases, base_rate):
            conditions = _opposites(rule.conditions) if is_opposite else rule.conditions
            texts = word_conditions(conditions, attributes, vocabulary.language)
            importance = (churners - base_rate * cases) * abs(rule.points)
            factors.append((importance, RiskFactor(number, is_opposite, texts, churners / cases)))
    return [factor for _, factor in sorted(factors, key=lambda pair: -pair[0])]


def _opposites(conditions: Sequence[Condition]) -> Iterator[Condition]:
    """Yield each way in which a case can fail the conditions."""
    for condition in conditions:
        attribute = condition.attribute
        if condition.among or condition.not_among or condition.only_missing:
            yield Condition(attribute, among=condition.not_among, not_among=condition.among)
        elif condition.above is None and condition.up_to is None:
            yield Condition(attribute, only_missing=True)
        if condition.above is not None:
            yield Condition(attribute, up_to=condition.above)
        if condition.up_to is not None:
            yield Condition(attribute, above=condition.up_to)


def _bands(
    risks: dict[int, float], by_total: dict[int, tuple[float, float]], all_cases: float, all_churners: float
) -> Iterator[Band]:
    totals, remaining = sorted(by_total, reverse=True), all_cases
    highest, cases, churners = totals[0], 0.0, 0.0
    for total in totals:
        cases, churners = cases + by_total[total][0], churners + by_total[total][1]
        is_full = cases >= 2 * BAND_SHARE * all_cases or churners >= BAND_SHARE * all_churners
        if total == totals[-1] or (is_full and min(cases, remaining - cases) >= 2 * MIN_CASES_FOR_RATE):
            top = max(possible for possible in risks if possible <= highest)
            yield Band(total, highest, (risks[total], risks[top]), cases, churners)
            highest, remaining, cases, churners = total - 1, remaining - cases, 0.0, 0.0

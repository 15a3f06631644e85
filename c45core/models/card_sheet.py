"""A model's scorecard as people read it: its rules and bands of points, with what became of their cases."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from c45core.attributes.vocabulary import Vocabulary
from c45core.models.document import ChurnModel
from c45core.scorecard.printing import word_conditions, word_opposites
from c45core.tree.using.phrasing import join_conditions

# A rate among fewer cases is noise.
FEWEST_CASES = 10
# Each band of points holds this share of the leavers, or twice as much of the cases.
BAND_SHARE = 1 / 7


@dataclass(frozen=True)
class Line:
    points: int
    text: str
    conditions: tuple[str, ...]
    cases: float
    churners: float
    churn_rate: float | None
    lift: float | None


@dataclass(frozen=True)
class Band:
    lowest: int
    highest: int
    risks: tuple[float, float]  # the card's answers at those two totals
    cases: float
    churners: float


@dataclass(frozen=True)
class Danger:
    """Who is at risk by one rule: those who meet it or, if it takes points away, those who do not."""

    rule: int
    is_opposite: bool  # then any one of the conditions will do
    conditions: tuple[str, ...]
    churn_rate: float


@dataclass(frozen=True)
class Sheet:
    rules: tuple[Line, ...]
    bands: tuple[Band, ...]  # riskiest first


def card_sheet(model: ChurnModel, vocabulary: Vocabulary) -> Sheet | None:
    card, counts = model.scorecard, model.card_counts
    if card is None or counts is None:
        return None
    spoken = replace(card, attributes=tuple(map(vocabulary.spoken, card.attributes)))
    usual, lines = counts.in_all[1] / counts.in_all[0], []
    for rule, (cases, churners) in zip(card.rules, counts.by_rule, strict=True):
        conditions = tuple(word_conditions(spoken, rule, vocabulary.language))
        rate = churners / cases if cases >= FEWEST_CASES else None
        text, lift = join_conditions(conditions, vocabulary.language), rate and rate / usual
        lines.append(Line(rule.points, text, conditions, cases, churners, rate, lift))
    return Sheet(tuple(lines), tuple(_bands(card.risks, counts.by_total, counts.in_all)))


def dangers(model: ChurnModel, vocabulary: Vocabulary) -> list[Danger]:
    """Those that the counts bear out, by their points times their leavers beyond the usual rate."""
    card, counts = model.scorecard, model.card_counts
    if card is None or counts is None:
        return []
    spoken = replace(card, attributes=tuple(map(vocabulary.spoken, card.attributes)))
    usual, found = counts.in_all[1] / counts.in_all[0], []
    for number, (rule, (cases, churners)) in enumerate(zip(card.rules, counts.by_rule, strict=True)):
        if is_opposite := rule.points < 0:
            cases, churners = counts.in_all[0] - cases, counts.in_all[1] - churners
        if cases >= FEWEST_CASES and churners > usual * cases:
            words = (word_opposites if is_opposite else word_conditions)(spoken, rule, vocabulary.language)
            excess = (churners - usual * cases) * abs(rule.points)
            found.append((excess, Danger(number, is_opposite, tuple(words), churners / cases)))
    return [danger for _, danger in sorted(found, key=lambda pair: -pair[0])]


def _bands(
    risks: dict[int, float], by_total: dict[int, tuple[float, float]], in_all: tuple[float, float]
) -> Iterator[Band]:
    totals, rest = sorted(by_total, reverse=True), in_all[0]
    highest, cases, churners = totals[0], 0.0, 0.0
    for total in totals:
        cases, churners = cases + by_total[total][0], churners + by_total[total][1]
        is_full = cases >= 2 * BAND_SHARE * in_all[0] or churners >= BAND_SHARE * in_all[1]
        if total == totals[-1] or (is_full and min(cases, rest - cases) >= 2 * FEWEST_CASES):
            reached = [one for one in risks if total <= one <= highest]
            yield Band(total, highest, (risks[total], risks[reached[-1]]), cases, churners)
            highest, rest, cases, churners = total - 1, rest - cases, 0.0, 0.0

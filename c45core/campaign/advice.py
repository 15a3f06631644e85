"""What the uplift tree advises for each subscriber who is like those of the draws."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from c45core.campaign.costs import acceptance_rates
from c45core.campaign.draws import CASES, RISK, Draws
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.strategies import OfferPolicy
from c45core.engine.database import Database
from c45core.scores.ranked_month import RankedMonth
from c45core.tree.cases import Column
from c45core.uplift.expressions import keep_effects
from c45core.uplift.model import Effect, EffectTree

ADVICE, WITHIN, LEAVES, CHOICES = "advice", "advice_within", "advice_leaves", "advice_choices"
# So much of the draws' lowest risks is too thin to speak from, and so much of a month beyond them is chance.
FRINGE = 0.02
MOST_VALUES = 100

Reach = list[tuple[Column, list[Any]]]


def find_reach(db: Database, draws: Draws, ranked: RankedMonth) -> Reach:
    """Return the ranges and values of the draws, for the attributes in which the month goes beyond them."""
    reach: Reach = []
    others = [one for one in draws.inputs.attributes if one.name != RISK]
    for columns, tail in (
        (others, 0),
        ([one for one in draws.inputs.attributes if one.name == RISK], FRINGE),
    ):
        context = {"cases": CASES, "columns": columns, "tail": tail, "most_values": MOST_VALUES}
        held = db.row("campaign/uplift.reach", **context) if columns else {}
        reach += [
            (_in_month(one, ranked), held[one.source])
            for one in columns
            if 0 < len(held[one.source] or ()) <= MOST_VALUES
        ]
    beyond = db.row("campaign/uplift.beyond", table=ranked.table, reach=reach) if reach else {}
    return [(column, held) for column, held in reach if (beyond[column.source] or 0) > FRINGE]


def keep_advice(
    db: Database,
    tree: EffectTree,
    ranked: RankedMonth,
    reach: Reach,
    offers: dict[str, float],
    settings: CampaignSettings,
    value: Column | None,
) -> OfferPolicy:
    """Keep ADVICE, which the caller drops."""
    dealt = tuple(one for one in offers if one not in tree.overall or not _harms(tree.overall[one]))
    rates = acceptance_rates(db.rows("campaign/results.contacted"))
    # Where others are still untried, a place is better spent on them than on half the usual effect or less.
    least = max(0, *(one.shrunk for one in tree.overall.values())) / 2 if reach else 0
    choices = [
        {
            "leaf": leaf,
            "offer": offer,
            "effect": effect.shrunk,
            "cost": float(
                settings.contact_cost + offers[offer] * rates.get(offer, settings.acceptance_rate or 1)
            ),
            "is_worthwhile": effect.shrunk > least and not _harms(effect),
            "is_at_harm": any(_harms(effects[one]) for one in dealt if one in effects),
        }
        for leaf in tree.shape.leaves
        for effects in [dict(zip(tree.offers, tree.effects[leaf], strict=True))]
        for offer, effect in effects.items()
    ]
    columns: Sequence[Column] = [*ranked.columns, _in_month(Column(RISK, "", is_numeric=True), ranked)]
    with db.temporary(LEAVES, CHOICES, WITHIN):
        db.view(WITHIN, "campaign/uplift.within", table=ranked.table, reach=reach)
        keep_effects(db, LEAVES, tree, WITHIN, columns, ["subscriber_id", *([value.source] if value else [])])
        db.put(CHOICES, pa.Table.from_pylist(choices))
        context = {"leaves": LEAVES, "choices": CHOICES, "value": value, "months": settings.value_factor}
        db.keep(ADVICE, "campaign/uplift.advice", **context)
    has_seen_harm = len(dealt) < len(offers) or any(choice["is_at_harm"] for choice in choices)
    return OfferPolicy(offers, dealt, ADVICE, has_seen_harm)


def _harms(effect: Effect) -> bool:
    return effect.interval is not None and effect.interval[1] < 0


def _in_month(column: Column, ranked: RankedMonth) -> Column:
    own = next((one for one in ranked.columns if one.name == column.name), None)
    return own or Column(RISK, "churn_probability", is_numeric=True)

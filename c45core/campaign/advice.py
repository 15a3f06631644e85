"""The offer that the uplift model advises for each subscriber who resembles its training cases."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa

from c45core.attributes.inputs import Inputs
from c45core.campaign.candidates import ListRequest
from c45core.campaign.returns import acceptance_rates
from c45core.campaign.strategies import OfferPolicy
from c45core.campaign.uplift_cases import RISK, UpliftCases
from c45core.engine.database import Database, Relation, TempTable
from c45core.engine.queries import render
from c45core.lifetime.clocks import find_clocks
from c45core.lifetime.history import History
from c45core.outcomes.settings import Period
from c45core.scores.ranked_month import RankedMonth
from c45core.tree.cases import Column
from c45core.uplift.blend import predict_blend
from c45core.uplift.model import Effect, EffectTree, UpliftEvaluation
from c45core.uplift.predict import leaf_sql, table_writer
from c45core.warehouse.snapshots import get_snapshot

# The lowest 2% of the cases' risks are too sparse to count as covered. And up to 2% of a month's subscribers
# may lie outside an attribute's range by chance alone.
TAIL_SHARE = 0.02
MAX_CATEGORIES = 100
BATCH_ROWS = 50_000

# Attributes, each with the range or the categories that the training cases cover.
Support = list[tuple[Column, list[Any]]]


def find_support(db: Database, cases: UpliftCases, ranked: RankedMonth) -> Support:
    """Return what the cases cover, for the attributes in which the month's subscribers go beyond that."""
    if not (columns := cases.inputs.attributes):
        return []
    covered = db.local.row(
        "campaign/advice.support",
        cases=cases.table,
        columns=[(column, TAIL_SHARE if column.name == RISK else 0) for column in columns],
        max_categories=MAX_CATEGORIES,
    )
    support = [
        (_month_column(column.name, ranked), covered[column.source])
        for column in columns
        if 0 < len(covered[column.source] or ()) <= MAX_CATEGORIES
    ]
    support = _exceeded(db, ranked, support)
    # Time takes every month's subscribers beyond the cases' longest tenure, which makes them no less alike.
    growing = _growing_with_time(
        db, ranked.month, cases.inputs.only(c.name for c, _ in support if c.name != RISK)
    )
    support = [
        (column, [values[0], np.inf] if column.name in growing else values) for column, values in support
    ]
    return _exceeded(db, ranked, support) if growing else support


def _exceeded(db: Database, ranked: RankedMonth, support: Support) -> Support:
    outside = db.row("campaign/advice.shares_outside", table=ranked.table, support=support) if support else {}
    return [(column, values) for column, values in support if (outside[column.source] or 0) > TAIL_SHARE]


def _growing_with_time(db: Database, month: str, inputs: Inputs) -> set[str]:
    snapshot = get_snapshot(db, month)
    if not (inputs.names and snapshot.month and snapshot.has_ids):
        return set()
    history = History.read(db, Period()).as_of(month)
    return {clock.name for clock in find_clocks(db, history, inputs) if clock.direction > 0}


@contextmanager
def advised_policy(
    db: Database, request: ListRequest, study: UpliftEvaluation, support: Support
) -> Iterator[OfferPolicy]:
    """Yield the policy that follows the blend, and avoids harm that the tree shows. `with` ends it."""
    ranked, settings, tree = request.ranked, request.settings, study.tree
    value = settings.list_value and settings.list_value.column(request.snapshot, request.contract)
    costs = settings.offer_costs
    harmless = tuple(offer for offer in costs if not _harms(tree.overall.get(offer)))
    rates = acceptance_rates(db.rows("campaign/results.contacted"))
    # While some subscribers are outside the support, a place on the list is better spent on trying them than
    # on half the usual effect or less.
    min_effect = _usual_effect(tree) / 2 if support else 0
    leaf_offers = []
    for leaf in tree.shape.leaves:
        effects = dict(zip(tree.offers, tree.effects[leaf], strict=True))
        for number, (offer, effect) in enumerate(effects.items()):
            acceptance_rate = rates.get(offer, settings.acceptance_rate or 1)
            leaf_offers.append(
                {
                    "leaf": leaf,
                    "offer": offer,
                    "number": number,
                    "share_of_risk": _share_of_risk(tree.overall[offer]),
                    "cost": float(settings.contact_cost + costs[offer] * acceptance_rate),
                    "is_random": offer in harmless,
                    "is_harmful": _harms(effect),
                    "is_harmed": any(_harms(effects.get(other)) for other in harmless),
                }
            )
    keys = ["subscriber_id", "churn_probability", "has_advice", *([value.source] if value else [])]
    with (
        db.create_temp_view(
            "campaign/advice.subscribers", table=ranked.table, support=support
        ) as subscribers,
        _create_effects(db, study, ranked, subscribers, keys) as predicted,
        db.register(pa.Table.from_pylist(leaf_offers)) as offers,
    ):
        advice = db.create_temp_table(
            "campaign/advice.best_offers",
            effects=predicted,
            offers=offers,
            count_offers=len(tree.offers),
            min_effect=min_effect,
            value=value,
            settings=settings,
            month=ranked.month,
        )
    has_seen_harm = len(harmless) < len(costs) or any(row["is_harmed"] for row in leaf_offers)
    with advice:
        yield OfferPolicy(harmless, advice, has_seen_harm)


def _create_effects(
    db: Database, study: UpliftEvaluation, ranked: RankedMonth, subscribers: Relation, keys: list[str]
) -> TempTable:
    """Return each subscriber's `keys`, `leaf`, and `effect_0`, `effect_1`... in the order of the offers."""
    tree, blend = study.tree, study.blend
    assert blend is not None
    columns = [_month_column(attribute.name, ranked) for attribute in tree.shape.attributes]

    def predict(batch: pa.Table) -> pa.Table:
        advised = batch.filter(batch["has_advice"])
        frame = advised.to_pandas()[[column.source for column in columns]]
        frame.columns = [column.name for column in columns]
        effects = np.zeros((batch.num_rows, len(tree.offers)))
        risk = advised["churn_probability"].to_numpy()
        effects[batch["has_advice"].to_numpy()] = predict_blend(blend, tree, frame, risk)[0]
        kept = {name: batch[name] for name in (*keys, "leaf")}
        return pa.table(kept | {f"effect_{number}": effect for number, effect in enumerate(effects.T)})

    select = render(
        "campaign/advice.with_leaves",
        subscribers=subscribers,
        columns=dict.fromkeys([*keys, *(column.source for column in columns)]),
        leaf=leaf_sql(table_writer(tree.shape, columns)),
    )
    return db.map_batches(select, predict, BATCH_ROWS)


def _usual_effect(tree: EffectTree) -> float:
    """Return the mean effect of the best offer, among the cases whom some offer helps."""
    best = {leaf: max(effect.shrunk for effect in tree.effects[leaf]) for leaf in tree.shape.leaves}
    sizes = {leaf: tree.shape.nodes[leaf].weight for leaf, effect in best.items() if effect > 0}
    return sum(best[leaf] * size for leaf, size in sizes.items()) / max(sum(sizes.values()), 1)


def _share_of_risk(overall: Effect) -> float:
    """Return the share of the would-be leavers that an offer kept, among all cases."""
    return overall.shrunk * overall.controls / max(overall.control_leavers, 1)


def _harms(effect: Effect | None) -> bool:
    """Whether an offer was tried, and drove a statistically significant number of subscribers away."""
    return effect is not None and effect.interval is not None and effect.interval[1] < 0


def _month_column(name: str, ranked: RankedMonth) -> Column:
    """Return the month's column for an attribute of the cases. The risk is the only one that is a score."""
    risk = Column(RISK, "churn_probability", is_numeric=True)
    return next((column for column in ranked.columns if column.name == name), risk)

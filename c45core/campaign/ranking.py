"""Whether a month's list goes by risk, or by an uplift tree that has earned it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from c45core.campaign.advice import ADVICE, find_reach, keep_advice
from c45core.campaign.draws import CASES, Draws, drawn_cases
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.strategies import OfferPolicy
from c45core.engine.database import Database
from c45core.models.copies import load_model
from c45core.reading.names import find_name
from c45core.scores.ranked_month import RankedMonth
from c45core.trials.copies import newest_uplift, save_uplift
from c45core.trials.document import UpliftModel
from c45core.trials.learning import learn_uplift
from c45core.trials.ledger import Trial, list_trials
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import get_snapshot
from c45core.wording import Message


@dataclass(frozen=True)
class Ranking:
    deal: OfferPolicy
    reason: Message | None = None  # none where no offers are named
    notes: tuple[str, ...] = ()


def month_uplift(db: Database, month: str) -> UpliftModel | None:
    """The tree that was tested for this month's list."""
    return newest_uplift(db, _source(month))


def why_unused(trial: Trial, settings: CampaignSettings) -> str | None:
    """Return why a trial has no say in the list. Only the user can tell that its offers are today's."""
    start = f"The trial '{trial.name}' does not drive the list"
    if trial.unbalanced:
        return f"{start}: its groups differ too much to have been drawn at random."
    if not any(find_name(offer, settings.offers) for offer in trial.offers):
        return (
            f"{start}: none of its offers ({', '.join(trial.offers)}) is under `campaign.offers` in "
            "churn.yml. If you still make one of them, name it there."
        )
    return None


@contextmanager
def chosen_ranking(
    db: Database, ranked: RankedMonth, settings: CampaignSettings, contract: Contract
) -> Iterator[Ranking]:
    at_random = OfferPolicy(settings.offer_costs, tuple(settings.offer_costs))
    stored = list_trials(db) if db.can.campaign_history else []
    objections = {one.name: why for one in stored if (why := why_unused(one, settings))}
    trials = [one for one in stored if one.name not in objections]
    notes = tuple(objections.values())
    if not settings.offers:
        yield Ranking(at_random, notes=notes)
        return
    costs = settings.offer_costs
    snapshot, learnt = get_snapshot(db, ranked.month), load_model(db, ranked.model_version).learnt
    inputs = learnt.only(one.name for one in learnt.attributes if one in ranked.columns)
    with db.temporary(ADVICE), drawn_cases(db, snapshot, inputs, list(costs), trials, contract) as draws:
        if draws is None:
            yield Ranking(at_random, Message("ranking_untested", {}), notes)
            return
        reach = find_reach(db, draws, ranked)  # Learning pools the rare values, so this comes first.
        tried = [one for one in costs if one in draws.offers]
        study = _uplift(db, draws, tried, ranked.month).study
        figures: dict[str, str | int] = {
            "cases": int(study.tree.shape.nodes[0].weight),
            "more": f"{study.comparison.difference:z.1f}",
            "margin": f"{study.comparison.margin:.1f}",
        }
        if not study.comparison.is_better:
            key = "ranking_not_better" if study.comparison.error else "ranking_same"
            yield Ranking(at_random, Message(key, figures), notes)
            return
        value = worth.column(snapshot, contract) if (worth := settings.subscriber_worth) else None
        deal = keep_advice(db, study.tree, ranked, reach, costs, settings, value)
        yield Ranking(deal, Message("ranking_uplift", figures), notes)


def _uplift(db: Database, draws: Draws, offers: list[str], month: str) -> UpliftModel:
    model = month_uplift(db, month)
    if model is None or model.fingerprint != draws.fingerprint:
        model = learn_uplift(
            db,
            CASES,
            draws.inputs,
            offers,
            source=_source(month),
            trials=draws.trials,
            fingerprint=draws.fingerprint,
            looks=draws.looks,
        )
        save_uplift(db, model)
    return model


def _source(month: str) -> str:
    return f"the draws before {month}"

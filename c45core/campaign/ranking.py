"""Choosing whether a month's list is ranked by risk or by uplift. Uplift must first beat risk in a test."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from c45core.campaign.advice import advised_policy, find_support
from c45core.campaign.candidates import ListRequest, previous_months
from c45core.campaign.record import RankedBy, read_campaign
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.strategies import OfferPolicy
from c45core.campaign.uplift_cases import UpliftCases, cases_before
from c45core.campaign.uplift_model import UpliftModel, newest_uplift, save_uplift
from c45core.campaign.uplift_training import train_uplift
from c45core.engine.database import Database
from c45core.models.document import load_model
from c45core.reading.names import find_name
from c45core.records import digest
from c45core.uplift.model import Z_95
from c45core.warehouse.snapshots import Snapshot
from c45core.warehouse.trials import Trial, list_trials
from c45core.wording import Message


@dataclass(frozen=True)
class Ranking:
    ranked_by: RankedBy
    policy: OfferPolicy
    reason: Message | None = None  # why the list is ranked that way; None if the settings name no offers
    notes: tuple[Message, ...] = ()


def month_uplift(db: Database, month: str) -> UpliftModel | None:
    """Return the uplift model that was tested for this month's list."""
    return newest_uplift(db, _source(month))


def unused_trial_note(trial: Trial, settings: CampaignSettings) -> Message | None:
    """Return why the list cannot use a trial, if so. The settings must name one of the trial's offers."""
    if trial.unbalanced:
        return Message("trial_unused_unbalanced", {"name": trial.name})
    if not any(find_name(offer, settings.offers) for offer in trial.offers):
        return Message("trial_unused_offers", {"name": trial.name, "offers": ", ".join(trial.offers)})
    return None


@contextmanager
def choose_ranking(db: Database, request: ListRequest) -> Iterator[Ranking]:
    """Test the uplift blend against the ranking by risk. Its table of advice ends with the block."""
    ranked, settings = request.ranked, request.settings
    offers = list(settings.offer_costs)
    stored = list_trials(db)
    unused = {trial.name: note for trial in stored if (note := unused_trial_note(trial, settings))}
    trials = [trial for trial in stored if trial.name not in unused]
    ranked_by: RankedBy = "profit" if settings.ranks_by_profit else "probability"
    by_risk = Ranking(ranked_by, OfferPolicy(tuple(offers)), notes=tuple(unused.values()))
    if not settings.offers:
        yield by_risk
        return
    inputs = load_model(db, ranked.model_version).training_inputs
    inputs = inputs.only(column.name for column in inputs.attributes if column in ranked.columns)
    with cases_before(db, request.snapshot, inputs, offers, trials, request.contract) as cases:
        if cases is None:
            yield replace(by_risk, reason=Message("ranking_untested"))
            return
        support = find_support(db, cases, ranked)  # Training pools the rare values, so this comes first.
        evaluation = _stored_or_trained(db, cases, request.snapshot).study
    metrics = {
        "cases": int(evaluation.tree.shape.nodes[0].weight),
        "more": f"{evaluation.comparison.difference:z.0f}",
    }
    if not evaluation.comparison.is_better:
        key = "ranking_not_better" if evaluation.comparison.error else "ranking_same"
        yield replace(by_risk, reason=Message(key, metrics))
        return
    with advised_policy(db, request, evaluation, support) as policy:
        yield Ranking("uplift", policy, Message("ranking_uplift", metrics), by_risk.notes)


def _stored_or_trained(db: Database, cases: UpliftCases, snapshot: Snapshot) -> UpliftModel:
    """Return the month's model. Once uplift ranks the lists, an ordinary test is enough for it to stay.

    The stricter test limits the chance of ever switching by mistake. To repeat it would only make the ranking
    flip back and forth while the evidence is near its margin.
    """
    earlier = [read_campaign(db, month) for month in previous_months(snapshot, 1)]
    has_won = any(campaign and campaign.ranked_by == "uplift" for campaign in earlier)
    cases = replace(cases, fingerprint=digest(cases.fingerprint, has_won))
    model = month_uplift(db, snapshot.name)
    if model is None or model.fingerprint != cases.fingerprint:
        model = train_uplift(db.local, cases, _source(snapshot.name))
        if has_won:
            comparison = replace(model.study.comparison, margin=Z_95 * model.study.comparison.error)
            model = replace(model, study=replace(model.study, comparison=comparison))
        save_uplift(db, model)
    return model


def _source(month: str) -> str:
    """Return the key of the month's uplift model. Workspaces store this text, so it must not change."""
    return f"the draws before {month}"

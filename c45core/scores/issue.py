"""Scoring a month, and reading the scores that are on record."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import pyarrow as pa

from c45core.campaign.records import utc_now
from c45core.campaign.settings import MODELS
from c45core.data.contacts import view_contact_weights
from c45core.data.contract import Contract, name_key
from c45core.data.snapshots import get_snapshot, require_columns, snapshot_view
from c45core.data.warehouse import transaction
from c45core.engine.duck import Database
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.models.document import ChurnModel
from c45core.models.predictor import keep_scores, score_columns
from c45core.models.versions import load_model, save_model
from c45core.outcomes.derive import is_known, list_outcomes
from c45core.reading.notices import QuotingError
from c45core.scores.ledger import Scoring, list_scorings, newest_of
from c45core.scores.ranked_month import ScoredMonth
from c45core.tree.using.phrasing import Language
from c45core.tree.using.rules import rule_texts

SUBSCRIBERS, SCORED, WEIGHTS, RULES = "month_subscribers", "month_scored", "month_weights", "month_rules"


@dataclass(frozen=True)
class SubscriberRecord:
    scoring: Scoring
    values: dict[str, Any]  # by attribute, as the model saw them
    churn_probability: float
    rank: int


def score_month(db: Database, model: ChurnModel, version: str, month: str) -> Scoring:
    """Put a month's scores on record. Those that this version has already given for it are issued again."""
    snapshot = get_snapshot(db, month)
    require_columns(snapshot, model.contract, list(model.needed_columns))
    save_model(db, version, model)
    is_retrospective, scorings = is_known(db, month), list_scorings(db)
    for scoring in reversed(scorings):
        is_same = (scoring.month, scoring.version) == (month, version) and not scoring.is_stale
        if is_same and scoring.is_retrospective <= is_retrospective:
            db.connection.execute(render("scores/ledger.reissue", scoring_id=scoring.scoring_id))
            return scoring

    outcomes = {outcome.month: outcome for outcome in list_outcomes(db) if outcome.is_accepted}
    source = next((one for one in model.training.sources if one.is_of(snapshot)), None)
    learnt = source and outcomes.get(source.name)
    # If its outcomes have been corrected since, nothing tells which rows had one then: count them all.
    is_unchanged = source and learnt and learnt.fingerprint == source.outcome_fingerprint
    try:
        snapshot_view(db, SUBSCRIBERS, [snapshot], model.contract, list(model.needed_columns))
        keep_scores(db, model, SUBSCRIBERS, ["id"], SCORED)
        view_contact_weights(db, WEIGHTS)
        store_scores(
            db,
            scoring_id=len(scorings) + 1,
            snapshot=snapshot,
            scored=SCORED,
            weights=WEIGHTS,
            probabilities=sorted({"p_c45", *score_columns(model)}),
            trained_as=source and source.name,
            is_all_learnt=not (is_unchanged and learnt and learnt.known < snapshot.rows),
            is_all_known=month in outcomes and outcomes[month].known == snapshot.rows,
            holds_out=model.training.holds_out,
            version=version,
            model_fingerprint=model.training.fingerprint,
            issued_at=utc_now(),
            is_retrospective=is_retrospective,
        )
    finally:
        db.drop(SUBSCRIBERS, SCORED, WEIGHTS)
    return list_scorings(db)[-1]


@singledispatch
def store_scores(db: Database, /, **scoring: Any) -> None:
    with transaction(db):
        db.connection.execute(render("campaign/store_scores", **scoring))


@contextmanager
def scored_month(
    db: Database, scoring: Scoring, contract: Contract, language: Language = "en"
) -> Iterator[ScoredMonth]:
    """Show a scoring beside all attributes of its month: the model's as it reads them, others as today."""
    model, snapshot = load_model(db, scoring.version), get_snapshot(db, scoring.month)
    needed = {name_key(name) for name in model.needed_columns}
    present = {name_key(name): kind for name, kind in snapshot.columns.items()}
    # A value column may be one that the models are told to ignore.
    others = {
        name: present[name_key(name)] if kind == "ignore" else kind
        for name, kind in contract.columns.items()
        if name_key(name) in present.keys() - needed
    }
    types = model.needed_columns | others
    texts = rule_texts(model.tree, language)
    try:
        columns = snapshot_view(db, SUBSCRIBERS, [snapshot], contract.model_copy(update={"columns": types}))
        db.put(RULES, pa.table({"rule_id": list(texts), "rule": list(texts.values())}))
        db.view(
            SCORED,
            "scores/ranked_month",
            scoring_id=scoring.scoring_id,
            members=MODELS if model.companions else MODELS[:1],
            subscribers=SUBSCRIBERS,
            sources=[column.source for column in columns],
            rules=RULES,
        )
        yield ScoredMonth(
            month=scoring.month,
            table=SCORED,
            columns=columns,
            tree=model.tree,
            companions=model.companions,
            model_version=scoring.version,
            id_name=contract.id if snapshot.has_ids and contract.id else "row",
            dates=frozenset(name for name, kind in types.items() if kind == "date"),
        )
    finally:
        db.drop(SCORED, SUBSCRIBERS, RULES)


def subscriber_record(db: Database, subscriber: str, month: str | None = None) -> SubscriberRecord:
    """A subscriber's score and values in a month, by default the newest that scored them."""
    scorings = [one for one in list_scorings(db) if month in (None, one.month) and not one.is_stale]
    if not scorings:
        what = "Nothing has" if month is None else f"{month}, as it is stored now, has not"
        raise InputError(f"{what} been scored yet. Run `churn score{f' --month {month}' if month else ''}`.")
    found = {
        row["scoring_id"]: row for row in db.fetch("campaign/subscriber_scores", id=subscriber).to_pylist()
    }
    scoring = newest_of(db, [one for one in scorings if one.scoring_id in found])
    if scoring is None:
        raise QuotingError(
            f"No subscriber of {month or 'any scored month'} has that id. Give it exactly as in the extract, "
            "with any leading zeros.",
            f"The id given: {subscriber}",
        )
    model = load_model(db, scoring.version)
    try:
        snapshots = [get_snapshot(db, scoring.month)]
        columns = snapshot_view(db, SUBSCRIBERS, snapshots, model.contract, list(model.needed_columns))
        (row,) = db.fetch("campaign/subscriber_values", subscribers=SUBSCRIBERS, id=subscriber).to_pylist()
    finally:
        db.drop(SUBSCRIBERS)
    score = found[scoring.scoring_id]
    values = {column.name: row[column.source] for column in columns}
    return SubscriberRecord(scoring, values, score["churn_probability"], score["rank"])

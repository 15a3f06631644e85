"""A month's scores beside its attributes, from which the target list and the scores file are made."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from c45core.attributes.inputs import Inputs
from c45core.attributes.vocabulary import Vocabulary
from c45core.engine.database import Database, Relation
from c45core.engine.queries import render
from c45core.models.document import ChurnModel, load_model
from c45core.models.ensemble import Ensemble, member_names
from c45core.reading.names import name_key
from c45core.scores.scorings import Scoring
from c45core.tree.cases import Column
from c45core.tree.model import Tree
from c45core.tree.using.rules import rule_texts
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot, get_snapshot
from c45core.wording import Language


@dataclass(frozen=True)
class RankedMonth:
    month: str  # the snapshot's name
    table: Relation  # subscriber_id, churn_probability, rank, rule, is_eligible, each p_<member>, `columns`
    columns: tuple[Column, ...]
    tree: Tree
    ensemble: Ensemble | None
    model_version: str
    id_name: str
    vocabulary: Vocabulary
    eligible: int  # in the whole month, even if `table` holds only a part of it
    scores: Relation  # `table` without `columns`, which saves a join

    @property
    def members(self) -> tuple[str, ...]:
        return member_names(self.ensemble)


@contextmanager
def ranked_month(
    db: Database,
    scoring: Scoring,
    contract: Contract,
    language: Language = "en",
    among: Relation | None = None,
) -> Iterator[RankedMonth]:
    """Yield a scoring joined to its month. Subscribers whose ids are not in `among` may be left out."""
    model, snapshot = load_model(db, scoring.version), get_snapshot(db, scoring.month)
    inputs, vocabulary = _all_columns(model, snapshot, contract), model.vocabulary(language, contract.names)
    texts = rule_texts(vocabulary.tree(model.tree), language)
    create_view = partial(
        db.create_temp_view, "scores/ranked_month", scoring_id=scoring.scoring_id, members=model.members
    )
    with (
        inputs.create_view(db, [snapshot], among) as subscribers,
        db.register(pa.table({"rule_id": list(texts), "rule": list(texts.values())})) as rules,
        create_view(rules=rules, subscribers=subscribers, columns=inputs.attributes) as table,
        create_view(rules=rules, columns=()) as scores,
    ):
        yield RankedMonth(
            month=scoring.month,
            table=table,
            columns=inputs.attributes,
            tree=model.tree,
            ensemble=model.ensemble,
            model_version=scoring.version,
            id_name=contract.id if snapshot.has_ids and contract.id else "row",
            vocabulary=vocabulary,
            eligible=scoring.eligible_rows,
            scores=scores,
        )


def scores_select(db: Database, scoring: Scoring, ranked: RankedMonth, votes: Relation | None) -> str:
    """Return the query of the scores file: every subscriber, riskiest first. A tree alone has no `votes`."""
    texts = rule_texts(ranked.vocabulary.tree(ranked.tree), ranked.vocabulary.language)
    return render(
        "scores/file",
        scoring=scoring,
        month=get_snapshot(db, scoring.month).month,
        texts=[texts.get(rule_id, "") for rule_id in range(max(texts) + 1)],
        votes=votes,
        members=ranked.members,
        custom=[model.name for model in ranked.ensemble.custom] if ranked.ensemble else [],
    )


def _all_columns(model: ChurnModel, snapshot: Snapshot, contract: Contract) -> Inputs:
    """Return the model's columns typed as in training, and the others typed by today's contract."""
    model_columns = model.inputs.extract_columns
    used = set(map(name_key, model_columns))
    stored_types = {name_key(name): kind for name, kind in snapshot.columns.items()}
    # The campaign's value column may be one that the models are told to ignore.
    others = {
        name: stored_types[name_key(name)] if kind == "ignore" else kind
        for name, kind in contract.columns.items()
        if name_key(name) in stored_types and name_key(name) not in used
    }
    typed = contract.model_copy(update={"columns": model_columns | others, "ranges": model.contract.ranges})
    # A reason may quote a derived attribute that the model itself does not use.
    derived = [each for each in model.derived if each.log or each.column in typed.columns]
    formulas = [
        formula
        for formula in model.formulas
        if all(typed.columns.get(name) == model.contract.columns[name] for name in formula.columns)
    ]
    return Inputs.all_of(typed, derived, formulas)

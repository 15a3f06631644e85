"""What a target list is made from: a month's scores, and the models that gave them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa

from c45core.attributes.inputs import Inputs
from c45core.attributes.vocabulary import Vocabulary
from c45core.engine.database import Database, Relation
from c45core.engine.queries import render
from c45core.models.document import load_model
from c45core.models.ensemble import Ensemble
from c45core.reading.names import name_key
from c45core.scores.scorings import Scoring
from c45core.tree.cases import Column
from c45core.tree.model import Tree
from c45core.tree.using.rules import rule_texts
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import get_snapshot
from c45core.wording import Language

SUBSCRIBERS, RANKED, SCORES, RULES = "month_subscribers", "month_ranked", "month_scores", "month_rules"


@dataclass(frozen=True)
class RankedMonth:
    """`table` has subscriber_id, churn_probability, rule, is_eligible, each p_<model> and the columns."""

    month: str  # the snapshot's name
    table: Relation
    columns: tuple[Column, ...]
    tree: Tree
    ensemble: Ensemble | None
    model_version: str
    id_name: str
    vocabulary: Vocabulary
    eligible: int  # in the whole month, where `table` may hold only a part
    scores: Relation  # `table` without the columns, which spares a join

    @property
    def members(self) -> tuple[str, ...]:
        return ("c45", *(self.ensemble.texts if self.ensemble else ()))

    @property
    def models(self) -> tuple[str, ...]:  # OLD -> ranked.members
        return self.members

    @property
    def companions(self) -> Ensemble | None:  # OLD -> ranked.ensemble
        return self.ensemble


@contextmanager
def ranked_month(
    db: Database, scoring: Scoring, contract: Contract, language: Language = "en", among: str | None = None
) -> Iterator[RankedMonth]:
    """Show a scoring beside all columns of its month: the model's as it reads them, others as today.

    With the table of ids `among`, the other subscribers may be left out.
    """
    model, snapshot = load_model(db, scoring.version), get_snapshot(db, scoring.month)
    read = model.inputs.extract_columns
    used = set(map(name_key, read))
    present = {name_key(name): kind for name, kind in snapshot.columns.items()}
    # A value column may be one that the models are told to ignore.
    others = {
        name: present[name_key(name)] if kind == "ignore" else kind
        for name, kind in contract.columns.items()
        if name_key(name) in present and name_key(name) not in used
    }
    columns = contract.model_copy(update={"columns": read | others, "ranges": model.contract.ranges})
    # A reason may quote a derived attribute that the model itself has no use for.
    derived = [one for one in model.derived if one.log or one.column in columns.columns]
    shown, vocabulary = Inputs.all_of(columns, derived), model.vocabulary(language, contract.names)
    texts = rule_texts(vocabulary.tree(model.tree), language)
    with db.temporary(RANKED, SCORES, SUBSCRIBERS, RULES):
        shown.view(db, SUBSCRIBERS, [snapshot], among)
        db.put(RULES, pa.table({"rule_id": list(texts), "rule": list(texts.values())}))
        for view, sources in ((RANKED, [column.source for column in shown.attributes]), (SCORES, [])):
            db.view(
                view,
                "scores/ranked_month",
                scoring_id=scoring.scoring_id,
                members=model.predictor.members,
                subscribers=SUBSCRIBERS,
                sources=sources,
                rules=RULES,
            )
        yield RankedMonth(
            month=scoring.month,
            table=RANKED,
            columns=shown.attributes,
            tree=model.tree,
            ensemble=model.ensemble,
            model_version=scoring.version,
            id_name=contract.id if snapshot.has_ids and contract.id else "row",
            vocabulary=vocabulary,
            eligible=scoring.counted,
            scores=SCORES,
        )


def scores_select(
    db: Database, scoring: Scoring, ranked: RankedMonth, votes: Relation | None, language: Language
) -> str:
    """`votes` is the table of the members' votes, which a tree that stands alone has not."""
    texts = rule_texts(ranked.vocabulary.tree(ranked.tree), language)
    return render(
        "scores/file",
        scoring=scoring,
        month=get_snapshot(db, scoring.month).month,
        texts=[texts.get(rule_id, "") for rule_id in range(max(texts) + 1)],
        votes=votes,
        members=ranked.members,
    )

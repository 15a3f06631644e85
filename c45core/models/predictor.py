"""Applying a model to a table: the tree as SQL, and its ensemble in batches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database, Relation, TempTable
from c45core.engine.queries import render
from c45core.models.ensemble import COMPANIONS, Ensemble
from c45core.models.features import by_name
from c45core.tree.cases import Column
from c45core.tree.model import Tree
from c45core.tree.using.scoring_sql import scoring_query

BATCH_CELLS = 1_500_000


@dataclass(frozen=True)
class Predictor:
    """The part of a model that answers."""

    tree: Tree
    ensemble: Ensemble | None
    inputs: Inputs

    @property
    def members(self) -> tuple[str, ...]:
        return ("c45", *(self.ensemble.texts if self.ensemble else ()))

    @property
    def outputs(self) -> list[str]:
        """The columns that users get. A tree that stands alone has no `p_c45` beside its answer."""
        return ["churn_probability", *(f"p_{member}" for member in self.members if self.ensemble)]

    def score(self, db: Database, table: Relation, keep: Sequence[str]) -> TempTable:
        """Return a table with the `keep` columns of each row, its rule_id, p_c45 and the `outputs`."""
        attributes = self.inputs.attributes
        sources = {attribute.name: attribute.source for attribute in attributes}
        carried = [*keep, *(sources.values() if self.ensemble else ())]
        # A tree is too deep for sqlglot, so it is written in the engine's own SQL from the start.
        query = scoring_query(self.tree, str(table), sources, carried, dialect=db.dialect)
        by_tree = db.from_own_dialect(query)
        if self.ensemble is None:
            return db.create_temp_table("models/tree_scores", scoring_query=by_tree, keep=carried)
        select = render("models/tree_scores", scoring_query=by_tree, keep=carried)
        transform = partial(score_batch, self.ensemble, attributes, [*keep, "rule_id"])
        return db.map_batches(select, transform, BATCH_CELLS // max(len(carried), 30))

    def keep_scores(self, db: Database, table: str, keep: Sequence[str], into: str) -> None:  # OLD -> score
        with self.score(db, table, keep) as scores:
            db.keep(into, "engine/tables.rows", table=scores)


def score_batch(
    ensemble: Ensemble, columns: Sequence[Column], keep: Sequence[str], batch: pa.Table
) -> pa.Table:
    """Return the `keep` columns, each model's probability and `churn_probability`. Needs no database."""
    scores = ensemble.predict(by_name(batch, columns), batch["p_c45"].to_numpy())
    added = [*(f"p_{model}" for model in COMPANIONS), "churn_probability"]
    return pa.table({name: batch[name] for name in [*keep, "p_c45"]} | {name: scores[name] for name in added})

"""Applying a model to a table: the tree as SQL, and its companions in batches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.models.companions import COMPANIONS, Companions
from c45core.models.features import by_name
from c45core.models.settings import MODELS
from c45core.tree.cases import Column
from c45core.tree.model import Tree
from c45core.tree.using.scoring_sql import scoring_query

BATCH_CELLS = 1_500_000


@dataclass(frozen=True)
class Predictor:
    """The part of a model that answers."""

    tree: Tree
    companions: Companions | None
    inputs: Inputs

    @property
    def members(self) -> tuple[str, ...]:
        return MODELS if self.companions else MODELS[:1]

    @property
    def outputs(self) -> list[str]:
        """The columns that users get. A tree that stands alone has no `p_c45` beside its answer."""
        return ["churn_probability", *(f"p_{member}" for member in MODELS if self.companions)]

    def keep_scores(self, db: Database, table: str, keep: Sequence[str], into: str) -> None:
        """Keep as `into` the `keep` columns of each row, its rule_id, p_c45 and the `outputs`."""
        attributes = self.inputs.attributes
        sources = {attribute.name: attribute.source for attribute in attributes}
        carried = [*keep, *(sources.values() if self.companions else ())]
        # A tree is too deep for sqlglot, so it is written in the engine's own SQL from the start.
        by_tree = db.from_own_dialect(scoring_query(self.tree, table, sources, carried, dialect=db.dialect))
        if self.companions is None:
            db.keep(into, "models/tree_scores", scoring_query=by_tree, keep=carried)
            return
        select = render("models/tree_scores", scoring_query=by_tree, keep=carried)
        transform = partial(score_batch, self.companions, attributes, [*keep, "rule_id"])
        db.keep_mapped(into, select, transform, BATCH_CELLS // max(len(carried), 30))


def score_batch(
    companions: Companions, columns: Sequence[Column], keep: Sequence[str], batch: pa.Table
) -> pa.Table:
    """Return the `keep` columns, each model's probability and `churn_probability`. Needs no database."""
    scores = companions.predict(by_name(batch, columns), batch["p_c45"].to_numpy())
    added = [*(f"p_{model}" for model in COMPANIONS), "churn_probability"]
    return pa.table({name: batch[name] for name in [*keep, "p_c45"]} | {name: scores[name] for name in added})

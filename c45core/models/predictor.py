"""Applying a model: scores for a table, and each attribute's contribution to a score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database, Relation, TempTable
from c45core.engine.queries import render
from c45core.models.blend import Blend
from c45core.models.contributions import tree_paths
from c45core.models.ensemble import Ensemble, member_names, used_attributes
from c45core.models.features import Batch, by_name, encode
from c45core.models.members import TREE, FittedMember
from c45core.tree.cases import Column
from c45core.tree.model import Tree
from c45core.tree.using.predict import encode_frame, predict_frame, rule_ids
from c45core.tree.using.scoring_sql import scoring_query

BATCH_CELLS = 1_500_000


@dataclass(frozen=True)
class Predictor:
    """Scores a table: the tree as SQL, and the other members in batches."""

    tree: Tree
    ensemble: Ensemble | None
    inputs: Inputs

    @property
    def outputs(self) -> list[str]:
        """The columns that users get. For a tree alone, p_c45 would only repeat churn_probability."""
        return ["churn_probability", *(f"p_{name}" for name in member_names(self.ensemble) if self.ensemble)]

    def score(self, db: Database, table: Relation, keep: Sequence[str]) -> TempTable:
        """Return a table with the `keep` columns, rule_id, each p_<member> and churn_probability."""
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


def score_batch(
    ensemble: Ensemble, columns: Sequence[Column], keep: Sequence[str], batch: pa.Table
) -> pa.Table:
    """Return the `keep` columns and the ensemble's scores, for a batch that the tree has already scored."""
    scores = ensemble.predict(by_name(batch, columns), batch[f"p_{TREE}"].to_numpy())
    return pa.table({name: batch[name] for name in keep} | scores)


@dataclass(frozen=True)
class TreeMember:
    """Implements `FittedMember` for the C4.5 tree. `Predictor` gets the same probabilities faster by SQL."""

    tree: Tree
    explained: Sequence[str] = ()  # the attributes that the columns of its contributions stand for

    def predict(self, batch: Batch) -> np.ndarray:
        return predict_frame(self.tree, batch.attributes.to_pandas())[:, 1]

    def explainer(self, background: Batch) -> Callable[[Batch], np.ndarray]:
        paths = tree_paths(self.tree, self.explained)
        return lambda batch: paths.contributions_in_log_odds(self._rule_ids(batch.attributes)[:, None])

    def _rule_ids(self, rows: pa.Table) -> np.ndarray:
        tested = self.tree.tested_attributes
        attributes = [self.tree.attributes[index] for index in tested]
        frame = rows.select([attribute.name for attribute in attributes]).to_pandas()
        encoded = dict(zip(tested, encode_frame(attributes, frame), strict=True))
        unused = np.zeros(rows.num_rows)
        columns = [encoded.get(index, unused) for index in range(len(self.tree.attributes))]
        return rule_ids(self.tree, columns or [unused])


class Explainer:
    """Splits a model's log-odds among its attributes. `background` is a sample of the month."""

    def __init__(self, tree: Tree, ensemble: Ensemble | None, background: pa.Table) -> None:
        self.attributes = used_attributes(tree, ensemble)
        self._features = ensemble.features if ensemble else ()
        self._blend = ensemble.blend if ensemble else Blend({TREE: 1}, slope=1, intercept=0)
        members: dict[str, FittedMember] = {TREE: TreeMember(tree, self.attributes)}
        members |= ensemble.fitted if ensemble else {}
        batch = Batch(background, encode(self._features, background))
        self._explainers = [
            (weight, members[name].explainer(batch)) for name, weight in self._blend.weights.items() if weight
        ]

    def contributions(self, rows: pa.Table) -> np.ndarray:
        """Return rows x attributes, in log-odds. `rows` holds the attributes under the user's names."""
        batch = Batch(rows, encode(self._features, rows))
        return self._blend.slope * np.asarray(
            sum(weight * explain(batch) for weight, explain in self._explainers)
        )

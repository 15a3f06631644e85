"""Applying a model to a table: the tree as SQL, and its companions in batches."""

from collections.abc import Mapping, Sequence
from functools import singledispatch

from c45core.campaign.companion_scores import add_companion_scores
from c45core.campaign.settings import MODELS
from c45core.data.snapshots import Snapshot, require_columns
from c45core.engine.duck import Database
from c45core.errors import InputError
from c45core.models.document import ChurnModel
from c45core.models.training_set import keep_cases
from c45core.tree.model import Tree
from c45core.tree.using.scoring_sql import scoring_query

CASE_COLUMNS = ("id", "churned", "weight")


def score_columns(model: ChurnModel) -> list[str]:
    return ["churn_probability", *(f"p_{member}" for member in MODELS if model.companions)]


def keep_scores(db: Database, model: ChurnModel, table: str, keep: Sequence[str], into: str) -> None:
    """Keep as `into` the `keep` columns of each row, its rule_id, p_c45 and the `score_columns`."""
    columns = model.contract.attributes(list(model.needed_columns))
    sources = {column.name: column.source for column in columns}
    if model.companions is None:
        query = tree_query(db, model.tree, table, sources, keep)
        db.keep(into, "models/tree_scores", scoring_query=query, keep=keep)
        return
    by_tree, carried = f"{into}_by_tree", [*keep, *sources.values()]
    query = tree_query(db, model.tree, table, sources, carried)
    try:
        db.view(by_tree, "models/tree_scores", scoring_query=query, keep=carried)
        add_companion_scores(db, model.companions, by_tree, columns, [*keep, "rule_id"], into)
    finally:
        db.drop(by_tree)


@singledispatch
def tree_query(db: Database, tree: Tree, table: str, sources: Mapping[str, str], keep: Sequence[str]) -> str:
    """Return the tree's `scoring_query` in a form that `db` can run."""
    return scoring_query(tree, table, sources, keep)


def keep_scored_cases(
    db: Database, model: ChurnModel, snapshot: Snapshot, into: str, only_fold: str | None = None
) -> None:
    """Keep as `into` the scores of a snapshot's labelled cases, beside their CASE_COLUMNS."""
    cases = f"{into}_cases"
    try:
        keep_cases(db, cases, [snapshot], model.contract, list(model.needed_columns), only_fold)
        keep_scores(db, model, cases, CASE_COLUMNS, into)
    finally:
        db.drop(cases)


def can_score(model: ChurnModel, snapshot: Snapshot) -> bool:
    try:
        require_columns(snapshot, model.contract, list(model.needed_columns))
    except InputError:
        return False
    return True

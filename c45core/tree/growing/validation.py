"""Validation cases: how they are chosen, and which nodes of a grown tree they reach."""

from dataclasses import dataclass

import numpy as np

from c45core.engine.database import Relation
from c45core.tree.growing.encoding import Encoding
from c45core.tree.growing.grow import class_weights, start_at_roots
from c45core.tree.growing.nodes import GrowingNode
from c45core.tree.growing.routes import Routes

BUCKETS_PER_FOLD = 200


@dataclass(frozen=True)
class Folds:
    """For each tree to grow, SQL conditions that select its training and validation rows from `table`.

    By default there is one tree, and the caller has marked its validation rows as `held_out`.
    """

    table: Relation
    training: tuple[str, ...] = ("not held_out",)
    validation: tuple[str, ...] = ("held_out",)


def hashed_folds(encoding: Encoding, *, folds: int, cross_validate: bool) -> Folds:
    """Hold out one fold. To cross-validate, hold out each in turn and grow a last tree from all cases."""
    session = encoding.session
    context = {"words": encoding.words, "folds": folds}
    table = session.create_table(
        "tree/growing/folds.hashed", encoded=encoding.table, buckets=BUCKETS_PER_FOLD, **context
    )
    # Identical cases have the same hash. Spreading them over the folds takes another pass, so that is done
    # only if an overfull bucket shows that there are many.
    fullest = session.db.row("tree/growing/folds.fullest_bucket", hashed=table)["share"]
    if fullest is None or fullest > 1.5 / (BUCKETS_PER_FOLD * folds):
        table.replace("tree/growing/folds.spread_duplicates", hashed=table, **context)
    held_out = range(folds if cross_validate else 1)
    training = [f"fold <> {fold}" for fold in held_out] + (["true"] if cross_validate else [])
    return Folds(table, tuple(training), tuple(f"fold = {fold}" for fold in held_out))


def count_validation_cases(encoding: Encoding, folds: Folds, roots: list[GrowingNode]) -> None:
    """Send each tree's validation cases through it, and set `validation` on every node."""
    nodes = [node for root in roots for node in root.preorder()]
    numbers = {node: number for number, node in enumerate(nodes)}
    routes = Routes(encoding)
    routes.add_nodes(dict(enumerate(nodes)), numbers)
    filters = {numbers[root]: condition for root, condition in zip(roots, folds.validation, strict=True)}
    grid, reached = encoding.session.grid, np.zeros((len(nodes), len(roots[0].counts)))
    with start_at_roots(encoding, folds.table, filters) as cases, routes.registered() as routing:
        # One query for each level: in a recursive query, Spark would shuffle the cases at every step.
        while (level := class_weights(encoding, cases, len(nodes))).any():
            reached += level
            cases.replace("tree/growing/route_cases", cases=cases, grid=grid, first_subtracted=0, **routing)
    for node, counts in zip(nodes, reached, strict=True):
        node.validation = counts

"""Cases that are kept from growing: how they are picked, and where they end up in a grown tree."""

from dataclasses import dataclass, replace

import numpy as np

from c45core.engine.database import ROWS
from c45core.tree.growing.encoding import Encoding
from c45core.tree.growing.grow import class_weights
from c45core.tree.growing.nodes import Draft
from c45core.tree.growing.routes import Routes
from c45core.tree.growing.scratch import Scratch, weight_grid

BUCKETS = 200


@dataclass(frozen=True)
class Plan:
    """For each tree to grow, the rows of `table` that grow it and those that check it, as conditions."""

    table: str
    growing: list[str]
    checking: list[str]


def callers_plan(encoding: Encoding) -> Plan:
    return Plan(encoding.table, ["not held_out"], ["held_out"])


def kept_plan(scratch: Scratch, encoding: Encoding) -> Plan:
    """The caller's plan, for which the cases are read and encoded only once."""
    return replace(callers_plan(encoding), table=scratch.keep("folds", ROWS, table=encoding.table))


def fold_plan(scratch: Scratch, encoding: Encoding, *, folds: int, cross_validate: bool) -> Plan:
    """Hold out one fold; or each fold in turn, and then grow a last tree from all cases."""
    context = {"words": encoding.words, "folds": folds}
    table = scratch.keep(
        "folds", "tree/growing/folds.hashed", encoded=encoding.table, buckets=BUCKETS, **context
    )
    # Identical cases hash alike. Dealing them out takes a pass over all, so it waits until they show.
    [fullest] = scratch.db.fetch("tree/growing/folds.fullest_bucket", hashed=table)["share"].to_pylist()
    if fullest is None or fullest > 1.5 / (BUCKETS * folds):
        table = scratch.keep("folds", "tree/growing/folds.dealt", hashed=table, **context)
    checked = range(folds if cross_validate else 1)
    growing = [f"fold <> {fold}" for fold in checked] + (["true"] if cross_validate else [])
    return Plan(table, growing, [f"fold = {fold}" for fold in checked])


def count_held_out(scratch: Scratch, encoding: Encoding, plan: Plan, roots: list[Draft]) -> None:
    """Send each tree's held-out cases through it by the growing shares, and note them on every node."""
    nodes = [node for root in roots for node in root.preorder()]
    numbers = {node: number for number, node in enumerate(nodes)}
    routes = Routes(encoding)
    for node, number in numbers.items():
        if node.test:
            children = node.children
            routes.add(
                number, node.test, [numbers[child] for child in children], [child.share for child in children]
            )
    seats = [(numbers[root], condition) for root, condition in zip(roots, plan.checking, strict=True)]
    cases = scratch.keep(
        "checking", "tree/growing/cases.seated", encoded=plan.table, words=encoding.words, seats=seats
    )
    context = {"grid": weight_grid(scratch.weight), "first_heir": None, **routes.put(scratch)}
    reached = np.zeros((len(nodes), len(scratch.cases.classes)))
    # A level at a time: for a recursive query, Spark would shuffle the cases at every step.
    while (level := scratch.db.fetch("tree/growing/cases.class_weights", cases=cases)).num_rows:
        reached += class_weights(level, *reached.shape)
        cases = scratch.keep("checking", "tree/growing/route_cases", cases=cases, **context)
    for node, counts in zip(nodes, reached, strict=True):
        node.held_out = counts

"""C4.5's error-based pruning with subtree raising.

Each node is pruned by a generator, which pauses until its children are pruned, and again until the
database has sent its cases through its heaviest branch. All paused nodes are served by one query.
"""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from c45core.tree.growing.encoding import Encoding
from c45core.tree.growing.nodes import GrowingNode
from c45core.tree.model import EPSILON
from c45core.tree.pruning.case_counts import CaseCounter, Fractions, Subtree
from c45core.tree.pruning.prune import estimated_errors, no_worse

Pruned = tuple[Subtree, float]  # with its estimated errors
# The generator yields either its children's generators, or a node and the branch that it wants raised.
Pruning = Generator[list["Pruning"] | tuple[Subtree, int], Any, Pruned]


@dataclass(eq=False)
class _Task:
    pruning: Pruning
    parent: "_Task | None" = None
    children: list["_Task"] = field(default_factory=list)
    unfinished: int = 0
    result: Pruned | None = None


def prune_with_raising(encoding: Encoding, root: GrowingNode, confidence: float) -> GrowingNode:
    if not root.children:
        return root
    counter = CaseCounter(encoding)
    grown = counter.count_tree(root)
    whole = np.ones(len(grown.kinds))
    pruned, _ = _run(_prune(counter, grown, whole, confidence), counter)
    return _as_nodes(counter, pruned, whole)


def _prune(counter: CaseCounter, node: Subtree, fractions: Fractions, confidence: float) -> Pruning:
    as_leaf = estimated_errors(counter.counts(node, fractions), confidence)
    while node.children:
        divided = counter.divide(node, fractions)
        pruned: list[Pruned] = yield [
            _prune(counter, child, fraction, confidence) for child, _, fraction in divided
        ]
        if (children := tuple(child for child, _ in pruned)) != node.children:
            node = Subtree(node.kinds, node.weights, node.split, children)
        as_tree = sum(estimate for _, estimate in pruned)
        heaviest = _heaviest([float(child.weights @ fraction) for child, _, fraction in divided])
        as_branch = as_leaf
        if children[heaviest].children:
            if heaviest not in node.raised:
                yield node, heaviest
            as_branch = _leaf_errors(counter, node.raised[heaviest], fractions, confidence)
        if no_worse(as_leaf, as_tree) and no_worse(as_leaf, as_branch):
            return node.as_leaf(), as_leaf
        if not no_worse(as_branch, as_tree):
            return node, as_tree
        node = node.raised[heaviest]
    return node, as_leaf


def _heaviest(weights: list[float]) -> int:
    """Return the heaviest branch. The last of equally heavy branches wins."""
    winner, best = 0, 0.0
    for branch, weight in enumerate(weights):
        if best - weight < EPSILON:
            winner, best = branch, weight
    return winner


def _leaf_errors(counter: CaseCounter, root: Subtree, fractions: Fractions, confidence: float) -> float:
    total, pending = 0.0, [(root, fractions)]
    while pending:
        node, fractions = pending.pop()
        if node.children:
            pending += [(child, fraction) for child, _, fraction in counter.divide(node, fractions)]
        else:
            total += estimated_errors(counter.counts(node, fractions), confidence)
    return total


def _run(pruning: Pruning, counter: CaseCounter) -> Pruned:
    """Run the generators without recursion, so that a tree can have any depth."""
    ready = [root := _Task(pruning)]
    while True:
        paused: dict[_Task, tuple[Subtree, int]] = {}
        while ready:
            task = ready.pop()
            results, task.children = [child.result for child in task.children], []
            try:
                request = task.pruning.send(results or None)
            except StopIteration as end:
                task.result = end.value
                if task.parent:
                    task.parent.unfinished -= 1
                    if not task.parent.unfinished:
                        ready.append(task.parent)
                continue
            if isinstance(request, list):
                task.children, task.unfinished = [_Task(child, task) for child in request], len(request)
                ready += task.children
            else:
                paused[task] = request
        if root.result:
            return root.result
        counter.raise_branches(list(paused.values()))
        ready = list(paused)


def _as_nodes(counter: CaseCounter, subtree: Subtree, whole: Fractions) -> GrowingNode:
    root = GrowingNode(counter.counts(subtree, whole))
    pending = [(root, subtree, whole)]
    while pending:
        result, node, fractions = pending.pop()
        if node.children:
            result.split = node.split
            for child, share, fraction in counter.divide(node, fractions):
                result.children.append(GrowingNode(counter.counts(child, fraction), share))
                pending.append((result.children[-1], child, fraction))
    return root

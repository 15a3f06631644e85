"""C4.5's error-based pruning with subtree raising.

Each node is pruned by a generator, which pauses until its children are pruned, and again until the
database has sent its cases through its heaviest branch. All paused nodes are served by one query.
"""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from c45core.tree.growing.encoding import Encoding
from c45core.tree.growing.nodes import Draft
from c45core.tree.growing.scratch import Scratch
from c45core.tree.model import EPSILON
from c45core.tree.pruning.case_counts import Reach, Subtree, Tally
from c45core.tree.pruning.prune import estimated_errors, no_worse

Pruned = tuple[Subtree, float]
# It yields either its children's prunings, or the node and the branch that it wants raised.
Pruning = Generator[list["Pruning"] | tuple[Subtree, int], Any, Pruned]


@dataclass(eq=False)
class _Task:
    pruning: Pruning
    parent: "_Task | None" = None
    children: list["_Task"] = field(default_factory=list)
    unfinished: int = 0
    result: Pruned | None = None


def prune_with_raising(scratch: Scratch, encoding: Encoding, root: Draft, confidence: float) -> Draft:
    if not root.children:
        return root
    tally = Tally(scratch, encoding)
    grown = tally.of(root)
    whole = np.ones(len(grown.kinds))
    pruned, _ = _run(_prune(tally, grown, whole, confidence), tally)
    return _as_draft(tally, pruned, whole)


def _prune(tally: Tally, node: Subtree, reach: Reach, confidence: float) -> Pruning:
    as_leaf = estimated_errors(tally.counts(node, reach), confidence)
    while node.children:
        divided = tally.divide(node, reach)
        pruned: list[Pruned] = yield [_prune(tally, child, part, confidence) for child, _, part in divided]
        if (children := tuple(child for child, _ in pruned)) != node.children:
            node = Subtree(node.kinds, node.weights, node.test, children)
        as_tree = sum(estimate for _, estimate in pruned)
        heaviest = _heaviest([float(child.weights @ part) for child, _, part in divided])
        as_branch = as_leaf
        if children[heaviest].children:
            if heaviest not in node.raised:
                yield node, heaviest
            as_branch = _leaf_errors(tally, node.raised[heaviest], reach, confidence)
        if no_worse(as_leaf, as_tree) and no_worse(as_leaf, as_branch):
            return node.as_leaf(), as_leaf
        if not no_worse(as_branch, as_tree):
            return node, as_tree
        node = node.raised[heaviest]
    return node, as_leaf


def _heaviest(weights: list[float]) -> int:
    """The last of equally heavy branches wins."""
    winner, record = 0, 0.0
    for branch, weight in enumerate(weights):
        if record - weight < EPSILON:
            winner, record = branch, weight
    return winner


def _leaf_errors(tally: Tally, root: Subtree, reach: Reach, confidence: float) -> float:
    total, waiting = 0.0, [(root, reach)]
    while waiting:
        node, reach = waiting.pop()
        if node.children:
            waiting += [(child, part) for child, _, part in tally.divide(node, reach)]
        else:
            total += estimated_errors(tally.counts(node, reach), confidence)
    return total


def _run(pruning: Pruning, tally: Tally) -> Pruned:
    ready = [root := _Task(pruning)]
    while True:
        paused: dict[_Task, tuple[Subtree, int]] = {}
        while ready:
            task = ready.pop()
            results, task.children = [child.result for child in task.children], []
            try:
                wish = task.pruning.send(results or None)
            except StopIteration as end:
                task.result = end.value
                if task.parent:
                    task.parent.unfinished -= 1
                    ready += [] if task.parent.unfinished else [task.parent]
                continue
            if isinstance(wish, list):
                task.children, task.unfinished = [_Task(child, task) for child in wish], len(wish)
                ready += task.children
            else:
                paused[task] = wish
        if root.result:
            return root.result
        tally.raise_branches(list(paused.values()))
        ready = list(paused)


def _as_draft(tally: Tally, subtree: Subtree, whole: Reach) -> Draft:
    root = Draft(tally.counts(subtree, whole))
    waiting = [(root, subtree, whole)]
    while waiting:
        draft, node, reach = waiting.pop()
        if node.children:
            draft.test = node.test
            for child, share, part in tally.divide(node, reach):
                draft.children.append(Draft(tally.counts(child, part), share))
                waiting.append((draft.children[-1], child, part))
    return root

"""Count the cases that reach each node of a subtree, so that the counts stay valid when it is raised.

C4.5 divides a case with a missing value among the branches, and raising a subtree changes the fractions.
The fraction of a case that reaches a node depends only on which attributes the case lacks. So SQL sends
such a case down every branch whole, and counts by kind of case: its class and its missing attributes.
Python then applies the fractions. These counts add up, so a raised subtree needs only its new cases.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from c45core.engine.database import ROWS, TempTable
from c45core.tree.growing.encoding import Encoding
from c45core.tree.growing.nodes import Counts, EncodedSplit, GrowingNode, shares
from c45core.tree.growing.routes import Routes, table_of
from c45core.tree.model import EPSILON

Kinds = NDArray[np.int32]
# For each of a subtree's kinds, the fraction of such a case that reaches the subtree.
Fractions = NDArray[np.float64]

SOURCES = pa.schema({"leaf": pa.int32(), "node": pa.int32()})


@dataclass(eq=False, repr=False)
class Subtree:
    """A node, and the undivided weight of each kind of case that reaches it. Only `raised` is mutable."""

    kinds: Kinds
    weights: Counts
    split: EncodedSplit | None = None
    children: tuple["Subtree", ...] = ()
    leaves: tuple[int, ...] = ()  # the numbers under which the database lists a leaf's cases
    raised: dict[int, "Subtree"] = field(default_factory=dict)  # by branch, once it has been computed

    def preorder(self) -> Iterator["Subtree"]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending.extend(node.children)

    def all_leaves(self) -> tuple[int, ...]:
        return tuple(leaf for node in self.preorder() for leaf in node.leaves)

    def as_leaf(self) -> "Subtree":
        return Subtree(self.kinds, self.weights, leaves=self.all_leaves())


class CaseCounter:
    """The training cases in the database, and the leaves to which each case has been sent."""

    def __init__(self, encoding: Encoding) -> None:
        session = encoding.session
        self._db, self._encoding = session.db, encoding
        self._count_classes = len(session.cases.classes)
        words = encoding.words
        self._cases = cases = session.create_table(
            "tree/pruning/kinds.patterns", encoded=encoding.table, fields=encoding.fields, words=words
        )
        kinds = session.create_table("tree/pruning/kinds.kinds", cases=cases)
        cases.replace("tree/pruning/kinds.cases", cases=cases, kinds=kinds, words=words)
        rows = session.db.fetch(ROWS, table=kinds).sort_by("kind")
        self._labels = rows["label"].to_numpy()
        flags = np.frombuffer("".join(rows["pattern"].to_pylist()).encode(), dtype=np.uint8)
        self._is_missing = (flags.reshape(len(rows), -1) == ord("1")).T.copy()
        self._placements = session.own(TempTable(session.db, "placements"))
        self._next_node = 0

    def count_tree(self, root: GrowingNode) -> Subtree:
        """Return a grown tree with all training cases sent through it."""
        subtrees: dict[GrowingNode, Subtree] = {}
        for node in reversed(root.preorder()):
            children = tuple(subtrees[child] for child in node.children)
            subtrees[node] = Subtree(np.empty(0, np.int32), np.empty(0), node.split, children)
        routes = Routes(self._encoding)
        numbers = self._number(subtrees[root], routes)
        with routes.registered() as routing:
            self._placements.replace("tree/pruning/reach_leaves", cases=self._cases, sources=None, **routing)
        return self._with_arrivals(numbers, self._arrivals(0))

    def raise_branches(self, requests: Sequence[tuple[Subtree, int]]) -> None:
        """Fill in each node's `raised`: the branch's subtree once it has taken the other branches' cases."""
        routes, sources, numberings = Routes(self._encoding), [], []
        first = self._next_node
        for node, branch in requests:
            assert node.split is not None
            entry, self._next_node = self._next_node, self._next_node + 1
            numberings.append(self._number(node.children[branch], routes))
            # Cases that lack the tested value are in the subtree already.
            routes.add(entry, node.split, [entry + 1] * len(node.children), [0.0] * len(node.children))
            others = node.children[:branch] + node.children[branch + 1 :]
            sources += [(leaf, entry) for other in others for leaf in other.all_leaves()]
        tables = {"cases": self._cases, "placements": self._placements}
        with routes.registered() as routing, self._db.register(table_of(sources, SOURCES)) as starts:
            self._placements.append("tree/pruning/reach_leaves", sources=starts, **tables, **routing)
        arrivals = self._arrivals(first)
        for (node, branch), numbers in zip(requests, numberings, strict=True):
            node.raised[branch] = self._with_arrivals(numbers, arrivals)

    def counts(self, node: Subtree, fractions: Fractions) -> Counts:
        weights = np.bincount(self._labels[node.kinds], node.weights * fractions, self._count_classes)
        return weights.astype(np.float64, copy=False)

    def divide(self, node: Subtree, fractions: Fractions) -> list[tuple[Subtree, float, Fractions]]:
        """Return each child, its share of the known values, and the fractions of cases that reach it."""
        assert node.split is not None
        is_missing = self._is_missing[node.split.attribute]
        arriving = [
            (fractions[node.kinds.searchsorted(child.kinds)], is_missing[child.kinds])
            for child in node.children
        ]
        known = [
            float((child.weights * fraction) @ ~lacks_value)
            for child, (fraction, lacks_value) in zip(node.children, arriving, strict=True)
        ]
        for (fraction, lacks_value), share in zip(arriving, by_branch := shares(known), strict=True):
            fraction[lacks_value] *= share if share > EPSILON else 0.0
        return list(zip(node.children, by_branch, (fraction for fraction, _ in arriving), strict=True))

    def _number(self, root: Subtree, routes: Routes) -> dict[Subtree, int]:
        numbers = {node: number for number, node in enumerate(root.preorder(), self._next_node)}
        self._next_node += len(numbers)
        for node, number in numbers.items():
            if node.split:
                routes.add(number, node.split, [numbers[child] for child in node.children], None)
        return numbers

    def _arrivals(self, first_leaf: int) -> dict[int, tuple[Kinds, Counts]]:
        rows = self._db.fetch(
            "tree/pruning/kinds.at_leaves", placements=self._placements, first_leaf=first_leaf
        ).sort_by("leaf")
        leaves, starts = np.unique(rows["leaf"].to_numpy(), return_index=True)
        kinds, weights = (np.split(rows[name].to_numpy(), starts)[1:] for name in ("kind", "weight"))
        return dict(zip(leaves.tolist(), zip(kinds, weights, strict=True), strict=True))

    def _with_arrivals(
        self, numbers: dict[Subtree, int], arrivals: dict[int, tuple[Kinds, Counts]]
    ) -> Subtree:
        """Return a subtree with more cases in it. Branches without new cases are shared with the old one."""
        changed: dict[Subtree, Subtree] = {}
        for node, number in reversed(numbers.items()):
            if number in arrivals:
                summed = _add([(node.kinds, node.weights), arrivals[number]])
                changed[node] = Subtree(*summed, leaves=(*node.leaves, number))
            elif node.split and any(child in changed for child in node.children):
                first, *others = children = tuple(changed.get(child, child) for child in node.children)
                parts = [(first.kinds, first.weights)]
                for child in others:
                    is_known = ~self._is_missing[node.split.attribute][child.kinds]
                    parts.append((child.kinds[is_known], child.weights[is_known]))
                changed[node] = Subtree(*_add(parts), node.split, children)
        return changed.get(node, node)


def _add(parts: list[tuple[Kinds, Counts]]) -> tuple[Kinds, Counts]:
    listed = np.concatenate([kinds for kinds, _ in parts])
    kinds = np.unique(listed)
    sums = np.bincount(kinds.searchsorted(listed), np.concatenate([weights for _, weights in parts]))
    return kinds, sums.astype(np.float64, copy=False)

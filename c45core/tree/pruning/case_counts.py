"""Subtrees with the cases that reach each node, tallied so that shares can be worked out anew.

What part of a case reaches a node depends only on which attributes it lacks. So SQL sends a missing
value down every branch whole, and tallies by kind of case: its class and its missing attributes. Such
tallies add up, and a subtree that is to take more cases needs only those to be sent through it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from c45core.engine.database import ROWS
from c45core.tree.growing.encoding import Encoding
from c45core.tree.growing.nodes import CodeTest, Counts, Draft, shares
from c45core.tree.growing.routes import Routes, table_of
from c45core.tree.growing.scratch import Scratch
from c45core.tree.model import EPSILON

Kinds = NDArray[np.int32]
# For each of a subtree's kinds, the part of such a case's weight that reaches it.
Reach = NDArray[np.float64]

SOURCES = pa.schema({"leaf": pa.int32(), "node": pa.int32()})


@dataclass(eq=False, repr=False)
class Subtree:
    """Never changed once made. `leaves` names a leaf's cases in the database."""

    kinds: Kinds
    weights: Counts
    test: CodeTest | None = None
    children: tuple["Subtree", ...] = ()
    leaves: tuple[int, ...] = ()
    raised: dict[int, "Subtree"] = field(default_factory=dict)  # by branch, once it has been worked out

    def preorder(self) -> Iterator["Subtree"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting.extend(node.children)

    def all_leaves(self) -> tuple[int, ...]:
        return tuple(leaf for node in self.preorder() for leaf in node.leaves)

    def as_leaf(self) -> "Subtree":
        return Subtree(self.kinds, self.weights, leaves=self.all_leaves())


class Tally:
    """The growing cases in the database, and the leaves that each has been sent to."""

    def __init__(self, scratch: Scratch, encoding: Encoding) -> None:
        self._scratch, self._encoding = scratch, encoding
        self._count_classes = len(scratch.cases.classes)
        words = encoding.words
        cases = scratch.keep(
            "cases",
            "tree/pruning/kinds.patterns",
            encoded=encoding.table,
            fields=encoding.fields,
            words=words,
        )
        kinds = scratch.keep("kinds", "tree/pruning/kinds.kinds", cases=cases)
        self._cases = scratch.keep("cases", "tree/pruning/kinds.cases", cases=cases, kinds=kinds, words=words)
        rows = scratch.db.fetch(ROWS, table=kinds).sort_by("kind")
        self._labels = rows["label"].to_numpy()
        flags = np.frombuffer("".join(rows["pattern"].to_pylist()).encode(), dtype=np.uint8)
        self._is_missing = (flags.reshape(len(rows), -1) == ord("1")).T.copy()
        self._members = ""
        self._next_node = 0

    def of(self, root: Draft) -> Subtree:
        """Return a grown tree with all growing cases sent through it."""
        made: dict[Draft, Subtree] = {}
        for node in reversed(root.preorder()):
            children = tuple(made[child] for child in node.children)
            made[node] = Subtree(np.empty(0, np.int32), np.empty(0), node.test, children)
        routes = Routes(self._encoding)
        numbers = self._number(made[root], routes)
        self._members = self._scratch.keep(
            "members",
            "tree/pruning/reach_leaves",
            cases=self._cases,
            sources=None,
            **routes.put(self._scratch),
        )
        return self._with_arrivals(numbers, self._arrivals(0))

    def raise_branches(self, wanted: Sequence[tuple[Subtree, int]]) -> None:
        """Fill in each node's `raised`: the branch's subtree once it has taken the other branches' cases."""
        routes, sources, numberings = Routes(self._encoding), [], []
        first = self._next_node
        for node, branch in wanted:
            assert node.test is not None
            entry, self._next_node = self._next_node, self._next_node + 1
            numberings.append(self._number(node.children[branch], routes))
            # Cases that lack the tested value are in the subtree already.
            routes.add(entry, node.test, [entry + 1] * len(node.children), [0.0] * len(node.children))
            others = node.children[:branch] + node.children[branch + 1 :]
            sources += [(leaf, entry) for other in others for leaf in other.all_leaves()]
        self._scratch.append(
            "members",
            "tree/pruning/reach_leaves",
            cases=self._cases,
            members=self._members,
            sources=self._scratch.put("sources", table_of(sources, SOURCES)),
            **routes.put(self._scratch),
        )
        arrivals = self._arrivals(first)
        for (node, branch), numbers in zip(wanted, numberings, strict=True):
            node.raised[branch] = self._with_arrivals(numbers, arrivals)

    def counts(self, node: Subtree, reach: Reach) -> Counts:
        weights = np.bincount(self._labels[node.kinds], node.weights * reach, self._count_classes)
        return weights.astype(np.float64, copy=False)

    def divide(self, node: Subtree, reach: Reach) -> list[tuple[Subtree, float, Reach]]:
        """Return each child with its share and its reach."""
        assert node.test is not None
        is_missing = self._is_missing[node.test.attribute]
        arriving = [
            (reach[node.kinds.searchsorted(child.kinds)], is_missing[child.kinds]) for child in node.children
        ]
        known = [
            float((child.weights * part) @ ~lacks)
            for child, (part, lacks) in zip(node.children, arriving, strict=True)
        ]
        for (part, lacks), share in zip(arriving, by_branch := shares(known), strict=True):
            part[lacks] *= share if share > EPSILON else 0.0
        return list(zip(node.children, by_branch, (part for part, _ in arriving), strict=True))

    def _number(self, root: Subtree, routes: Routes) -> dict[Subtree, int]:
        numbers = {node: number for number, node in enumerate(root.preorder(), self._next_node)}
        self._next_node += len(numbers)
        for node, number in numbers.items():
            if node.test:
                routes.add(number, node.test, [numbers[child] for child in node.children], None)
        return numbers

    def _arrivals(self, first_leaf: int) -> dict[int, tuple[Kinds, Counts]]:
        rows = self._scratch.db.fetch(
            "tree/pruning/kinds.at_leaves", members=self._members, first_leaf=first_leaf
        ).sort_by("leaf")
        leaves, starts = np.unique(rows["leaf"].to_numpy(), return_index=True)
        kinds, weights = (np.split(rows[name].to_numpy(), starts)[1:] for name in ("kind", "weight"))
        return dict(zip(leaves.tolist(), zip(kinds, weights, strict=True), strict=True))

    def _with_arrivals(
        self, numbers: dict[Subtree, int], arrivals: dict[int, tuple[Kinds, Counts]]
    ) -> Subtree:
        """Return a subtree with more cases in it. The parts that none reached are shared with the old one."""
        changed: dict[Subtree, Subtree] = {}
        for node, number in reversed(numbers.items()):
            if number in arrivals:
                summed = _add([(node.kinds, node.weights), arrivals[number]])
                changed[node] = Subtree(*summed, leaves=(*node.leaves, number))
            elif node.test and any(child in changed for child in node.children):
                first, *others = children = tuple(changed.get(child, child) for child in node.children)
                parts = [(first.kinds, first.weights)]
                for child in others:
                    is_known = ~self._is_missing[node.test.attribute][child.kinds]
                    parts.append((child.kinds[is_known], child.weights[is_known]))
                changed[node] = Subtree(*_add(parts), node.test, children)
        return changed.get(node, node)


def _add(parts: list[tuple[Kinds, Counts]]) -> tuple[Kinds, Counts]:
    listed = np.concatenate([kinds for kinds, _ in parts])
    kinds = np.unique(listed)
    sums = np.bincount(kinds.searchsorted(listed), np.concatenate([weights for _, weights in parts]))
    return kinds, sums.astype(np.float64, copy=False)

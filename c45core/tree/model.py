"""The tree as data. Nodes lie in one flat list, so that no depth is too great to walk or save."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Mode = Literal["c45", "ranking", "paper"]
Value = str | int | float | bool

# C4.5 treats weights, gains and values that are closer than this as equal.
EPSILON = 1e-6
OTHER = "(other)"


@dataclass(frozen=True)
class Attribute:
    """A column under the user's own name. A nominal one lists its values in declared order."""

    name: str
    values: tuple[Value, ...] | None = None
    has_others: bool = False  # the value OTHER stands for every value that is not listed

    @cached_property
    def others(self) -> int | None:
        """The position of that value."""
        return (self.values or ()).index(OTHER) if self.has_others else None


@dataclass(frozen=True)
class Cut:
    """Branch 0 takes values up to and including `limit`, branch 1 the larger ones. People see `threshold`."""

    attribute: int
    threshold: float
    tolerance: float = 0.0  # C4.5 also sends left what exceeds the threshold by less than this
    kind: Literal["cut"] = "cut"

    @cached_property
    def limit(self) -> float:
        limit = self.threshold + self.tolerance
        if self.tolerance and limit - self.threshold >= self.tolerance:
            return math.nextafter(limit, -math.inf)
        return limit


@dataclass(frozen=True)
class Partition:
    """Branch i takes the values whose positions in `Attribute.values` are in `groups[i]`."""

    attribute: int
    groups: tuple[tuple[int, ...], ...]
    kind: Literal["partition"] = "partition"


@dataclass(frozen=True)
class Presence:
    """Branch 0 takes any known value, branch 1 a missing one."""

    attribute: int
    kind: Literal["presence"] = "presence"


# `kind` tells them apart in a stored document.
Split = Cut | Partition | Presence


@dataclass(frozen=True)
class Node:
    """A leaf, or a split with one child for each branch.

    A case whose value is missing (null, NaN or empty text) takes every branch of a cut or partition,
    each with the child's `share`. A known value that no branch takes gets this node's `probabilities`.
    """

    counts: tuple[float, ...]  # training weight by class
    probabilities: tuple[float, ...]  # the answer by class; an empty leaf has its parent's
    share: float = 1.0  # of the parent's weight; 0 for an empty leaf
    split: Split | None = None
    children: tuple[int, ...] = ()

    @property
    def weight(self) -> float:
        return sum(self.counts)

    @property
    def is_empty(self) -> bool:
        return self.weight < EPSILON

    @property
    def is_impure(self) -> bool:
        return self.weight - max(self.counts) > EPSILON


@dataclass(frozen=True)
class Tree:
    """`nodes` is in printing order: the root first, and every node before its descendants."""

    mode: Mode
    attributes: tuple[Attribute, ...]
    classes: tuple[Value, ...]
    nodes: tuple[Node, ...]

    @cached_property
    def parents(self) -> dict[int, tuple[int, int]]:
        """For each node but the root, its parent and the branch that leads to it."""
        return {
            child: (index, branch)
            for index, node in enumerate(self.nodes)
            for branch, child in enumerate(node.children)
        }

    @cached_property
    def depths(self) -> list[int]:
        depths = [0]
        for index in range(1, len(self.nodes)):
            depths.append(depths[self.parents[index][0]] + 1)
        return depths

    @property
    def depth(self) -> int:
        return max(self.depths)

    @property
    def leaves(self) -> list[int]:
        return [index for index, node in enumerate(self.nodes) if node.split is None]


def majority(counts: Sequence[float]) -> int:
    """Return the heaviest class. A later class must lead by more than EPSILON, as in C4.5."""
    winner, record = 0, 0.0
    for index, count in enumerate(counts):
        if count - record > EPSILON:
            winner, record = index, count
    return winner

"""The tree as data. Nodes are in one flat list, so that a tree of any depth can be walked and saved."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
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
        """The position of OTHER in `values`, if the attribute has it."""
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
        return limit_of(self.threshold, self.tolerance)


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


# `kind` tells the three splits apart in a stored document.
Split = Cut | Partition | Presence

# Tells pydantic to leave a field out of stored documents.
_NOT_STORED = {"exclude": True}


@dataclass(frozen=True)
class Condition:
    """A predicate on one attribute. The rules of trees and scorecards, and churn segments, are made of these.

    A known value passes if it satisfies every field that is set. Nominal values are given by their positions
    in `Attribute.values`. A value that is not listed there counts as OTHER if the attribute has that value;
    otherwise it is in neither `among` nor `not_among`.

    `phrasing.word_condition` renders a condition as text, and `Dialect.condition` renders it as SQL.
    """

    attribute: int
    above: float | None = None
    up_to: float | None = None
    among: tuple[int, ...] = ()
    not_among: tuple[int, ...] = ()
    only_missing: bool = False  # A missing value passes, and no known value does.
    # Only a scorecard stores its conditions, and it uses none of the following fields.
    equal_to: float | None = field(default=None, metadata=_NOT_STORED)
    tolerance: float = field(default=0.0, metadata=_NOT_STORED)  # of `above` and `up_to`, as in `Cut`
    # The fraction of a case without a value that a tree sends this way.
    missing_share: float = field(default=0.0, metadata=_NOT_STORED)

    def intersect(self, other: "Condition") -> "Condition":
        """Combine the conditions of two branches that test the same attribute."""
        among = tuple(sorted(set(self.among or other.among) & set(other.among or self.among)))
        is_disjoint = bool(self.among) and not among
        return replace(
            self,
            above=max((bound for bound in (self.above, other.above) if bound is not None), default=None),
            up_to=min((bound for bound in (self.up_to, other.up_to) if bound is not None), default=None),
            among=among,
            only_missing=self.only_missing or other.only_missing or is_disjoint,
            tolerance=max(self.tolerance, other.tolerance),
            missing_share=self.missing_share * other.missing_share,
        )


@dataclass(frozen=True)
class Node:
    """A leaf, or a split with one child for each branch.

    A case whose value is missing (null, NaN or empty text) takes every branch of a cut or partition,
    each with the child's `share`. A known value that no branch takes gets this node's `probabilities`.
    """

    counts: tuple[float, ...]  # training weight by class
    probabilities: tuple[float, ...]  # the prediction by class; an empty leaf has its parent's
    share: float = 1.0  # of the parent's weight; 0 for an empty leaf
    split: Split | None = None
    children: tuple[int, ...] = ()
    implied: tuple[int, ...] = ()  # the attributes on its path that its rule need not name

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

    @property
    def tested_attributes(self) -> dict[int, Attribute]:
        """The attributes that some split tests, by their position in `attributes`."""
        positions = {node.split.attribute for node in self.nodes if node.split is not None}
        return {position: self.attributes[position] for position in sorted(positions)}

    def condition(self, index: int) -> Condition:
        """Return the condition of the branch that leads to a node."""
        parent, branch = self.parents[index]
        share = self.nodes[index].share
        match self.nodes[parent].split:
            case Cut(attribute, threshold, tolerance):
                above, up_to = (threshold, None) if branch else (None, threshold)
                return Condition(attribute, above, up_to, tolerance=tolerance, missing_share=share)
            case Partition(attribute, groups):
                return Condition(attribute, among=tuple(sorted(groups[branch])), missing_share=share)
            case Presence(attribute):
                return Condition(attribute, only_missing=branch == 1, missing_share=float(branch))
        raise ValueError(f"node {parent} has children but no split")

    def paths(self) -> list[list[Condition]]:
        """Return the conditions that lead to each node: one for each attribute, in order of first use."""
        paths: list[dict[int, Condition]] = [{}]
        for index in range(1, len(self.nodes)):
            path, last = paths[self.parents[index][0]], self.condition(index)
            earlier = path.get(last.attribute)
            paths.append(path | {last.attribute: earlier.intersect(last) if earlier else last})
        return [list(path.values()) for path in paths]

    def missing_rule_id(self, index: int) -> int:
        """Return the rule id of the cases that lack the value which a node tests.

        The rule id of any other case is the node where it ends: a leaf, or a partition with no branch for it.
        """
        return len(self.nodes) + index


def limit_of(threshold: float, tolerance: float) -> float:
    """Return the largest number that exceeds `threshold` by less than `tolerance`, or else the threshold."""
    limit = threshold + tolerance
    return math.nextafter(limit, -math.inf) if tolerance and limit - threshold >= tolerance else limit


def majority(counts: Sequence[float]) -> int:
    """Return the heaviest class. A later class must lead by more than EPSILON, as in C4.5."""
    winner, best = 0, 0.0
    for index, count in enumerate(counts):
        if count - best > EPSILON:
            winner, best = index, count
    return winner

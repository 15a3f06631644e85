"""The mutable nodes of a tree that is being grown and pruned. Their splits refer to encoded values."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from c45core.tree.model import EPSILON, Cut, Partition, Presence, Split, majority

Counts = NDArray[np.float64]


@dataclass(frozen=True)
class EncodedSplit:
    """A cut after the code `cut`, a partition into `groups` of codes, or else a test for a missing value."""

    attribute: int
    cut: int | None = None
    groups: tuple[tuple[int, ...], ...] = ()
    next_code: int | None = None  # the smallest code on the right of a cut
    threshold: float | None = None  # a cut in the attribute's own units, set once the tree is grown

    @property
    def is_presence(self) -> bool:
        return self.cut is None and not self.groups

    def decoded(self, tolerance: float = 0.0) -> Split:
        if self.threshold is not None:
            return Cut(self.attribute, self.threshold, tolerance)
        if self.is_presence:
            return Presence(self.attribute)
        return Partition(self.attribute, tuple(tuple(code - 1 for code in group) for group in self.groups))


@dataclass(eq=False, repr=False)
class GrowingNode:
    counts: Counts  # training weight by class
    share: float = 1.0
    split: EncodedSplit | None = None
    children: list["GrowingNode"] = field(default_factory=list)
    penalty: float = 0.0  # the gain that its split was expected to have by chance
    validation: Counts | None = None  # the class weights of the validation cases that reach it
    probabilities: Counts | None = None  # set if they are smoothed, and not simply the class shares

    @property
    def weight(self) -> float:
        return float(self.counts.sum())

    @property
    def net_gain(self) -> float:
        """The bits that its split saves on all its cases, beyond the penalty."""
        return _bits(self.counts) - sum(_bits(child.counts) for child in self.children) - self.penalty

    def make_leaf(self) -> None:
        self.split, self.children = None, []

    def preorder(self) -> list["GrowingNode"]:
        """Return this node and its descendants, parents first. Reversed, the list has children first."""
        nodes, pending = [], [self]
        while pending:
            nodes.append(pending.pop())
            pending.extend(reversed(nodes[-1].children))
        return nodes


def _bits(counts: Counts) -> float:
    weights = counts.tolist()
    return -sum(weight * math.log2(weight / sum(weights)) for weight in weights if weight > 0)


def errors(counts: Counts) -> float:
    """Return the weight outside the majority class."""
    weights = counts.tolist()
    return float(sum(weights) - weights[majority(weights)])


def shares(known_weights: list[float]) -> list[float]:
    """Return the fraction of a case with a missing value that each branch takes."""
    known = sum(known_weights)
    if known < EPSILON:
        return [1 / len(known_weights)] * len(known_weights)
    return [weight / known for weight in known_weights]

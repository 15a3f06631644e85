"""The tree while it is grown and pruned. Its tests speak of codes, and its nodes can change."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from c45core.tree.model import EPSILON, majority

Counts = NDArray[np.float64]


@dataclass(frozen=True)
class CodeTest:
    """A cut after the code `cut`, or a partition into `groups` of codes. With neither: known or missing?"""

    attribute: int
    cut: int | None = None
    groups: tuple[tuple[int, ...], ...] = ()
    next_code: int | None = None  # the smallest code on the right of a cut
    threshold: float | None = None  # of a cut, once it is settled

    @property
    def is_presence(self) -> bool:
        return self.cut is None and not self.groups


@dataclass(eq=False, repr=False)
class Draft:
    counts: Counts
    share: float = 1.0
    test: CodeTest | None = None
    children: list["Draft"] = field(default_factory=list)
    charge: float = 0.0  # the bits that its test was expected to gain by chance
    held_out: Counts | None = None  # the class weights of the held-out cases that reach it
    probabilities: Counts | None = None  # where they are not simply the class shares

    @property
    def weight(self) -> float:
        return float(self.counts.sum())

    def make_leaf(self) -> None:
        self.test, self.children = None, []

    def preorder(self) -> list["Draft"]:
        """Return this node and its descendants, parents first. Reversed, it gives children first."""
        nodes, waiting = [], [self]
        while waiting:
            nodes.append(waiting.pop())
            waiting.extend(reversed(nodes[-1].children))
        return nodes


def errors(counts: Counts) -> float:
    """Return the weight outside the majority class."""
    weights = counts.tolist()
    return float(sum(weights) - weights[majority(weights)])


def shares(known_weights: list[float]) -> list[float]:
    """Return the part of a missing value's weight that each branch takes."""
    known = sum(known_weights)
    if known < EPSILON:
        return [1 / len(known_weights)] * len(known_weights)
    return [weight / known for weight in known_weights]

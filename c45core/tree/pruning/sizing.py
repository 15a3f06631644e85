"""A ranking tree's size and probabilities, both chosen by log loss on held-out cases."""

import heapq
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from c45core.tree.growing.draft import Counts, Draft


@dataclass(frozen=True)
class Smoothing:
    """A child's probability is its parent's, plus part of the difference in their class shares.

    The part is one half where the split has `cases` cases a branch, and is halved again where it gains
    `doubt` times what chance would. So small leaves and weak splits both stay near their ancestors.
    """

    cases: float = 20.0
    doubt: float = 1.0


SMOOTHINGS = [
    Smoothing(*pair) for pair in product([1, 3, 10, 30, 100, 300, 1000], [0, 0.25, 0.5, 1, 2, 4, 16])
]
# The bits that a split must save, beyond chance, to stay.
PRICES = np.array([0.0, 1, 2, 3, 4, 6, 8, 12, 16, 32, np.inf])


def choose_size(checked: list[Draft], max_leaves: int | None) -> tuple[float, Smoothing]:
    """Return the price of a split and the smoothing that do best on the trees' held-out cases."""
    trees = [_Arrays(root) for root in checked]
    if not any(tree.held_out.any() for tree in trees):
        return 0.0, Smoothing()
    losses = np.sum([tree.held_out_losses(max_leaves) for tree in trees], axis=0)
    # Of equal losses, the smallest tree's wins.
    price, smoothing = np.unravel_index(np.argmin(np.round(losses[::-1], 6)), losses.shape)
    return float(PRICES[::-1][price]), SMOOTHINGS[smoothing]


def size_and_smooth(
    root: Draft, *, price: float, smoothing: Smoothing, max_leaves: int | None, pool: bool
) -> None:
    """Prune and set the probabilities. With `pool`, held-out cases join the counts: their job is done."""
    tree = _Arrays(root)
    counts = tree.counts + tree.held_out if pool else tree.counts
    answers = tree.smoothed(counts, [smoothing])[:, 0]
    [kept] = tree.kept(np.array([price]), max_leaves)
    for node, is_kept, weights, answer in zip(tree.nodes, kept, counts, answers, strict=True):
        node.counts, node.probabilities = weights, answer
        if not is_kept:
            node.make_leaf()


class _Arrays:
    """A binary tree's nodes in preorder, as arrays."""

    def __init__(self, root: Draft) -> None:
        self.nodes = root.preorder()
        numbers = {node: number for number, node in enumerate(self.nodes)}
        self.splits = {
            numbers[node]: [numbers[child] for child in node.children] for node in self.nodes if node.children
        }
        self.counts = np.array([node.counts for node in self.nodes])
        self.held_out = np.array(
            [0 * node.counts if node.held_out is None else node.held_out for node in self.nodes]
        )
        self.chance = np.array([node.charge for node in self.nodes])
        bits = -(self.counts * np.log2(np.maximum(_shares(self.counts), 1e-12))).sum(axis=1)
        self.evidence = np.zeros(len(self.nodes))
        for parent, children in self.splits.items():
            self.evidence[parent] = max(bits[parent] - bits[children].sum() - self.chance[parent], 1e-3)

    def smoothed(self, counts: Counts, smoothings: list[Smoothing]) -> NDArray[np.float64]:
        """Return probabilities by node, smoothing and class."""
        cases, doubts = np.array([(smoothing.cases, smoothing.doubt) for smoothing in smoothings]).T
        weights, shares = counts.sum(axis=1), _shares(counts)
        answers = np.empty((len(counts), len(smoothings), counts.shape[1]))
        answers[0] = shares[0]
        for parent, children in self.splits.items():
            size = 2 / (1 / weights[children]).sum()
            evidence = self.evidence[parent]
            trust = size / (size + cases) * evidence / (evidence + doubts * (self.chance[parent] + 1))
            for child in children:
                answers[child] = answers[parent] + trust[:, None] * (shares[child] - shares[parent])
        # Steps that are trusted unequally can add up to less than nothing.
        answers = np.maximum(answers, 1e-3 * np.maximum(shares[0], 1e-9))
        return answers / answers.sum(axis=2, keepdims=True)

    def kept(self, prices: NDArray[np.float64], max_leaves: int | None) -> NDArray[np.bool_]:
        """Return by price and node whether its split stays."""
        worths = self._worths()
        if max_leaves is not None:
            # A stable order keeps an ancestor before descendants that are worth as much.
            worths[np.argsort(-np.round(worths, 6), kind="stable")[max_leaves - 1 :]] = -1.0
        return worths >= prices[:, None]

    def held_out_losses(self, max_leaves: int | None) -> NDArray[np.float64]:
        """Return by price and smoothing the held-out log loss, less that of the root alone."""
        logs = np.log(self.smoothed(self.counts, SMOOTHINGS))
        changes = np.zeros((len(self.nodes), len(SMOOTHINGS)))
        for parent, children in self.splits.items():
            changes[parent] = sum((logs[parent] - logs[child]) @ self.held_out[child] for child in children)
        return self.kept(PRICES, max_leaves) @ changes

    def _worths(self) -> NDArray[np.float64]:
        """Return for each split the highest price at which cost-complexity pruning keeps it."""
        worths = np.full(len(self.nodes), -1.0)
        # A block is a connected set of splits that would be pruned together: (-evidence a split, splits).
        blocks: dict[int, list[tuple[float, int]]] = {}
        for parent, children in reversed(self.splits.items()):
            below = [block for child in children for block in blocks.pop(child, [])]
            heapq.heapify(below)
            evidence, size = float(self.evidence[parent]), 1
            while below and -below[0][0] > evidence / size:
                rate, splits = heapq.heappop(below)
                evidence, size = evidence - rate * splits, size + splits
            worths[parent] = evidence / size
            blocks[parent] = [*below, (-evidence / size, size)]
        for parent, children in self.splits.items():
            worths[children] = np.minimum(worths[children], worths[parent])
        return worths


def _shares(counts: Counts) -> Counts:
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-12)

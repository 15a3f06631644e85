"""A ranking tree's size and probabilities, both chosen by log loss on held-out cases."""

import heapq
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from c45core.tree.growing.nodes import Counts, Draft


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
PRICES = [np.inf, 32, 16, 12, 8, 6, 4, 3, 2, 1, 0]
# Few held-out cases can tell no trees apart. So a smaller tree may also give up no more than this share of
# the loss that the best one saves.
MOST_GIVEN_UP = 0.005
# A tree that people can read has this many leaves, or one for so many rows if that is more.
READABLE_LEAVES = 40
ROWS_PER_READABLE_LEAF = 250
# The standard errors by which a larger tree must beat the readable one.
CLEARLY = 3.0


@dataclass(frozen=True)
class Size:
    """Splits that save fewer bits than `price` are pruned, and then the weakest beyond `max_leaves`."""

    price: float
    max_leaves: int | None


def choose_size(checked: list[Draft], max_leaves: int | None, count_rows: int) -> tuple[Size, Smoothing]:
    """Return the smallest size that the held-out cases cannot tell from the best, and its smoothing."""
    trees = [_Arrays(root) for root in checked]
    if not any(tree.held_out.any() for tree in trees):
        return Size(0.0, max_leaves), Smoothing()
    # The smallest tree comes first, and so wins a tie.
    sizes = [Size(price, max_leaves) for price in PRICES]
    losses = np.round(np.sum([tree.held_out_losses(sizes) for tree in trees], axis=0), 6)
    best, smoothing = np.unravel_index(np.argmin(losses), losses.shape)
    gaps, errors = _shortfalls(trees, sizes, sizes[best], SMOOTHINGS[smoothing])
    allowed = np.minimum(errors, -MOST_GIVEN_UP * losses[best, smoothing])
    chosen = int(np.argmax(gaps <= allowed + 1e-6))
    size, smoothed = sizes[chosen], SMOOTHINGS[np.argmin(losses[chosen])]

    most_readable = max(READABLE_LEAVES, count_rows // ROWS_PER_READABLE_LEAF)
    readable = Size(size.price, min(most_readable, max_leaves or most_readable))
    [gap], [error] = _shortfalls(trees, [readable], size, smoothed)
    return (size if gap > CLEARLY * error else readable), smoothed


def _shortfalls(
    trees: list["_Arrays"], sizes: list[Size], larger: Size, smoothing: Smoothing
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return for each size how much its held-out loss exceeds that of `larger`, and the standard error."""
    gaps, squares = np.sum([tree.shortfalls(sizes, larger, smoothing) for tree in trees], axis=0)
    weight = sum(tree.held_out[0].sum() for tree in trees)
    return gaps, np.sqrt(np.maximum(squares - gaps**2 / weight, 0))


def size_and_smooth(root: Draft, size: Size, smoothing: Smoothing, *, pool: bool) -> None:
    """Prune and set the probabilities. With `pool`, held-out cases join the counts: their job is done."""
    tree = _Arrays(root)
    counts = tree.counts + tree.held_out if pool else tree.counts
    answers = tree.smoothed(counts, [smoothing])[:, 0]
    [kept] = tree.kept([size])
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

    def kept(self, sizes: list[Size]) -> NDArray[np.bool_]:
        """Return by size and node whether its split stays."""
        worths = self._worths()
        # A stable order keeps an ancestor before descendants that are worth as much.
        ranks = np.argsort(np.argsort(-np.round(worths, 6), kind="stable"))
        return np.array(
            [(worths >= size.price) & (ranks < (size.max_leaves or np.inf) - 1) for size in sizes]
        )

    def held_out_losses(self, sizes: list[Size]) -> NDArray[np.float64]:
        """Return by size and smoothing the held-out log loss, less that of the root alone."""
        logs = np.log(self.smoothed(self.counts, SMOOTHINGS))
        changes = np.zeros((len(self.nodes), len(SMOOTHINGS)))
        for parent, children in self.splits.items():
            changes[parent] = sum((logs[parent] - logs[child]) @ self.held_out[child] for child in children)
        return self.kept(sizes) @ changes

    def shortfalls(self, sizes: list[Size], larger: Size, smoothing: Smoothing) -> NDArray[np.float64]:
        """Return by size the sum of the held-out cases' losses against `larger`, and that of squares."""
        logs = np.log(self.smoothed(self.counts, [smoothing]))[:, 0]
        kept = self.kept([larger, *sizes])
        # By size, the node whose answer the cases of each node get.
        answering = np.zeros(kept.shape, dtype=np.intp)
        for parent, children in self.splits.items():
            answering[:, children] = np.where(kept[:, [parent]], children, answering[:, [parent]])
        leaves = [node for node in range(len(self.nodes)) if node not in self.splits]
        lost = logs[answering[0, leaves]] - logs[answering[1:, leaves]]
        return np.array([(lost**power * self.held_out[leaves]).sum(axis=(1, 2)) for power in (1, 2)])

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

"""Choose a ranking tree's size and smoothing by log loss on the validation set."""

import heapq
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c45core.tree.growing.nodes import Counts, GrowingNode


class Smoothing(NamedTuple):
    """Hierarchical shrinkage, which keeps small leaves and weak splits near their ancestors' probabilities.

    A child's probability is its parent's, plus a fraction of the difference in their class shares. The
    fraction is one half if each branch has `cases` cases. It is halved again if the split's gain is only
    `chance_factor` times the gain that is expected by chance.
    """

    cases: float = 20.0
    chance_factor: float = 1.0


SMOOTHINGS = [
    Smoothing(*pair) for pair in product([1, 3, 10, 30, 100, 300, 1000], [0, 0.25, 0.5, 1, 2, 4, 16])
]
# Cost-complexity pruning: the bits that a split must gain, after its penalty, to be kept.
ALPHAS = [np.inf, 32, 16, 12, 8, 6, 4, 3, 2, 1, 0]
# A small validation set cannot tell any trees apart. So a smaller tree must be within one standard error of
# the best tree, and must also give up no more than this share of the loss that the best tree saves.
MAX_GAIN_LOST = 0.005
# A tree that people can read has this many leaves, or one for so many rows if that is more.
READABLE_LEAVES = 40
ROWS_PER_READABLE_LEAF = 250
# The standard errors by which a larger tree must beat the readable one.
MIN_STANDARD_ERRORS = 3.0


class Size(NamedTuple):
    """Splits that save fewer bits than `alpha` are pruned, and then the weakest beyond `max_leaves`."""

    alpha: float
    max_leaves: int | None


def choose_size(roots: list[GrowingNode], max_leaves: int | None, count_rows: int) -> tuple[Size, Smoothing]:
    """Return the smallest size that the validation cases cannot tell from the best, and its smoothing."""
    trees = [_TreeArrays(root) for root in roots]
    if not any(tree.validation.any() for tree in trees):
        return Size(0.0, max_leaves), Smoothing()
    # The smallest tree comes first, and so wins a tie.
    sizes = [Size(alpha, max_leaves) for alpha in ALPHAS]
    losses = np.round(np.sum([tree.validation_losses(sizes) for tree in trees], axis=0), 6)
    best, smoothing = np.unravel_index(np.argmin(losses), losses.shape)
    gaps, errors = _excess_losses(trees, sizes, sizes[best], SMOOTHINGS[smoothing])
    allowed = np.minimum(errors, -MAX_GAIN_LOST * losses[best, smoothing])
    chosen = int(np.argmax(gaps <= allowed + 1e-6))
    size, smoothed = sizes[chosen], SMOOTHINGS[np.argmin(losses[chosen])]

    max_readable = max(READABLE_LEAVES, count_rows // ROWS_PER_READABLE_LEAF)
    readable = Size(size.alpha, min(max_readable, max_leaves or max_readable))
    [gap], [error] = _excess_losses(trees, [readable], size, smoothed)
    return (size if gap > MIN_STANDARD_ERRORS * error else readable), smoothed


def _excess_losses(
    trees: list["_TreeArrays"], sizes: list[Size], larger: Size, smoothing: Smoothing
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return for each size how much its validation loss exceeds that of `larger`, and the standard error."""
    gaps, squares = np.sum([tree.excess_losses(sizes, larger, smoothing) for tree in trees], axis=0)
    weight = sum(tree.validation[0].sum() for tree in trees)
    return gaps, np.sqrt(np.maximum(squares - gaps**2 / weight, 0))


def size_and_smooth(root: GrowingNode, size: Size, smoothing: Smoothing, *, pool: bool) -> None:
    """Prune and set the probabilities. With `pool`, the validation cases are added to the counts."""
    tree = _TreeArrays(root)
    counts = tree.counts + tree.validation if pool else tree.counts
    probabilities = tree.smoothed(counts, [smoothing])[:, 0]
    [kept] = tree.kept([size])
    for node, is_kept, weights, probability in zip(tree.nodes, kept, counts, probabilities, strict=True):
        node.counts, node.probabilities = weights, probability
        if not is_kept:
            node.make_leaf()


class _TreeArrays:
    """A binary tree's nodes in preorder, as arrays."""

    def __init__(self, root: GrowingNode) -> None:
        self.nodes = root.preorder()
        numbers = {node: number for number, node in enumerate(self.nodes)}
        self.splits = {
            numbers[node]: [numbers[child] for child in node.children] for node in self.nodes if node.children
        }
        self.counts = np.array([node.counts for node in self.nodes])
        zeros = np.zeros_like(root.counts)
        self.validation = np.array([zeros if n.validation is None else n.validation for n in self.nodes])
        self.penalties = np.array([node.penalty for node in self.nodes])
        self.net_gain = np.array([max(node.net_gain, 1e-3) if node.children else 0 for node in self.nodes])

    def smoothed(self, counts: Counts, smoothings: list[Smoothing]) -> NDArray[np.float64]:
        """Return probabilities by node, smoothing and class."""
        cases, chance_factors = np.array(smoothings).T
        weights, shares = counts.sum(axis=1), _shares(counts)
        probabilities = np.empty((len(counts), len(smoothings), counts.shape[1]))
        probabilities[0] = shares[0]
        for parent, children in self.splits.items():
            size = 2 / (1 / weights[children]).sum()
            net_gain = self.net_gain[parent]
            retained = (
                size / (size + cases) * net_gain / (net_gain + chance_factors * (self.penalties[parent] + 1))
            )
            for child in children:
                step = np.outer(retained, shares[child] - shares[parent])
                probabilities[child] = probabilities[parent] + step
        # Steps that are shrunk by different amounts can add up to a negative probability.
        probabilities = np.maximum(probabilities, 1e-3 * np.maximum(shares[0], 1e-9))
        return probabilities / probabilities.sum(axis=2, keepdims=True)

    def kept(self, sizes: list[Size]) -> NDArray[np.bool_]:
        """Return by size and node whether its split stays."""
        alphas = self._critical_alphas()
        # A stable order keeps an ancestor before descendants with the same alpha.
        ranks = np.argsort(np.argsort(-np.round(alphas, 6), kind="stable"))
        return np.array(
            [(alphas >= size.alpha) & (ranks < (size.max_leaves or np.inf) - 1) for size in sizes]
        )

    def validation_losses(self, sizes: list[Size]) -> NDArray[np.float64]:
        """Return by size and smoothing the validation log loss, minus that of the root alone."""
        logs = np.log(self.smoothed(self.counts, SMOOTHINGS))
        changes = np.zeros((len(self.nodes), len(SMOOTHINGS)))
        for parent, children in self.splits.items():
            changes[parent] = sum((logs[parent] - logs[child]) @ self.validation[child] for child in children)
        return self.kept(sizes) @ changes

    def excess_losses(self, sizes: list[Size], larger: Size, smoothing: Smoothing) -> NDArray[np.float64]:
        """Return by size the sum, and the sum of squares, of the cases' excess losses over `larger`."""
        logs = np.log(self.smoothed(self.counts, [smoothing]))[:, 0]
        kept = self.kept([larger, *sizes])
        # By size and node, the node that predicts for its cases: itself, or the ancestor that became a leaf.
        predicting = np.zeros(kept.shape, dtype=np.intp)
        for parent, children in self.splits.items():
            predicting[:, children] = np.where(kept[:, [parent]], children, predicting[:, [parent]])
        leaves = [node for node in range(len(self.nodes)) if node not in self.splits]
        excess = logs[predicting[0, leaves]] - logs[predicting[1:, leaves]]
        return np.array([(excess**power * self.validation[leaves]).sum(axis=(1, 2)) for power in (1, 2)])

    def _critical_alphas(self) -> NDArray[np.float64]:
        """Return for each split the highest alpha at which cost-complexity pruning keeps it."""
        alphas = np.full(len(self.nodes), -1.0)
        # A block is a connected set of splits that would be pruned together: (-mean gain, count).
        blocks: dict[int, list[tuple[float, int]]] = {}
        for parent, children in reversed(self.splits.items()):
            below = [block for child in children for block in blocks.pop(child, [])]
            heapq.heapify(below)
            net_gain, size = float(self.net_gain[parent]), 1
            while below and -below[0][0] > net_gain / size:
                rate, splits = heapq.heappop(below)
                net_gain, size = net_gain - rate * splits, size + splits
            alphas[parent] = net_gain / size
            blocks[parent] = [*below, (-net_gain / size, size)]
        for parent, children in self.splits.items():
            alphas[children] = np.minimum(alphas[children], alphas[parent])
        return alphas


def _shares(counts: Counts) -> Counts:
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-12)

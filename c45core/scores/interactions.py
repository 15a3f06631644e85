"""Finding facts that raise the risk only together, such as a yearly plan and a start almost a year ago."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from c45core.scores.facts import Facts

# In log-odds. An effect this large raises the odds by two thirds.
STRONG_EFFECT = 0.5
# Without its partner, a fact keeps at most this share of its effect. Models smooth, so some always stays.
MAX_SHARE_ALONE = 0.5
MIN_CELL_ROWS = 8


@dataclass(frozen=True)
class Interaction:
    """Its tables have a row for each bin of `attribute`, and a column for each bin of `partner`."""

    attribute: int
    partner: int
    holds: np.ndarray  # The sample shows that the two facts matter only together.
    alone: np.ndarray  # the fact's effect without a partner for which it holds somewhere, or else infinity
    size: float  # the excess log-odds, summed over the sample

    def applies(self, bins: np.ndarray, contributions: np.ndarray) -> np.ndarray:
        """Return the subscribers whom it concerns. The arguments have a row for each attribute."""
        joint = contributions.sum(axis=0)
        # The risky values may fill only part of a bin, so a subscriber's own contribution counts too.
        is_shown = self.holds[*bins] | (contributions[0] >= STRONG_EFFECT)
        return np.asarray(
            is_shown & (joint >= STRONG_EFFECT) & (self.alone[*bins] <= MAX_SHARE_ALONE * joint)
        )


def find_interactions(facts: Sequence[Facts], contributions: dict[int, np.ndarray]) -> list[Interaction]:
    """Return the interactions among some attributes, largest first, from the sample's `contributions`."""
    # Which of the two gets the credit depends on the order of a tree's tests, so only their sum counts.
    found = (
        _interaction(facts, first, second, contributions[first] + contributions[second])
        for first, second in permutations(contributions, 2)
    )
    return sorted(filter(None, found), key=lambda each: -round(each.size, 6))


def _interaction(
    facts: Sequence[Facts], attribute: int, partner: int, joint: np.ndarray
) -> Interaction | None:
    """Compare those who have both facts with those who have one or neither."""
    own, other = facts[attribute], facts[partner]
    # Two continuous numbers are compared as low, middling and high, since few share a bin of each.
    own_levels = np.arange(len(own.counts)) if other.is_discrete else own.levels
    shape = (own_levels.max() + 1, other.levels.max() + 1)
    cells = np.ravel_multi_index((own_levels[own.sample_bins], other.levels[other.sample_bins]), shape)
    counts, sums, squares = (
        _quadrants(np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape))
        for weights in (None, joint, joint**2)
    )
    both, alone, partner_alone, neither = sums / np.maximum(counts, 1)
    rows = np.maximum(counts[0], 1)
    error = np.sqrt(np.maximum(squares[0] / rows - both**2, 0) / rows)
    together = both - np.maximum(0, np.maximum(alone, partner_alone))
    gain_alone, gain_together = alone - neither, both - partner_alone
    effect_alone = np.minimum(alone, gain_alone)
    holds = (
        (counts.min(axis=0) >= MIN_CELL_ROWS)
        & (together - 2 * error >= STRONG_EFFECT)
        & (gain_alone <= MAX_SHARE_ALONE * gain_together)
        & (effect_alone <= MAX_SHARE_ALONE * both)
    )
    if not holds.any():
        return None
    may_hold = holds.any(axis=0) & (counts[1] > 0) & (gain_together - gain_alone >= STRONG_EFFECT / 2)
    by_bin = np.ix_(own_levels, other.levels)
    effects = np.where(may_hold, effect_alone, np.inf)[by_bin]
    if not other.is_discrete:
        # A third of the subscribers is a coarse group. Its most extreme values may well matter alone.
        extremes = np.fmax.outer(own.means(joint), other.means(joint))
        effects = np.where(np.outer(own.is_unusual, other.is_unusual), np.fmax(effects, extremes), np.inf)
    return Interaction(attribute, partner, holds[by_bin], effects, float((together * rows)[holds].sum()))


def _quadrants(cells: np.ndarray) -> np.ndarray:
    """Return four totals for each cell: its own, the rest of its row, of its column, and of the table."""
    row, column = cells.sum(axis=1, keepdims=True), cells.sum(axis=0, keepdims=True)
    return np.array([cells, row - cells, column - cells, cells.sum() - row - column + cells])

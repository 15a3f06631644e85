"""The lifetime model: from a month's attributes, the chance of leaving k months later, if still there.

It is one LightGBM model, trained on a row for each follow-up and each k whose outcome is known.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import lightgbm as lgb
import numpy as np
from scipy.special import expit

from c45core.lifetime.ageing import Ageing
from c45core.lifetime.follow_ups import FollowUps
from c45core.models.leaf_tables import LeafTables
from c45core.uplift.boosters import COMMON_OPTIONS

# Months after these repeat the second year, renewals included.
PREDICTED_MONTHS = 24
# Rows without a departure say little, so only about this many are trained on.
MAX_STAYING_ROWS = 200_000
# One departure is in up to 24 rows, so the size of the trees follows the distinct leavers, and not the rows.
LEAVERS_PER_LEAF, MIN_LEAVES, MAX_LEAVES = 50, 4, 15
# A leaf must expect this share of all departures. The longest tenures are rare, and everybody ages into them,
# so a small leaf there that saw no departure by chance would have today's subscribers stay for ever.
MIN_LEAF_SHARE = 0.004
# Each tree is evaluated for every subscriber and month ahead, so a large business gets fewer, larger steps.
TREES, TREES_IF_LARGE, TOTAL_LEARNING_RATE = 200, 100, 10


@dataclass(frozen=True)
class HazardModel:
    booster: lgb.Booster
    ageing: Ageing
    log_share: float  # of the rows without a departure that were trained on

    @cached_property
    def _tables(self) -> LeafTables:
        return LeafTables(self.booster)

    def hazards(self, matrix: np.ndarray, month: np.ndarray | int, months: int) -> np.ndarray:
        """Return rows x months: the chance of leaving in each coming month, for whoever is still there."""
        ahead = np.arange(months)
        ahead = np.where(ahead < PREDICTED_MONTHS, ahead, PREDICTED_MONTHS - 12 + ahead % 12)
        variants = [self.ageing.columns(matrix, month, k + 1) for k in range(ahead.max() + 1)]
        return np.asarray(expit(self._tables.raw_scores_of_variants(matrix, variants) + self.log_share))[
            :, ahead
        ]


def fit_hazard(rows: FollowUps, ageing: Ageing, categorical: Sequence[int], is_large: bool) -> HazardModel:
    row = np.repeat(np.arange(len(rows.followed)), rows.followed)
    ahead = np.arange(len(row)) - (np.cumsum(rows.followed) - rows.followed)[row] + 1
    left, share = rows.has_left[row] & (ahead == rows.followed[row]), min(1.0, MAX_STAYING_ROWS / len(row))
    is_kept = left | (np.random.default_rng(0).random(len(row)) < share)
    row, ahead = row[is_kept], ahead[is_kept]
    matrix = rows.matrix[row]
    matrix = np.column_stack([matrix, *ageing.columns(matrix, rows.month[row], ahead)])
    trees = TREES_IF_LARGE if is_large else TREES
    options = COMMON_OPTIONS | {
        "objective": "binary",
        "num_leaves": min(max(len(rows.departure_months()) // LEAVERS_PER_LEAF, MIN_LEAVES), MAX_LEAVES),
        "learning_rate": TOTAL_LEARNING_RATE / trees,
        "min_sum_hessian_in_leaf": MIN_LEAF_SHARE * left.sum(),
    }
    dataset = lgb.Dataset(matrix, left[is_kept], categorical_feature=[*categorical], params=options)
    return HazardModel(lgb.train(options, dataset, trees), ageing, float(np.log(share)))

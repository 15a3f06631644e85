"""Whether the groups of a trial are as alike as a random draw leaves them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from c45core.engine.database import Database
from c45core.tree.cases import Column

# For all columns together.
CHANCE_OF_FALSE_ALARM = 0.01
BANDS = 5
# Pearson's test needs about as many expected in each cell.
LEAST_EXPECTED = 5


def unbalanced_columns(db: Database, table: str, columns: Sequence[Column]) -> list[str]:
    """Return those that depend on the offer, within the draws, beyond chance. The clearest is first."""
    chances = {column.name: _chance(db, table, column) for column in columns}
    limit = CHANCE_OF_FALSE_ALARM / max(len(columns), 1)
    return sorted((name for name, chance in chances.items() if chance < limit), key=chances.__getitem__)


def _chance(db: Database, table: str, column: Column) -> float:
    cells = db.fetch("trials/cases.bands", table=table, column=column, bands=BANDS).to_pandas()
    statistic, freedom = 0.0, 0
    for _, draw in cells.groupby("snapshot"):
        counts = _table(draw)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
        statistic += float(((counts - expected) ** 2 / expected).sum())
        freedom += max(len(counts) - 1, 0) * (counts.shape[1] - 1)
    return float(chdtrc(freedom, statistic)) if freedom else 1.0


def _table(cells: pd.DataFrame) -> np.ndarray:
    """Return bands x arms. Bands that are too rare become one, if that is large enough."""
    bands, arms = (cells[name].factorize(use_na_sentinel=False)[0] for name in ("band", "offer"))
    counts = np.zeros((bands.max() + 1, arms.max() + 1))
    counts[bands, arms] = cells["cases"]
    least = LEAST_EXPECTED * counts.sum() / counts.sum(axis=0).min()
    is_rare = counts.sum(axis=1) < least
    counts = np.vstack([counts[~is_rare], counts[is_rare].sum(axis=0)])
    counts = counts[counts.sum(axis=1) >= least]
    return np.asarray(counts[:, counts.sum(axis=0) > 0])

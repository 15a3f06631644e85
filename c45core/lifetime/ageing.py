"""The inputs of the lifetime model that depend on how far ahead it looks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from c45core.lifetime.clocks import Clock
from c45core.lifetime.follow_ups import FollowUps

DAYS_IN_MONTH, DAYS_IN_YEAR = 30.4375, 365
TERM = "term_days"
# A renewal date is reset too often to be recognised by how it moves, if most terms are monthly.
SUBSCRIPTION_CLOCKS = (Clock("days_to_renewal", -1, counts_days=True), Clock("tenure_months", 1, False))
MAX_CLOCKS = 3
OLDEST_SHARE = 0.1


@dataclass(frozen=True)
class Ageing:
    names: tuple[str, ...]  # of the matrix's columns
    clocks: tuple[Clock, ...]
    # Every forecast reaches the months furthest ahead and the longest tenures, of which training saw few.
    # So all values above these count as one.
    max_ahead: int
    ceilings: tuple[float, ...]

    @classmethod
    def of(cls, names: Sequence[str], clocks: Sequence[Clock], rows: FollowUps) -> Self:
        def ceiling(clock: Clock) -> float:
            values = rows.matrix[:, names.index(clock.name)]
            known = values[~np.isnan(values)]
            return (
                float(np.quantile(known, 1 - OLDEST_SHARE)) if clock.direction > 0 and len(known) else np.inf
            )

        reaching = np.cumsum(np.bincount(rows.followed)[:0:-1])[::-1]  # the rows for each month ahead
        max_ahead = int(np.searchsorted(np.cumsum(reaching), (1 - OLDEST_SHARE) * reaching.sum())) + 1
        return cls(
            tuple(names), tuple(clocks[:MAX_CLOCKS]), max_ahead, tuple(map(ceiling, clocks[:MAX_CLOCKS]))
        )

    def columns(
        self, matrix: np.ndarray, month: np.ndarray | int, ahead: np.ndarray | int
    ) -> list[np.ndarray]:
        """Return the months ahead, and for each clock its value then and its place in the term or year.

        The place is between 0 and 1 in a month that has a renewal or an anniversary.
        """
        last_day = _last_day(month + ahead)
        days, length = last_day - _last_day(month), last_day - _last_day(month + ahead - 1)
        columns = [np.broadcast_to(np.minimum(ahead, self.max_ahead), len(matrix))]
        for clock, ceiling in zip(self.clocks, self.ceilings, strict=True):
            start = clock.direction * matrix[:, self.names.index(clock.name)]
            since = start + (days if clock.counts_days else ahead)
            term = self._term_days(matrix, clock) if clock.counts_days else 12
            place = np.where(since < 0, since, since - np.floor(since / term) * term)
            columns += [np.minimum(since, ceiling), place / length if clock.counts_days else place]
        return columns

    def _term_days(self, matrix: np.ndarray, clock: Clock) -> np.ndarray | float:
        """A term counts in whole months, since the next one may be a few days longer or shorter."""
        if clock != SUBSCRIPTION_CLOCKS[0] or TERM not in self.names:
            return DAYS_IN_YEAR
        days = np.nan_to_num(matrix[:, self.names.index(TERM)], nan=DAYS_IN_YEAR)
        return np.floor(np.maximum(np.round(days / DAYS_IN_MONTH), 1) * DAYS_IN_MONTH)


def with_subscription_clocks(found: Sequence[Clock], names: Sequence[str]) -> list[Clock]:
    known = [clock for clock in SUBSCRIPTION_CLOCKS if clock.name in names]
    return [*known, *(clock for clock in found if clock.name not in {each.name for each in known})]


def _last_day(month: np.ndarray | int) -> np.ndarray:
    """Return the number of a month's last day, counted from any fixed day."""
    following = np.asarray(month + 1 - 12 * 1970).astype("datetime64[M]")
    return following.astype("datetime64[D]").astype(int)

"""Find the few segments that account for a change. Each is sought among the subscribers in no earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from c45core.attributes.personal import MIN_SHARING
from c45core.engine.database import Database, Relation
from c45core.evaluation.why.contrasts import NEEDED_EVIDENCE, of_mix, of_rate, rate_gap
from c45core.evaluation.why.counts import Tally, count_cells
from c45core.evaluation.why.grids import Grid
from c45core.evaluation.why.result import Segment
from c45core.tree.model import Condition

MOST_SEGMENTS = 4
# Among millions, trifles are beyond chance too. A segment must matter beside the change or the largest
# segment so far, and beside all leavers.
LEAST_OF_CHANGE, LEAST_OF_LEAVERS = 0.15, 0.02
# Beyond these shares, the others are the segment.
LARGEST_OF_RATE, LARGEST_OF_MIX = 0.9, 0.75
# Rate and mix; values or open ranges, and closed ranges; one condition and two.
KINDS_OF_COMPARISON = 2 * 2 * 2
# In standard errors: what a condition needs to be tried in pairs, and a pair to differ from each of its two.
PROMISING, CLEARLY_BETTER = 2, 3
# Each further edge or condition must make a change of mix this much larger.
MIX_PREMIUM = 1.25
# A change of mix shows as a change of rate in whatever goes with it, but never the reverse.
MIX_PRECEDENCE = 2


@dataclass(frozen=True)
class Conditions:
    """Each is a run of one grid's cells. The arrays hold a figure for each."""

    grids: Sequence[Grid]
    grid: np.ndarray  # its position
    first: np.ndarray
    last: np.ndarray
    is_closed: np.ndarray  # a range with two edges
    comparisons: np.ndarray  # an attribute with many conditions gets no larger share of the false alarms

    def __getitem__(self, index: int) -> Condition:
        position = int(self.grid[index])
        return self.grids[position].condition(position, int(self.first[index]), int(self.last[index]))

    def counts(self, tallies: Sequence[Tally]) -> Tally:
        running = np.vstack([np.zeros(4), *tallies]).cumsum(axis=0)
        start = np.cumsum([0, *map(len, tallies)])[self.grid]
        return np.asarray(running[start + self.last + 1] - running[start + self.first])


def list_conditions(grids: Sequence[Grid]) -> Conditions:
    runs = []
    for position, grid in enumerate(grids):
        # The pooled rare values are no segment that anyone could act on.
        values = np.arange(len(grid.values))
        ends = np.triu_indices(grid.missing) if grid.column.is_numeric else (values, values)
        first, last = (np.append(end, grid.missing) for end in ends)
        is_closed = (first > 0) & (last < grid.missing - 1) & grid.column.is_numeric
        alike = np.where(is_closed, is_closed.sum(), (~is_closed).sum())
        runs.append((np.full(len(first), position), first, last, is_closed, alike * float(len(grids))))
    return Conditions(grids, *map(np.concatenate, zip(*runs, strict=True)))


@dataclass(frozen=True)
class Candidate:
    segment: Segment
    is_mix: bool
    counts: Tally
    comparisons: float  # how many like it there were to choose from
    merit: float  # among those of its kind
    leavers: float
    stands_out: bool


class SegmentSearch:
    """After a first scan, each segment takes at most three, and only of the rows that meet a condition."""

    def __init__(self, db: Database, table: Relation, grids: Sequence[Grid], months_before: int) -> None:
        self._db, self._table, self._grids, self._months_before = db, table, grids, months_before
        self._conditions = list_conditions(grids)
        self._found: list[Segment] = []
        tallies = count_cells(db, table, grids)
        # These two count only the subscribers who are in no segment yet.
        self._everybody = tallies[0].sum(axis=0)
        self._singles = self._conditions.counts(tallies)
        before, left_before, now, left_now = self._everybody
        self._change = left_now - now * left_before / max(before, 1)
        self._least = max(LEAST_OF_CHANGE * abs(self._change), LEAST_OF_LEAVERS * left_now)

    def run(self) -> list[Segment]:
        while len(self._found) < MOST_SEGMENTS:
            candidates = filter(None, (self._best_of_kind(is_mix) for is_mix in (False, True)))
            best = max(candidates, key=self._weight, default=None)
            if best is None:
                break
            self._singles = self._singles - self._count_within(best.segment)
            self._everybody = self._everybody - best.counts
            self._least = max(self._least, LEAST_OF_CHANGE * abs(best.leavers))
            self._found.append(best.segment)
        return self._found

    def _weight(self, candidate: Candidate) -> float:
        goes_with_change = candidate.leavers * self._change > 0
        return float(abs(candidate.leavers) * MIX_PRECEDENCE**candidate.is_mix * (1 + goes_with_change / 2))

    def _count_within(self, segment: Segment) -> Tally:
        return self._conditions.counts(count_cells(self._db, self._table, self._grids, segment, self._found))

    def _best_of_kind(self, is_mix: bool) -> Candidate | None:
        single = self._best(self._singles, is_mix)
        if single is None:
            return None
        pair = self._best(self._count_within(single.segment), is_mix, single)
        standing = [one for one in (single, pair) if one and one.stands_out]
        return max(standing, key=lambda one: one.merit, default=None)

    def _best(self, counts: Tally, is_mix: bool, first: Candidate | None = None) -> Candidate | None:
        """The best condition, alone or beside `first`. One that falls short may still begin a pair."""
        places = np.flatnonzero(self._is_allowed(counts, is_mix, first))
        inside, outside = counts[places], self._everybody - counts[places]
        contrast = (of_mix if is_mix else of_rate)(inside, outside)
        comparisons = self._conditions.comparisons[places] * (
            first.comparisons if first else KINDS_OF_COMPARISON
        )
        merit = contrast.evidence(comparisons)
        stands_out = (merit > NEEDED_EVIDENCE) & (np.abs(contrast.leavers) >= self._least)
        if first:
            kept = np.flatnonzero(stands_out)
            for parent in (first.counts, self._singles[places[kept]]):
                stands_out[kept] &= _is_sharper(inside[kept], parent - inside[kept], outside[kept], is_mix)
        if is_mix:
            # Two halves tell of the same change of mix. The riskier one tells it better.
            merit = np.abs(contrast.leavers) * (1 + 1e-6 * (rate_gap(inside, outside)[0] > 0))
            merit /= MIX_PREMIUM ** (self._conditions.is_closed[places].astype(int) + bool(first))
        is_eligible = stands_out if stands_out.any() else contrast.z > PROMISING
        if not is_eligible.any():
            return None
        best = np.argmax(np.where(is_eligible, merit, -np.inf))
        segment = (*(first.segment if first else ()), self._conditions[places[best]])
        figures = inside[best], comparisons[best], merit[best], contrast.leavers[best]
        return Candidate(segment, is_mix, *figures, stands_out=bool(stands_out[best]))

    def _is_allowed(self, counts: Tally, is_mix: bool, first: Candidate | None) -> np.ndarray:
        sizes, everybody = counts[:, ::2], self._everybody[::2]
        is_allowed = np.maximum(sizes[:, 0] / self._months_before, sizes[:, 1]) >= MIN_SHARING
        is_allowed &= (everybody - sizes >= MIN_SHARING).all(axis=1)
        share = (sizes / np.maximum(everybody, 1)).mean(axis=1)
        is_allowed &= share <= (LARGEST_OF_MIX if is_mix else LARGEST_OF_RATE)
        if first:
            is_allowed &= self._conditions.grid != first.segment[0].attribute
        return np.asarray(is_allowed)


def _is_sharper(pair: Tally, dropped: Tally, others: Tally, is_mix: bool) -> np.ndarray:
    """Whether pairs differ from those whom one of their conditions drops, as they do from everybody else.

    Without this, any harmless attribute that shifts would make a change of mix with any risky one.
    """
    if is_mix:
        return np.asarray(rate_gap(pair, dropped)[1] * np.sign(rate_gap(pair, others)[0]) > CLEARLY_BETTER)
    return of_rate(pair, dropped).z > CLEARLY_BETTER

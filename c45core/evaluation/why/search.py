"""Find the few segments that account for a change. Each is sought among the subscribers in no earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from c45core.engine.database import Database, Relation
from c45core.evaluation.why.contrasts import NEEDED_EVIDENCE, mix_contrast, rate_contrast, rate_gap
from c45core.evaluation.why.counts import PeriodCounts, count_cells
from c45core.evaluation.why.grids import Grid
from c45core.evaluation.why.result import Segment
from c45core.tree.model import Condition
from c45core.warehouse.contract import MIN_SHARING

MAX_SEGMENTS = 4
# Among millions of subscribers, even tiny effects are significant. So a segment must also account for a share
# of the whole change (or of the largest segment so far), and for a share of all leavers.
MIN_SHARE_OF_CHANGE, MIN_SHARE_OF_LEAVERS = 0.15, 0.02
# A segment may hold at most this share of the subscribers. Above it, the rest is the real segment.
MAX_SIZE_FOR_RATE, MAX_SIZE_FOR_MIX = 0.9, 0.75
# The families of tests: rate and mix; values or open ranges, and closed ranges; one condition and two.
KINDS_OF_COMPARISON = 2 * 2 * 2
# The z that a condition needs to be tried in pairs, and the z by which a pair must beat each of its parts.
PROMISING_Z, IMPROVEMENT_Z = 2, 3
# Each further edge or condition must make a change of mix this much larger.
MIX_PREMIUM = 1.25
# Mix is preferred, because a change of mix also looks like a change of rate in correlated attributes.
MIX_PRECEDENCE = 2
SAME_DIRECTION_PRECEDENCE = 1.5  # for a segment that moved the same way as the overall rate


class CandidateConditions:
    """Every condition that a segment may use. Each is a run of one grid's cells, from `first` to `last`."""

    def __init__(self, grids: Sequence[Grid]) -> None:
        self.grids, runs = grids, []
        for position, grid in enumerate(grids):
            # The pooled rare values are left out, since nobody could act on such a segment.
            values = np.arange(len(grid.values))
            ends = np.triu_indices(grid.missing) if grid.column.is_numeric else (values, values)
            first, last = (np.append(end, grid.missing) for end in ends)
            is_closed = (first > 0) & (last < grid.missing - 1) & grid.column.is_numeric  # It has two edges.
            # Bonferroni's correction gives every attribute the same share.
            comparisons = np.where(is_closed, is_closed.sum(), (~is_closed).sum()) * float(len(grids))
            runs.append((np.full(len(first), position), first, last, is_closed, comparisons))
        columns = map(np.concatenate, zip(*runs, strict=True))
        self.grid, self.first, self.last, self.is_closed, self.comparisons = columns

    def __getitem__(self, index: int) -> Condition:
        position = int(self.grid[index])
        return self.grids[position].condition(position, int(self.first[index]), int(self.last[index]))

    def counts(self, by_grid: Sequence[PeriodCounts]) -> PeriodCounts:
        running = np.vstack([np.zeros(4), *by_grid]).cumsum(axis=0)
        start = np.cumsum([0, *map(len, by_grid)])[self.grid]
        return np.asarray(running[start + self.last + 1] - running[start + self.first])


@dataclass(frozen=True)
class Candidate:
    segment: Segment
    is_mix: bool
    counts: PeriodCounts
    comparisons: float  # the number of similar candidates that it was chosen from
    score: float  # comparable only between two changes of rate, or two of mix
    leavers: float
    stands_out: bool


class SegmentSearch:
    """A greedy search. After one full scan, each segment takes at most three scans of part of the rows."""

    def __init__(self, db: Database, table: Relation, grids: Sequence[Grid], months_before: int) -> None:
        self._db, self._table, self._grids, self._months_before = db, table, grids, months_before
        self._conditions = CandidateConditions(grids)
        self._segments: list[Segment] = []
        by_grid = count_cells(db, table, grids)
        # These two count only the subscribers who are in no segment yet.
        self._everybody = by_grid[0].sum(axis=0)
        self._singles = self._conditions.counts(by_grid)
        before, left_before, now, left_now = self._everybody
        self._change = left_now - now * left_before / max(before, 1)
        self._min_leavers = max(MIN_SHARE_OF_CHANGE * abs(self._change), MIN_SHARE_OF_LEAVERS * left_now)

    def run(self) -> list[Segment]:
        while len(self._segments) < MAX_SEGMENTS:
            candidates = filter(None, (self._best_of_kind(is_mix) for is_mix in (False, True)))
            best = max(candidates, key=self._weight, default=None)
            if best is None:
                break
            self._singles = self._singles - self._count_within(best.segment)
            self._everybody = self._everybody - best.counts
            self._min_leavers = max(self._min_leavers, MIN_SHARE_OF_CHANGE * abs(best.leavers))
            self._segments.append(best.segment)
        return self._segments

    def _weight(self, candidate: Candidate) -> float:
        weight = abs(candidate.leavers) * (MIX_PRECEDENCE if candidate.is_mix else 1)
        return weight * SAME_DIRECTION_PRECEDENCE if candidate.leavers * self._change > 0 else weight

    def _count_within(self, segment: Segment) -> PeriodCounts:
        return self._conditions.counts(
            count_cells(self._db, self._table, self._grids, segment, self._segments)
        )

    def _best_of_kind(self, is_mix: bool) -> Candidate | None:
        single = self._best(self._singles, is_mix)
        if single is None:
            return None
        pair = self._best(self._count_within(single.segment), is_mix, single)
        significant = [candidate for candidate in (single, pair) if candidate and candidate.stands_out]
        return max(significant, key=lambda candidate: candidate.score, default=None)

    def _best(self, counts: PeriodCounts, is_mix: bool, first: Candidate | None = None) -> Candidate | None:
        """Return the best condition, alone or added to `first`. An insignificant one may start a pair."""
        places = np.flatnonzero(self._is_allowed(counts, is_mix, first))
        inside, outside = counts[places], self._everybody - counts[places]
        contrast = (mix_contrast if is_mix else rate_contrast)(inside, outside)
        comparisons = self._conditions.comparisons[places] * (
            first.comparisons if first else KINDS_OF_COMPARISON
        )
        score = contrast.evidence(comparisons)
        stands_out = (score > NEEDED_EVIDENCE) & (np.abs(contrast.leavers) >= self._min_leavers)
        if first:
            kept = np.flatnonzero(stands_out)
            for parent in (first.counts, self._singles[places[kept]]):
                stands_out[kept] &= _improves_on(inside[kept], parent - inside[kept], outside[kept], is_mix)
        if is_mix:
            # A segment and its complement describe the same change of mix. Prefer the riskier of the two.
            score = np.abs(contrast.leavers) * np.where(rate_gap(inside, outside)[0] > 0, 1 + 1e-6, 1)
            premium = np.where(self._conditions.is_closed[places], MIX_PREMIUM, 1)
            score /= premium * MIX_PREMIUM if first else premium
        is_eligible = stands_out if stands_out.any() else contrast.z > PROMISING_Z
        if not is_eligible.any():
            return None
        best = np.argmax(np.where(is_eligible, score, -np.inf))
        segment = (*(first.segment if first else ()), self._conditions[places[best]])
        values = inside[best], comparisons[best], score[best], contrast.leavers[best]
        return Candidate(segment, is_mix, *values, stands_out=bool(stands_out[best]))

    def _is_allowed(self, counts: PeriodCounts, is_mix: bool, first: Candidate | None) -> np.ndarray:
        sizes, everybody = counts[:, ::2], self._everybody[::2]
        is_allowed = np.maximum(sizes[:, 0] / self._months_before, sizes[:, 1]) >= MIN_SHARING
        is_allowed &= (everybody - sizes >= MIN_SHARING).all(axis=1)
        share = (sizes / np.maximum(everybody, 1)).mean(axis=1)
        is_allowed &= share <= (MAX_SIZE_FOR_MIX if is_mix else MAX_SIZE_FOR_RATE)
        if first:
            is_allowed &= self._conditions.grid != first.segment[0].attribute
        return np.asarray(is_allowed)


def _improves_on(pair: PeriodCounts, dropped: PeriodCounts, others: PeriodCounts, is_mix: bool) -> np.ndarray:
    """Return whether each pair also differs from the subscribers whom one of its conditions excludes.

    Without this, any harmless attribute that shifts would form a change of mix with any risky attribute.
    """
    if is_mix:
        return np.asarray(rate_gap(pair, dropped)[1] * np.sign(rate_gap(pair, others)[0]) > IMPROVEMENT_Z)
    return rate_contrast(pair, dropped).z > IMPROVEMENT_Z

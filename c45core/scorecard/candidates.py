"""The candidate conditions of a rule, their penalties for multiple testing, and round thresholds for them."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from c45core.tree.growing.bins import equal_bin_edges
from c45core.tree.growing.encoding import Field
from c45core.tree.model import Condition
from c45core.tree.using.phrasing import MAX_PLAIN_LIST, MAX_VALUES_SHOWN

Sums = NDArray[np.float64]

# The values of a group are ordered by their residuals, which this ridge shrinks toward zero.
GROUP_RIDGE = 10.0

# Edges are rounded for people to read, so finer bins would add time and few new thresholds.
BINS = 24
# An edge may move past this share of a bin's cases to reach a rounder number.
MAX_EDGE_SHIFT = 0.4


@dataclass(frozen=True, order=True)
class EncodedCondition:
    """The codes from `low` to `high`; of those only `among` if it is set, and never `not_among`."""

    attribute: int
    low: int
    high: int
    among: tuple[int, ...] = ()
    not_among: tuple[int, ...] = ()

    def narrowed(self, other: "EncodedCondition") -> "EncodedCondition":
        return replace(self, low=max(self.low, other.low), high=min(self.high, other.high))

    def decoded(self, field: Field) -> Condition:
        if self.high == 0:
            return Condition(self.attribute, only_missing=True)
        if field.edges is not None:
            above = field.edges[self.low - 2] if self.low > 1 else None
            up_to = field.edges[self.high - 1] if self.high < field.count_codes else None
            return Condition(self.attribute, above, up_to)
        if not self.among and not self.not_among:
            return Condition(self.attribute)
        positions = range(field.count_codes)
        inside = {code - 1 for code in self.among} or {p for p in positions if p + 1 not in self.not_among}
        # A value that training never saw must behave as the printed rule reads: it passes only "not in".
        if len(inside) > max(MAX_PLAIN_LIST, field.count_codes - len(inside)):
            return Condition(self.attribute, not_among=tuple(p for p in positions if p not in inside))
        return Condition(self.attribute, among=tuple(sorted(inside)))


@dataclass(frozen=True)
class Candidates:
    """Conditions, with arrays of their attributes, their penalties and the sums over their cases."""

    conditions: list[EncodedCondition]
    attributes: NDArray[np.intp]
    penalties: NDArray[np.float64]
    sums: Sums


class ConditionCatalogue:
    """Turns sums by cell into sums by condition. A cell is one code of one attribute.

    A penalty is in units of gain. The best gain that chance gives grows with the logarithm of the number of
    conditions that an attribute offers, and so the penalty does too.
    """

    def __init__(self, fields: list[Field]) -> None:
        self.fields = fields
        self.first_cells = np.cumsum([0, *(field.count_codes + 1 for field in fields)])
        self.count_cells = int(self.first_cells[-1])
        penalised = [pair for field in fields for pair in _fixed_conditions(field)]
        self._conditions = [condition for condition, _ in penalised]
        self._penalties = np.array([penalty for _, penalty in penalised])
        self._attributes = np.array([condition.attribute for condition in self._conditions])
        first = self.first_cells[self._attributes]
        self._starts = first + [min(condition.among, default=condition.low) for condition in self._conditions]
        self._ends = first + [
            max(condition.among, default=condition.high) + 1 for condition in self._conditions
        ]
        self._negated = np.flatnonzero([bool(condition.not_among) for condition in self._conditions])
        self._left_out = first[self._negated] + np.array(
            [self._conditions[index].not_among[0] for index in self._negated], dtype=np.intp
        )

    def candidates(self, cells: Sums) -> Candidates:
        """Return all candidates. A row of `cells` starts with the cell's sums of residuals and curvatures."""
        running = np.vstack([np.zeros(cells.shape[1]), np.cumsum(cells, axis=0)])
        sums = running[self._ends] - running[self._starts]
        sums[self._negated] -= cells[self._left_out]
        groups = [
            group
            for field in self.fields
            if not field.is_numeric and field.count_codes > 3
            for group in _groups(field, cells[self.first_cells[field.attribute] :][: field.count_codes + 1])
        ]
        return Candidates(
            self._conditions + [condition for condition, _, _ in groups],
            np.append(self._attributes, [condition.attribute for condition, _, _ in groups]).astype(np.intp),
            np.append(self._penalties, [penalty for _, penalty, _ in groups]),
            np.vstack([sums, *(total for _, _, total in groups)]),
        )


def _fixed_conditions(field: Field) -> list[tuple[EncodedCondition, float]]:
    known = EncodedCondition(field.attribute, 1, field.count_codes)
    codes = range(1, field.count_codes + 1)
    if field.is_numeric:
        sides = [
            side for cut in codes[:-1] for side in (replace(known, high=cut), replace(known, low=cut + 1))
        ]
    else:
        sides = [replace(known, among=(code,)) for code in codes]
        sides += [replace(known, not_among=(code,)) for code in codes if len(codes) > 2]
    penalty = math.log(max(field.count_codes - 1, 1))
    return [(replace(known, low=0, high=0), 0.0), (known, 0.0), *((side, penalty) for side in sides)]


def _groups(field: Field, cells: Sums) -> list[tuple[EncodedCondition, float, Sums]]:
    """Return the few values with the highest residuals, those with the lowest, and the opposite of each."""
    known, whole = EncodedCondition(field.attribute, 1, field.count_codes), cells[1:].sum(axis=0)
    present = 1 + np.flatnonzero(cells[1:, 1] > 0)
    order = present[np.argsort(cells[present, 0] / (cells[present, 1] + GROUP_RIDGE), kind="stable")]
    groups = []
    # A reader must see every value of a group, and the wording truncates a longer list.
    for size in range(2, min(MAX_VALUES_SHOWN, len(present) // 2) + 1):
        penalty = 2 * math.log(math.comb(len(present), size))
        for members in (order[:size], order[-size:]):
            codes, total = tuple(sorted(members.tolist())), cells[members].sum(axis=0)
            groups.append((replace(known, among=codes), penalty, total))
            groups.append((replace(known, not_among=codes), penalty, whole - total))
    return groups


def round_edges(sample: NDArray[np.float64]) -> list[float]:
    """Return the edges of bins of about equal size, each moved to the roundest number nearby."""
    values = np.sort(sample[~np.isnan(sample)])
    max_shift = int(MAX_EDGE_SHIFT * len(values) / BINS)
    edges = set()
    for edge in equal_bin_edges(sample, BINS):
        below = int(np.searchsorted(values, edge, side="right"))
        # Both sides keep some of their cases, so a rare extreme value keeps its edge.
        shift = min(max_shift, below // 2, (len(values) - below) // 2)
        edges.add(_roundest(float(values[below - 1 - shift]), float(values[below + shift]), edge))
    return sorted(edges)


def _roundest(low: float, high: float, near: float) -> float:
    """Return the roundest number from `low` up to but excluding `high`, and of those the nearest."""
    if low <= 0 < high:
        return 0.0
    if not math.isfinite(high - low):
        return near
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for power in range(top, top - 15, -1):
        for step in (Decimal(5).scaleb(power), Decimal(1).scaleb(power)):
            floor = math.floor(Decimal(repr(near)) / step)
            for multiple in (floor, floor + 1):
                if low <= (number := float(multiple * step)) < high:
                    return number
    return near

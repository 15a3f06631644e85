"""The next rule: a beam search that adds a condition at a time. One query serves a whole step."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from c45core.scorecard.candidates import Sums
from c45core.scorecard.counting import Conjunction, Counter
from c45core.scorecard.regression import Regression

BEAM = 4
# The gain that each step after a rule's first must bring, beside the charge of its condition.
STEP_CHARGE = 3.0
# Curvatures that differ by a smaller share of the whole are those of the same cases.
SAME = 1e-9


@dataclass(frozen=True)
class Draft:
    conditions: Conjunction
    curvature: float  # of its cases, which stands for their number
    charge: float = 0.0
    merit: float = 0.0  # its gain, less the charge


def best_rule(counter: Counter, regression: Regression, max_conditions: int) -> Draft | None:
    """Return the rule of most merit, if any condition divides the cases at all."""
    counter.aim_at(regression)
    everything = list(range(len(counter.catalogue.fields)))
    [whole] = counter.cells([((), True)], everything)
    root = Draft((), float(whole[: counter.catalogue.first_cells[1], 1].sum()))
    beam, cells, tried = [root], [whole], []
    # The spare step lets a full rule bound one of its numbers on the other side too.
    for steps_left in reversed(range(max_conditions + 1)):
        longer = [
            draft
            for parent, sums in zip(beam, cells, strict=True)
            for draft in _longer(parent, sums, counter, regression, max_conditions, SAME * root.curvature)
        ]
        distinct: dict[frozenset[object], Draft] = {}
        for draft in sorted(longer, key=lambda draft: -draft.merit):
            distinct.setdefault(frozenset(draft.conditions), draft)
        beam = list(distinct.values())[:BEAM]
        tried += beam
        if not beam or not steps_left:
            break
        is_full = all(len(draft.conditions) == max_conditions for draft in beam)
        used = sorted({condition.attribute for draft in beam for condition in draft.conditions})
        # Of a rule's cases and the others, only the fewer are counted.
        parts = [(draft.conditions, draft.curvature <= root.curvature / 2) for draft in beam]
        counted = counter.cells(parts, used if is_full else everything)
        cells = [sums if inside else whole - sums for sums, (_, inside) in zip(counted, parts, strict=True)]
    return max(tried, key=lambda draft: draft.merit, default=None)


def _longer(
    parent: Draft, cells: Sums, counter: Counter, regression: Regression, max_conditions: int, least: float
) -> Iterator[Draft]:
    """Yield the best ways to narrow a rule, with at most one for each side of an attribute."""
    fields = counter.catalogue.fields
    candidates = counter.catalogue.candidates(cells)
    used = {condition.attribute: condition for condition in parent.conditions}
    is_open = np.full(len(fields), len(used) < max_conditions)
    is_open[list(used)] = [fields[attribute].is_numeric for attribute in used]
    curvatures = candidates.sums[:, 1]
    narrows = is_open[candidates.attributes] & (curvatures > least) & (curvatures < parent.curvature - least)
    charges = candidates.charges + parent.charge + (STEP_CHARGE if used else 0.0)
    # Rounded, so that of two conditions on the same cases the earlier wins.
    merits = np.round(regression.gains(candidates.sums) - charges, 6)
    sides: set[tuple[int, bool]] = set()
    for index in np.flatnonzero(narrows)[np.argsort(-merits[narrows], kind="stable")]:
        condition = candidates.conditions[index]
        side = (condition.attribute, bool(candidates.sums[index, 0] > 0))
        if side in sides:
            continue
        sides.add(side)
        earlier = used.get(condition.attribute)
        conditions = used | {condition.attribute: earlier.narrowed(condition) if earlier else condition}
        yield Draft(tuple(conditions.values()), curvatures[index], charges[index], merits[index])
        if len(sides) == BEAM:
            return

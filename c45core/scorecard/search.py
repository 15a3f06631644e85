"""Find the next rule by a beam search that adds one condition at a time. Each step takes one query."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from c45core.scorecard.candidates import Sums
from c45core.scorecard.counting import Conjunction, RuleCounter
from c45core.scorecard.regression import Regression

# Several candidates are extended, since the best rule need not begin with the best condition.
BEAM_WIDTH = 4
# The gain that each step after a rule's first must add, on top of the penalty of its condition.
STEP_PENALTY = 3.0
# Two rules cover the same cases if their curvatures differ by less than this share of the total.
CURVATURE_TOLERANCE = 1e-9


@dataclass(frozen=True)
class CandidateRule:
    conditions: Conjunction
    curvature: float  # the sum over its cases, which serves as a measure of their number
    penalty: float = 0.0
    score: float = 0.0  # its gain minus the penalty


def best_rule(counter: RuleCounter, regression: Regression, max_conditions: int) -> CandidateRule | None:
    """Return the rule with the highest score, if any condition divides the cases at all."""
    counter.update_residuals(regression)
    everything = list(range(len(counter.catalogue.fields)))
    [whole] = counter.cells([((), True)], everything)
    root = CandidateRule((), float(whole[: counter.catalogue.first_cells[1], 1].sum()))
    tolerance = CURVATURE_TOLERANCE * root.curvature
    beam, cells, tried = [root], [whole], []
    # The extra step lets a rule with all its conditions turn one of its bounds into a range.
    for steps_left in reversed(range(max_conditions + 1)):
        refined: list[CandidateRule] = []
        for parent, sums in zip(beam, cells, strict=True):
            refined += _refinements(parent, sums, counter, regression, max_conditions, tolerance)
        distinct: dict[frozenset[object], CandidateRule] = {}
        for rule in sorted(refined, key=lambda rule: -rule.score):
            distinct.setdefault(frozenset(rule.conditions), rule)
        beam = list(distinct.values())[:BEAM_WIDTH]
        tried += beam
        if not beam or not steps_left:
            break
        is_full = all(len(rule.conditions) == max_conditions for rule in beam)
        used = sorted({condition.attribute for rule in beam for condition in rule.conditions})
        # Count the cases inside a rule or those outside it, whichever are fewer.
        parts = [(rule.conditions, rule.curvature <= root.curvature / 2) for rule in beam]
        counted = counter.cells(parts, used if is_full else everything)
        cells = [sums if inside else whole - sums for sums, (_, inside) in zip(counted, parts, strict=True)]
    return max(tried, key=lambda rule: rule.score, default=None)


def _refinements(
    parent: CandidateRule,
    cells: Sums,
    counter: RuleCounter,
    regression: Regression,
    max_conditions: int,
    tolerance: float,
) -> Iterator[CandidateRule]:
    """Yield the best ways to narrow a rule, with at most one for each side of an attribute."""
    fields = counter.catalogue.fields
    candidates = counter.catalogue.candidates(cells)
    used = {condition.attribute: condition for condition in parent.conditions}
    is_open = np.full(len(fields), len(used) < max_conditions)
    is_open[list(used)] = [fields[attribute].is_numeric for attribute in used]
    curvatures = candidates.sums[:, 1]
    narrows = (
        is_open[candidates.attributes]
        & (curvatures > tolerance)
        & (curvatures < parent.curvature - tolerance)
    )
    penalties = candidates.penalties + parent.penalty + (STEP_PENALTY if used else 0.0)
    # Rounded, so that of two conditions on the same cases the earlier wins.
    scores = np.round(regression.gains(candidates.sums) - penalties, 6)
    sides: set[tuple[int, bool]] = set()
    for index in np.flatnonzero(narrows)[np.argsort(-scores[narrows], kind="stable")]:
        condition = candidates.conditions[index]
        side = (condition.attribute, bool(candidates.sums[index, 0] > 0))
        if side in sides:
            continue
        sides.add(side)
        earlier = used.get(condition.attribute)
        conditions = used | {condition.attribute: earlier.narrowed(condition) if earlier else condition}
        yield CandidateRule(tuple(conditions.values()), curvatures[index], penalties[index], scores[index])
        if len(sides) == BEAM_WIDTH:
            return

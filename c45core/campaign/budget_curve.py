"""The budget curve: what a month's list would reach and earn at every size, from nobody to everybody.

Up to the list's own size, a point describes the top of the list. A longer list adds the best of the other
subscribers who may be contacted, less the share that would go into the control group.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from c45core.campaign.candidates import Candidates, ListRequest
from c45core.campaign.record import Campaign, CurvePoint
from c45core.campaign.returns import Returns, value_span
from c45core.campaign.strategies import OfferPolicy, selection_context
from c45core.engine.database import Database, Relation
from c45core.reading.names import find_name
from c45core.warehouse.contract import MIN_SHARING, source_of
from c45core.warehouse.snapshots import snapshots_select

EVEN_STEPS = 20
# Most questions are about sizes near today's, which may be a small part of everybody.
SIZE_FACTORS = (0.1, 0.25, 0.5, 0.75, 1.25, 1.5, 2, 2.5, 3, 4, 5, 7.5, 10)

# What the returns rest on: past campaigns, the uplift model, or `campaign.acceptance_rate`.
Basis = Literal["measured", "offer_effects", "assumed"]


@dataclass(frozen=True)
class BudgetCurve:
    points: tuple[CurvePoint, ...]  # by size: the first is 0, and the last is everybody
    actual: CurvePoint  # the list as it was made, which is one of the points
    basis: Basis | None  # None if the points have no `expected_return`

    @property
    def best(self) -> CurvePoint | None:
        """The size with the highest expected return."""
        return max(self.points, key=lambda point: point.expected_return or 0) if self.basis else None


def budget_curve(campaign: Campaign, returns: Returns | None = None) -> BudgetCurve | None:
    """Return a list's curve, or None if an earlier release made the list or nobody may be contacted.

    `returns` are those up to the list's month. If they forecast its return, the curve agrees with them.
    """
    points = campaign.curve
    if len(points) < 2:
        return None
    position = [point.size for point in points].index(campaign.targets)
    basis: Basis | None = None
    if returns and (measured := _at_measured_effect(points, points[position], returns)):
        points, basis = measured, "measured"
    elif points[position].expected_return is not None:
        basis = "offer_effects" if campaign.ranked_by == "uplift" else "assumed"
    return BudgetCurve(points, points[position], basis)


def curve_points(
    db: Database, request: ListRequest, candidates: Candidates, policy: OfferPolicy, selection: Relation
) -> tuple[CurvePoint, ...]:
    """Return the points to store with a new list. Their returns follow the estimates that ordered it."""
    settings, (values, source) = request.settings, _value_query(db, request)
    context = selection_context(request, candidates, policy)
    bands = db.fetch("campaign/budget_curve", selected=selection, values=values, source=source, **context)
    is_listed = bands["part"].to_numpy() == 0
    shares = np.where(is_listed, 1, 1 - settings.control_share)
    totals = {
        name: np.append(0, np.cumsum(shares * bands[name].to_numpy()))
        for name in ("subscribers", "leavers", "value_at_risk", "kept", "value_kept", "cost")
    }
    sizes = _sizes(round(totals["subscribers"][is_listed.sum()]), round(totals["subscribers"][-1]))
    at = {name: np.interp(sizes, totals["subscribers"], total) for name, total in totals.items()}
    columns = {"leavers": at["leavers"]}
    if policy.advice:
        columns["kept"] = at["kept"]
    if values:
        columns["value_at_risk"] = at["value_at_risk"]
        if policy.advice:
            columns["value_kept"] = at["value_kept"]
    # The user's own choice of `value_column` is honoured. Otherwise money needs a period and some costs.
    is_priced = value_span(db, settings) and (settings.contact_cost or settings.mean_offer_cost)
    if values and (settings.list_value or is_priced):
        if policy.advice:
            columns["expected_return"] = columns["value_kept"] - at["cost"]
        elif rate := settings.acceptance_rate:
            cost = (settings.contact_cost + rate * settings.mean_offer_cost) * np.array(sizes)
            columns["expected_return"] = rate * columns["value_at_risk"] - cost
    return tuple(
        CurvePoint(size, **{name: round(float(column[index]), 2) for name, column in columns.items()})
        for index, size in enumerate(sizes)
    )


def _sizes(actual: int, everybody: int) -> list[int]:
    """Return the sizes to show. A further size close to another would tell of a few subscribers."""
    sizes = {0, actual, everybody}
    near = [actual * factor for factor in SIZE_FACTORS]
    even = [everybody * step / EVEN_STEPS for step in range(1, EVEN_STEPS)]
    for size in map(round, near + even):
        if size < everybody and all(abs(size - other) >= MIN_SHARING for other in sizes):
            sizes.add(size)
    return sorted(sizes)


def _value_query(db: Database, request: ListRequest) -> tuple[str | None, str | None]:
    """Return a query for each subscriber's value, and its column, if the month has one."""
    settings, contract, snapshot = request.settings, request.contract, request.snapshot
    value = settings.list_value or settings.revenue_value(contract)
    if not (name := value and find_name(value.name, snapshot.columns)):
        return None, None
    select = snapshots_select(db, [snapshot], contract.with_columns({name: "number"}), [name])
    return select, source_of(name)


def _at_measured_effect(
    points: tuple[CurvePoint, ...], actual: CurvePoint, returns: Returns
) -> tuple[CurvePoint, ...] | None:
    """Scale the list's own estimates, so that its actual size earns what past campaigns suggest."""
    by_effect = (actual.value_kept or 0) > 0
    values = [(point.value_kept if by_effect else point.value_at_risk) or 0 for point in points]
    actual_value = values[points.index(actual)]
    if returns.expected is None or actual_value <= 0:
        return None
    pooled = returns.pooled
    target_cost = pooled.cost.amount / pooled.effect.targets if pooled.cost else 0
    revenue = returns.expected.times(1, less=-target_cost * actual.size)
    measured = []
    for point, value in zip(points, values, strict=True):
        net = revenue.times(value / actual_value, less=target_cost * point.size)
        low, high = sorted((net.low, net.high))
        measured.append(replace(point, expected_return=net.value, low=low, high=high))
    return tuple(measured)

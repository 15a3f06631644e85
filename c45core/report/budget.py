"""The budget curve for display: its charts, the rows of its table, and what it comes to in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from c45core.campaign.budget_curve import BudgetCurve
from c45core.campaign.record import CurvePoint
from c45core.report.charts import Band, Chart, Line, Marker, highest, number_axis, signed_axis
from c45core.report.data import ReportData
from c45core.report.formatting import Formatter, count

# The curve has a point at each of these multiples of the list's size, unless that is too close to another.
TABLE_SIZES = {"half": 0.5, "actual": 1, "double": 2, "fourfold": 4}
# The charts end at this multiple. Otherwise a short list would vanish in the corner.
CHARTED_FACTOR = 10


@dataclass(frozen=True)
class BudgetView:
    conclusion: str
    rows: dict[str, CurvePoint]  # by size; each name is the end of a `size_` key
    charts: dict[str, Chart]


def describe_budget(data: ReportData, t: Formatter) -> BudgetView | None:
    if (curve := data.curve) is None or data.is_past:
        return None
    # Without costs, the longest list always looks best.
    is_priced = curve.basis != "measured" or bool(data.returns and data.returns.pooled.cost)
    best = curve.best if is_priced else None
    rows = _rows(curve, best)
    sentences = [_doubling(curve.actual, rows["double"], t)] if "double" in rows else []
    if best:
        sentences.append(_best_size(best, curve, t))
    longest = max(CHARTED_FACTOR * curve.actual.size or curve.points[-1].size, best.size if best else 0)
    return BudgetView(t.join(sentences), rows, _charts(curve, longest, t))


def is_unproven(point: CurvePoint) -> bool:
    """Whether the range of the expected return includes zero."""
    return point.low is not None and point.high is not None and point.low <= 0 <= point.high


def random_risk(curve: BudgetCurve) -> float:
    """Return the mean risk of all who may be contacted, which is that of a random list."""
    return curve.points[-1].leavers / curve.points[-1].size


def _rows(curve: BudgetCurve, best: CurvePoint | None) -> dict[str, CurvePoint]:
    points = {point.size: point for point in curve.points if point.size}
    names = {curve.points[-1].size: "everybody"} | ({best.size: "best"} if best else {})
    for name, factor in sorted(TABLE_SIZES.items(), key=lambda pair: pair[1] == 1):
        names[round(factor * curve.actual.size)] = name
    return {names[size]: points[size] for size in points if size in names}


def _doubling(actual: CurvePoint, double: CurvePoint, t: Formatter) -> str:
    return t("budget_double", more=round(double.leavers - actual.leavers), now=round(actual.leavers))


def _best_size(best: CurvePoint, curve: BudgetCurve, t: Formatter) -> str:
    if not best.size:
        is_clear = not any(map(is_unproven, curve.points[1:]))
        return t("budget_none_pays" if is_clear else "budget_none_proven")
    where = t("budget_best_is_actual" if best == curve.actual else "budget_best", size=best.size)
    if curve.basis != "measured":
        return t.join([where, t("budget_unconfirmed")])
    return t.join([where, t("budget_unproven")]) if is_unproven(best) else where


def _charts(curve: BudgetCurve, longest: int, t: Formatter) -> dict[str, Chart]:
    points, actual = [point for point in curve.points if point.size <= longest], curve.actual
    last = points[-1].size
    # Tiny lists get an axis long enough for whole ticks.
    sizes = number_axis(max(last, 5), t.short_number)
    reach = [
        Line(t("budget_line_list"), "first", [(point.size, point.leavers) for point in points]),
        Line(t("line_random"), "reference", [(0, 0), (last, last * random_risk(curve))]),
    ]
    label = t("budget_marker", size=count(actual.size))
    leavers_axis = number_axis(highest(reach), t.short_number)
    charts = {"reach": Chart(sizes, leavers_axis, reach, marker=Marker(label, actual.size, actual.leavers))}
    if curve.basis:
        marker = Marker(label, actual.size, actual.expected_return or 0)
        nets = [(point.size, point.expected_return or 0) for point in points]
        band = _band(points, t) if curve.basis == "measured" else None
        values = [y for _, y in (band.outline if band else nets)]
        axis = signed_axis(min(values), max(values), t.short_number)
        charts["return"] = Chart(sizes, axis, [Line(t("budget_line_return"), "first", nets)], band, marker)
    return charts


def _band(points: Sequence[CurvePoint], t: Formatter) -> Band:
    upper = [(point.size, point.high or 0) for point in points]
    return Band(t("budget_line_range"), upper + [(point.size, point.low or 0) for point in reversed(points)])

"""Retention by month of joining or by a column, as Kaplan-Meier curves."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import pyarrow as pa

from c45core.engine.database import Database, Record, TempTable
from c45core.lifetime.history import History, NotEnoughDataError, month_name
from c45core.lifetime.stays import Stays, find_stays, grouping_inputs
from c45core.records import parsed
from c45core.warehouse.contract import MIN_SHARING, Contract
from c45core.wording import Language, Message, say

# A number with more values than this is grouped by its quartiles.
MAX_NUMBERS = 8
MONTHS_IN_POOLS = (1, 3, 12, 24, 60, 120)


@dataclass(frozen=True)
class Retention:
    months: int  # 0 is the end of the month of joining
    at_risk: int
    left: int
    retention: float
    low: float
    high: float


@dataclass(frozen=True)
class Cohort:
    name: str  # a month, a span of months, or a value of the column
    subscribers: int
    curve: tuple[Retention, ...]

    @property
    def median_months(self) -> int | None:
        """None while more than half are still there."""
        return next((point.months for point in self.curve if round(point.retention, 12) <= 0.5), None)

    def after(self, months: int) -> Retention | None:
        """Return None if the cohort has not been followed for that long."""
        return next((point for point in self.curve if point.months == months), None)


@dataclass(frozen=True)
class Cohorts:
    everybody: Cohort
    cohorts: tuple[Cohort, ...]
    by: str | None
    notes: tuple[Message, ...]


@dataclass(frozen=True)
class _Group:
    name: str
    sizes: list[Record]  # each `key` in the group, with its `subscribers`

    @property
    def subscribers(self) -> int:
        return _total(self.sizes)


def find_cohorts(
    db: Database,
    history: History,
    contract: Contract,
    by: str | None = None,
    language: Language = "en",
    at_most: int | None = None,
) -> Cohorts:
    """With `at_most`, months are pooled into quarters or years until there are no more cohorts than that."""
    inputs = None if by is None else grouping_inputs(history, contract, by)
    stays = find_stays(db, history, contract, inputs)
    with stays.table:
        months, notes = db.rows("lifetime/cohorts.sizes", stays=stays.table, key="joined"), [*stays.notes]
        if _total(months) < MIN_SHARING:
            raise NotEnoughDataError("cohorts_too_few", count=MIN_SHARING)
        if inputs:
            groups = _by_value(db, stays.table, inputs.attributes[0].is_numeric, language)
        else:
            groups = _by_month([size for size in months if size["key"] >= stays.first_cohort], at_most)
        if late := _total([size for size in months if size["key"] < stays.first_cohort]):
            notes.append(Message("cohorts_late_entry", {"count": late}))
        shown = [group for group in groups if group.subscribers >= MIN_SHARING]
        curves = _estimate(db, stays, shown, key="value" if inputs else "joined")
    everybody = Cohort(say(language, "cohorts_everybody"), _total(months), curves.get(0, ()))
    cohorts = (Cohort(g.name, g.subscribers, curves.get(number, ())) for number, g in enumerate(shown, 1))
    return Cohorts(everybody, tuple(cohorts), inputs.names[0] if inputs else None, tuple(notes))


def cohort_records(cohorts: Cohorts) -> list[Record]:
    """Return a row for each cohort and age, with everybody first."""
    return [
        {"cohort": cohort.name, "subscribers": cohort.subscribers, "median_months": cohort.median_months}
        | vars(point)
        for cohort in (cohorts.everybody, *cohorts.cohorts)
        for point in cohort.curve
    ]


def _by_month(sizes: list[Record], at_most: int | None) -> list[_Group]:
    """A cohort that is too small to show takes in the next months. The last one joins the one before."""
    pools: list[list[Record]] = []
    for length in MONTHS_IN_POOLS:
        pools = []
        for _, period in groupby(sizes, key=lambda size: size["key"] // length):
            if not pools or _total(pools[-1]) >= MIN_SHARING:
                pools.append([])
            pools[-1] += period
        if pools[1:] and _total(pools[-1]) < MIN_SHARING:
            pools[-2:] = [pools[-2] + pools[-1]]
        if at_most is None or len(pools) <= at_most:
            break
    spans = (dict.fromkeys(month_name(pool[end]["key"]) for end in (0, -1)) for pool in pools)
    return [_Group(" – ".join(span), pool) for span, pool in zip(spans, pools, strict=True)]


def _by_value(db: Database, stays: TempTable, is_numeric: bool, language: Language) -> list[_Group]:
    bands = {}
    if is_numeric and (spread := db.row("lifetime/cohorts.quartiles", stays=stays))["count"] > MAX_NUMBERS:
        edges = sorted(set(spread["edges"]))
        stays.replace("lifetime/cohorts.banded", stays=stays, edges=edges)
        bands = dict(enumerate(_band_names(edges, language)))

    def name(key: str | float | None) -> str:
        if key is None:
            return say(language, "cohorts_missing")
        return key if isinstance(key, str) else bands[int(key)] if bands else _number(key)

    sizes = db.rows("lifetime/cohorts.sizes", stays=stays, key="value")
    common = [_Group(name(size["key"]), [size]) for size in sizes if size["subscribers"] >= MIN_SHARING]
    rare = [size for size in sizes if size["subscribers"] < MIN_SHARING]
    return [*common, _Group(say(language, "cohorts_other"), rare)]


def _band_names(edges: Sequence[float], language: Language) -> list[str]:
    if not edges:
        return [say(language, "cohorts_any_value")]
    texts = [*map(_number, edges)]
    between = [say(language, "cohorts_between", low=low, high=high) for low, high in pairwise(texts)]
    return [
        say(language, "cohorts_up_to", high=texts[0]),
        *between,
        say(language, "cohorts_above", low=texts[-1]),
    ]


def _number(value: float) -> str:
    return f"{round(value, 4):.12g}"


def _estimate(db: Database, stays: Stays, groups: list[_Group], key: str) -> dict[int, tuple[Retention, ...]]:
    keys = [size["key"] for group in groups for size in group.sizes]
    numbers = [number for number, group in enumerate(groups, 1) for _ in group.sizes]
    with db.register(pa.table({"key": keys, "group_number": pa.array(numbers, pa.int32())})) as table:
        context = {"stays": stays.table, "groups": table, "key": key, "observed": stays.observed}
        rows = db.rows("lifetime/cohorts.curves", **context)
    return {
        number: parsed(tuple[Retention, ...], [*points])
        for number, points in groupby(rows, key=lambda row: row["group_number"])
    }


def _total(sizes: Sequence[Record]) -> int:
    return sum(size["subscribers"] for size in sizes)

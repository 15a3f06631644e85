"""Monthly recurring revenue: each subscriber's at a month's end, and how the total moves."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import pairwise

from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.lifetime.history import History, NotEnoughDataError, month_name
from c45core.reading.names import find_name
from c45core.records import parsed
from c45core.warehouse.contract import Contract
from c45core.warehouse.named_columns import ValueColumn
from c45core.warehouse.published import as_published
from c45core.warehouse.snapshots import Snapshot, snapshots_select
from c45core.warehouse.subscriptions import REVENUE
from c45core.wording import Message

MOVEMENTS = ("new", "reactivation", "expansion", "contraction", "churn")


@dataclass(frozen=True)
class Movements:
    """start + new + reactivation + expansion - contraction - churn = end."""

    month: str
    start: float
    new: float
    reactivation: float
    expansion: float
    contraction: float
    churn: float
    end: float
    # Both compare the same subscribers with twelve months earlier.
    gross_retention: float | None
    net_retention: float | None
    subscribers: int  # at the month's end


@dataclass(frozen=True)
class Revenue:
    column: str
    months: tuple[Movements, ...]
    notes: tuple[Message, ...]


@dataclass(frozen=True)
class MonthEnds:
    months: list[int]  # whose revenue is known
    select: Callable[[int], str]  # a query for each subscriber's `id` and `revenue`, in ten-thousandths
    first_paid: str  # a query for each `id`, and the `month` in which they first had revenue
    notes: list[Message]


def revenue_movements(
    db: Database, history: History, contract: Contract, value: ValueColumn | None, newest: int | None = None
) -> Revenue:
    """Return the movements of all months, or of that many `newest` ones."""
    if value is None:
        is_table = history.newest.is_from_subscriptions
        raise NotEnoughDataError("revenue_needs_price" if is_table else "revenue_needs_value")
    with month_ends(db, history, contract, value) as ends:
        if len(ends.months) < 2:
            raise NotEnoughDataError("revenue_one_month", column=value.name)
        months, rows = [*pairwise(ends.months)][-(newest or len(ends.months)) :], {}
        with db.create_temp_table("engine/tables.selected", select=ends.first_paid) as first_paid:
            for before, month in months:
                rows[month_name(month)] = db.row(
                    "lifetime/revenue.movements",
                    month=month,
                    now=ends.select(month),
                    before=ends.select(before),
                    year_ago=ends.select(month - 12) if month - 12 in ends.months else None,
                    first_paid=first_paid,
                )
    published = sorted(as_published(db, f"revenue {value.name}", rows).items())
    movements = [
        parsed(Movements, row | {"month": name}) for name, row in published[-(newest or len(published)) :]
    ]
    return Revenue(value.name, tuple(movements), (*history.gaps(), *ends.notes))


@contextmanager
def month_ends(db: Database, history: History, contract: Contract, value: ValueColumn) -> Iterator[MonthEnds]:
    """A negative value counts as zero. A missing one counts as the subscriber's last known one, or zero."""
    first = db.row("lifetime/revenue.first_month")["month"]
    if first is not None and value.name == REVENUE:
        faults = db.row("lifetime/revenue.faults", values="from subscription_revenue", source="revenue")
        yield MonthEnds(
            [*range(first - 1, max(history.snapshots) + 1)],
            lambda month: render("lifetime/revenue.of_subscriptions", month=month),
            render("lifetime/revenue.first_paid_of_subscriptions"),
            [Message(f"revenue_price_{kind}", {"count": count}) for kind, count in faults.items() if count],
        )
        return
    snapshots = {m: each for m, each in history.snapshots.items() if find_name(value.name, each.columns)}
    column = value.column([history.newest, *snapshots.values()][-1], contract)
    typed, source = contract.with_columns({column.name: "number"}), column.source

    def values(*months: Snapshot) -> str:
        return snapshots_select(db, months, typed, [column.name])

    everything = values(*snapshots.values())
    faults = db.row("lifetime/revenue.faults", values=everything, source=source)
    if faults["missing"] == sum(snapshot.rows for snapshot in snapshots.values()):
        raise NotEnoughDataError("revenue_all_missing", column=column.name, setting=value.setting)
    about = {"column": column.name}
    notes = [Message(f"revenue_{kind}", about | {"count": count}) for kind, count in faults.items() if count]
    if lacking := [each.name for month, each in history.snapshots.items() if month not in snapshots]:
        notes.append(Message("revenue_months_lack_column", about | {"months": ", ".join(lacking)}))
    with ExitStack() as tables:
        filled = faults["missing"] and tables.enter_context(
            db.create_temp_table("lifetime/revenue.filled", values=everything, source=source)
        )

        def select(month: int) -> str:
            context = {"values": values(snapshots[month]), "source": source, "filled": filled}
            return render("lifetime/revenue.of_extract", snapshot=snapshots[month], **context)

        context = {"values": everything, "source": source, "first": snapshots[min(snapshots)].name}
        yield MonthEnds(
            [*snapshots], select, render("lifetime/revenue.first_paid_of_extracts", **context), notes
        )

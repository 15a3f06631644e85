"""Making month-end snapshots, and the spells that give their outcomes, from an export of subscriptions.

A new export replaces the spells and adds the new months. Stored months keep their attributes as they were
then known, unless the user asks to replace them.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta

from c45core.engine.database import Database, Record, TempTable
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.ingest.export_day import MAX_ROWS, find_export_day_columns
from c45core.ingest.joined_names import rejoin, without_columns, without_joined_columns
from c45core.ingest.periods import KEY_TYPES, Calendar, PeriodRows, read_calendar, read_periods
from c45core.progress import stage
from c45core.reading.months import add_months, month_end
from c45core.reading.names import find_name
from c45core.reading.options import ColumnType
from c45core.reading.parts import Part
from c45core.records import digest, utc_now
from c45core.tree.cases import Column
from c45core.warehouse.contract import Contract, DisplayName, source_of
from c45core.warehouse.erased import erasure_key
from c45core.warehouse.retention import first_kept_month, is_dropped
from c45core.warehouse.snapshots import (
    Snapshot,
    StoredColumn,
    drop_snapshot,
    list_own_snapshots,
    next_load,
    record_snapshot,
)
from c45core.warehouse.subscriptions import (
    DATE_ATTRIBUTES,
    FIRST_PERIODS,
    REVENUE,
    TERM_ATTRIBUTES,
    StoredExport,
    SubscriptionSettings,
    stored_export,
)
from c45core.wording import Message, say

REVENUE_ATTRIBUTES = (REVENUE, "revenue_change")
# A customer who is back after more than this was won back, and did not just renew late.
MAX_LATE_DAYS = 90
MIN_LATE_SHARE = 0.05  # of all departures, for a note to be worth reading
# After so long without any start, the export may well be older than its last day suggests.
MAX_DAYS_WITHOUT_START = 31
# Where each term is a row, renewals are rows too. A few later rows are just customers who came back.
MIN_EXPIRED_TERMS, MIN_FOLLOWED_SHARE = 30, 0.1
MIN_ROWS_FOR_ROW_IDS = 100
# With fewer, it may be true that nobody has left yet, or that a few old customers were deleted.
MIN_CUSTOMERS_FOR_LEAVERS, MIN_MISSING_LEAVERS = 500, 10


@dataclass(frozen=True)
class ExportLoad:
    """How an export is read, and what the user has allowed."""

    contract: Contract
    settings: SubscriptionSettings
    today: date
    through: date | None = None
    may_replace: bool = False
    confirm: bool = False


@dataclass(frozen=True)
class LoadedExport:
    contract: Contract  # with the export's columns and the attributes that are made from it
    settings: SubscriptionSettings  # with the formats, and the columns that are left out
    periods: int
    customers: int
    through: date
    months: list[str]  # whose snapshots this load made
    newest: Snapshot
    revenue: float | None  # monthly, of the newest snapshot's customers
    notes: list[Message]

    @property
    def month(self) -> str:
        return self.newest.name


def load_subscriptions(db: Database, parts: Sequence[Part], load: ExportLoad) -> LoadedExport:
    settings, made = load.settings, _made_attributes(load.settings)
    with db.local.transaction(), ExitStack() as tables:
        stored = _stored_months(db)
        own = without_joined_columns(db, load.contract)
        with stage(0.3):
            rows = read_periods(db, parts, without_columns(own, made), settings)
        with rows.table:
            calendar = read_calendar(db, rows, settings, load.through, load.today)
            select = _periods_select(rows, calendar, calendar.through)
            periods = tables.enter_context(
                db.local.create_temp_table("engine/tables.selected", select=select)
            )
            left_out = _find_left_out(db, rows, calendar, load)
        export = StoredExport(_definition(load, calendar), calendar.through)
        notes = [*rows.notes, *calendar.notes, *_check_export(db, periods, stored, export, calendar, load)]

        if new := [name for name in left_out if not find_name(name, settings.left_out)]:
            notes.append(Message("subscriptions_left_out", {"count": len(new), "columns": _quoted(new)}))
        # A column that is named like a made attribute gives way to it.
        clashing = [name for name in rows.columns if find_name(name, made) and name not in left_out]
        notes += [Message("subscriptions_name_taken", {"column": name}) for name in clashing]
        columns = {name: kind for name, kind in rows.columns.items() if name not in (*left_out, *clashing)}

        if row_ids := _find_row_ids(db, periods, columns, load.contract):
            notes.append(
                Message("subscriptions_row_ids", {"count": len(row_ids), "columns": _quoted(row_ids)})
            )
        read = rows.contract.with_columns(rows.contract.columns | dict.fromkeys(row_ids, "ignore"))

        with stage(0.15):
            states = db.local.create_temp_table(
                "ingest/subscription_states", periods=periods, grace=settings.grace
            )
        totals = db.row(
            "ingest/subscriptions.totals", states=tables.enter_context(states), max_late_days=MAX_LATE_DAYS
        )
        if totals["customers"] >= MIN_CUSTOMERS_FOR_LEAVERS and not (totals["departures"] or load.confirm):
            raise InputError("subscriptions_no_leavers", count=totals["customers"], source=rows.title)
        notes += _late_renewals(totals)
        months = _all_months(rows, totals["first_day"], calendar.through, stored, settings)
        kept = [] if load.may_replace else [snapshot for snapshot in stored if snapshot.name <= months[-1]]
        new_months = [month for month in months if not kept or month > kept[-1].name]
        new_months = [month for month in new_months if not is_dropped(db, month)]
        writer = _SnapshotWriter(db, states, settings.grace, made, columns, rows.title)
        snapshots = [*kept, *writer.write(periods, new_months)]
        if not snapshots:
            raise InputError(
                "subscriptions_no_customers", source=rows.title, first=months[0], last=months[-1]
            )
        since = month_end(snapshots[0].name)
        writer.write_history(periods, calendar.through)
        db.local.store_records("subscription_export", {}, [asdict(export)])
        snapshots = _record_months(db, stored, snapshots, since)
        revenue = _total_revenue(db, snapshots[-1]) if REVENUE in made else None
        contract, renamed = rejoin(db, load.contract, _completed(own, read, made, [*left_out, *clashing]))
    notes += renamed
    settings = settings.model_copy(update={"left_out": left_out, "formats": rows.key_formats})
    made_months = [snapshot.name for snapshot in snapshots[len(kept) :]]
    return LoadedExport(
        contract,
        settings,
        rows.count,
        totals["customers"],
        calendar.through,
        made_months,
        snapshots[-1],
        revenue,
        notes,
    )


def _made_attributes(settings: SubscriptionSettings) -> list[str]:
    has_revenue = settings.fee or settings.amount
    return [
        *DATE_ATTRIBUTES,
        *(TERM_ATTRIBUTES if settings.paid_until else ()),
        *(REVENUE_ATTRIBUTES if has_revenue else ()),
    ]


def _stored_months(db: Database) -> list[Snapshot]:
    """Return the months of earlier exports. Months that were made from logs give way, and extracts do not."""
    for snapshot in list_own_snapshots(db):
        if snapshot.is_from_logs:
            drop_snapshot(db, snapshot)
        elif not snapshot.is_from_subscriptions:
            raise InputError("subscriptions_beside_extracts")
    return list_own_snapshots(db)


def _periods_select(rows: PeriodRows, calendar: Calendar, through: date) -> str:
    return render(
        "ingest/periods.periods",
        table=rows.table,
        through=through,
        export_day=calendar.export_day,
        end_day_counts=calendar.end_day_counts,
        sources=[*map(source_of, rows.columns)],
    )


def _definition(load: ExportLoad, calendar: Calendar) -> str:
    """Columns may be renamed between exports, so only their roles count."""
    settings = load.settings
    roles = [role for role in KEY_TYPES if getattr(settings, role) and role != "reason_column"]
    return digest(roles, settings.where, settings.grace, calendar.end_day_counts)


def _check_export(
    db: Database,
    periods: TempTable,
    stored: Sequence[Snapshot],
    export: StoredExport,
    calendar: Calendar,
    load: ExportLoad,
) -> Iterator[Message]:
    """Refuse an export that would make false leavers, or that does not continue the stored months."""
    days: Record = {"through": export.through, "last_start": calendar.last_start}
    if (export.through - calendar.last_start).days > MAX_DAYS_WITHOUT_START:
        if load.through is None and not calendar.export_day:
            yield Message("subscriptions_through_from_ends", days)
        elif load.settings.paid_until and not (load.settings.end or load.confirm):
            raise InputError("subscriptions_no_renewals", **days)
    if load.settings.paid_until and not (stored or load.confirm):
        terms = db.row("ingest/periods.expired_terms", periods=periods, through=export.through)
        if terms["count"] >= MIN_EXPIRED_TERMS and terms["followed"] < MIN_FOLLOWED_SHARE * terms["count"]:
            raise InputError(
                "subscriptions_never_renewed", count=terms["count"], column=load.settings.paid_until
            )
    if not (stored and (before := stored_export(db))):
        return
    former = db.row("ingest/subscriptions.missing_leavers", periods=periods, since=month_end(stored[0].name))
    if former["count"] > max(MIN_MISSING_LEAVERS, former["leavers"] / 2) and not load.confirm:
        raise InputError("subscriptions_lacks_leavers", **former)
    if before.definition != export.definition and not load.may_replace:
        raise InputError("subscriptions_definition_changed")
    if export.through < month_end(stored[-1].name) and not load.may_replace:
        raise InputError("subscriptions_older_export", through=export.through, month=stored[-1].name)
    if newest := next((each for each in reversed(stored) if month_end(each.name) <= export.through), None):
        count = db.row("ingest/subscriptions.missing", snapshot=newest, periods=periods)["count"]
        values = {"count": count, "customers": newest.rows, "month": newest.name}
        if count > load.contract.max_row_change * newest.rows and not load.confirm:
            raise InputError("subscriptions_lacks_customers", **values)
        if count and not load.may_replace:
            yield Message("subscriptions_missing_customers", values)


def _find_left_out(db: Database, rows: PeriodRows, calendar: Calendar, load: ExportLoad) -> list[str]:
    """A column may tell of its own period's end, or of the end of its customer's last period.

    It tells of the real day of export, so the whole table is used even if --through cuts it short.
    """
    periods = f"({_periods_select(rows, calendar, calendar.last_day)})"
    found = [name for name in load.settings.left_out if not find_name(name, load.contract.keep)]
    found = [find_name(name, rows.columns) or name for name in found]
    share = min(1.0, MAX_ROWS / rows.count)
    for of_customer in (False, True):
        columns = [
            Column(name, source_of(name), kind != "category")
            for name, kind in rows.columns.items()
            if not find_name(name, [*found, *load.contract.keep]) and rows.contract.columns[name] != "ignore"
        ]
        context = {"periods": periods, "through": calendar.last_day, "share": share}
        with db.local.create_temp_table(
            "ingest/periods.lifetimes", of_customer=of_customer, **context
        ) as sample:
            found += find_export_day_columns(db, sample, columns, known=["term_months"])
    return found


def _find_row_ids(
    db: Database, periods: TempTable, columns: dict[str, ColumnType], saved: Contract
) -> list[str]:
    """Find new columns that number the rows. Screening misses them, since they change at each renewal."""
    numbers = [name for name, kind in columns.items() if kind == "number" and not saved.find(name)]
    if not (numbers := [name for name in numbers if not find_name(name, saved.keep)]):
        return []
    context = {"sources": [*map(source_of, numbers)], "min_rows": MIN_ROWS_FOR_ROW_IDS, "max_rows": MAX_ROWS}
    is_row_id = db.row("ingest/periods.row_ids", periods=periods, **context)
    return [name for name in numbers if is_row_id[source_of(name)]]


def _late_renewals(totals: Record) -> list[Message]:
    if totals["late"] < max(1, MIN_LATE_SHARE * totals["departures"]):
        return []
    return [
        Message("subscriptions_late_renewals", {name: totals[name] for name in ("returns", "late", "grace")})
    ]


def _all_months(
    rows: PeriodRows,
    first_day: date | None,
    through: date,
    stored: Sequence[Snapshot],
    settings: SubscriptionSettings,
) -> list[str]:
    """Return the complete months that have a snapshot, or will get one."""
    last = add_months(f"{through + timedelta(days=1):%Y-%m}", -1)
    if first_day is None or first_day > month_end(last):
        raise InputError("subscriptions_no_complete_month", source=rows.title, through=through)
    first = min([add_months(last, 1 - settings.months), *(snapshot.name for snapshot in stored[:1])])
    months = [max(first, first_day.isoformat()[:7])]
    while months[-1] < last:
        months.append(add_months(months[-1], 1))
    return months


@dataclass(frozen=True)
class _SnapshotWriter:
    db: Database
    states: TempTable
    grace: int
    made: Sequence[str]
    columns: dict[str, ColumnType]
    title: str

    def write(self, periods: TempTable, months: Sequence[str]) -> Iterator[Snapshot]:
        """Store a table for each month that has customers, and yield its snapshot without recording it."""
        if not months:
            return
        context = {
            "sources": [*map(source_of, self.columns)],
            "since": month_end(months[0]),
            "grace": self.grace,
        }
        with self.db.local.create_temp_table(
            "ingest/subscriptions.ranked", periods=periods, **context
        ) as ranked:
            for load, month in enumerate(months, next_load(self.db)):
                with stage(0.5 / len(months)):
                    snapshot = self._write_month(ranked, month, load)
                if snapshot.rows:
                    yield snapshot
                else:
                    self.db.local.execute("engine/tables.drop", table=snapshot.table)

    def write_history(self, periods: TempTable, through: date) -> None:
        """Store what outcomes, cohorts and revenue read. It reaches back further than the snapshots."""
        db, states = self.db, self.states
        db.store("subscription_spells", {}, "ingest/subscriptions.spells", states=states, through=through)
        first = first_kept_month(db)
        if first and db.count_selected(render("privacy/retention.former_customers", month=first)):
            # The export has brought them back, and cohorts must not count them twice.
            db.local.store_records("removed_stays", {"is_erased": False}, [])
        context = {"states": states, "grace": self.grace, "has_prices": REVENUE in self.made}
        db.store("subscription_revenue", {}, "ingest/subscriptions.revenue_stretches", **context)
        db.local.execute(
            "ingest/subscriptions.first_periods",
            table=FIRST_PERIODS,
            periods=periods,
            made={name: source_of(name) for name in self.made},
            sources=[*map(source_of, self.columns)],
        )

    def _write_month(self, periods: TempTable, month: str, load: int) -> Snapshot:
        table = f"snapshot_{load}"
        types: dict[str, ColumnType] = {**dict.fromkeys(self.made, "number"), **self.columns}
        self.db.local.execute(
            "ingest/subscriptions.snapshot",
            table=table,
            states=self.states,
            periods=periods,
            day=month_end(month),
            grace=self.grace,
            made={name: source_of(name) for name in self.made},
            types={source_of(name): kind for name, kind in self.columns.items()},
        )
        return Snapshot(
            name=month,
            month=month,
            table=table,
            has_ids=True,
            label_column=None,
            stored_columns=tuple(StoredColumn(name, kind, has_strays=False) for name, kind in types.items()),
            notices=(),
            source=self.title,
            loaded_at=utc_now(),
            load=load,
            is_from_subscriptions=True,
            **self.db.row("warehouse/loads.summary", table=table, sources=[*map(source_of, types)]),
        )


def _record_months(
    db: Database, stored: Sequence[Snapshot], snapshots: Sequence[Snapshot], since: date
) -> list[Snapshot]:
    """Record the snapshots in place of the stored ones. A month's label fingerprint is that of its spells."""
    before, names = (
        {snapshot.name: snapshot for snapshot in stored},
        {snapshot.name for snapshot in snapshots},
    )
    for snapshot in stored:
        if snapshot.name not in names:
            drop_snapshot(db, snapshot)
    spells = {
        row["month"]: row["fingerprint"]
        for row in db.rows("ingest/subscriptions.month_fingerprints", since=since)
    }
    recorded = [replace(snapshot, label_fingerprint=spells.get(snapshot.name, "")) for snapshot in snapshots]
    if erasure_key(db):
        recorded = [_as_before_erasure(db, before.get(each.name), each) for each in recorded]
    for snapshot in recorded:
        if (old := before.get(snapshot.name)) is None:
            record_snapshot(db, snapshot, "loaded")
        elif old.table != snapshot.table:
            db.local.execute("engine/tables.drop", table=old.table)
            record_snapshot(db, snapshot, "replaced")
        elif old != snapshot:
            record_snapshot(db, snapshot, "labelled")
    return recorded


def _as_before_erasure(db: Database, old: Snapshot | None, new: Snapshot) -> Snapshot:
    """A month that is made again is the same month if it lacks only the erased customers."""
    if old is None or old.table == new.table:
        return new
    now = db.row("warehouse/loads.summary", table=old.table, sources=[*map(source_of, old.columns)])
    is_same = now["fingerprint"] == new.fingerprint
    return replace(new, fingerprint=old.fingerprint, rows=old.rows) if is_same else new


def _total_revenue(db: Database, snapshot: Snapshot) -> float:
    return float(
        db.row("ingest/subscriptions.revenue", snapshot=snapshot, source=source_of(REVENUE))["revenue"]
    )


def _completed(saved: Contract, read: Contract, made: Sequence[str], dropped: Sequence[str]) -> Contract:
    """Return the snapshots' contract. The made attributes get readable names, and revenue is the value."""
    columns: dict[str, ColumnType] = {name: saved.columns.get(name, "number") for name in made}
    columns |= {name: kind for name, kind in read.columns.items() if name not in dropped}
    # An earlier month may hold a column that is now known to describe the day of export.
    columns |= {name: "ignore" for name in dropped if name in saved.columns and name not in made}
    names = {
        name: DisplayName(en=say("en", f"attribute_{name}"), zh=say("zh", f"attribute_{name}"))
        for name in made
    }
    is_revenue_new = REVENUE in made and REVENUE not in saved.columns
    value = saved.value or (REVENUE if is_revenue_new else None)
    return read.model_copy(update={"columns": columns, "names": names | saved.names, "value": value})


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)

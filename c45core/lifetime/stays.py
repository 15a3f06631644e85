"""Each subscriber's first stay: when it began, in which months it was observed, and whether it has ended."""

from dataclasses import dataclass, replace

from c45core.attributes.formulas import read_formulas
from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database, TempTable
from c45core.errors import InputError, SettingsError
from c45core.lifetime.clocks import Clock, find_clocks
from c45core.lifetime.history import History, NotEnoughDataError, month_name
from c45core.reading.names import find_name, flag_remedy, require_name
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.named_columns import stored_name
from c45core.warehouse.snapshots import Snapshot
from c45core.warehouse.subscriptions import FIRST_PERIODS
from c45core.wording import Message

# Tenure moves for everybody, and a newcomer's is at most about a month.
MIN_TENURE_TICKING, MAX_NEW_MONTHS, MAX_NEW_DAYS = 0.95, 1, 45
# If this many departures are missing before a table's first one, its earlier leavers have been deleted.
MIN_MISSING_DEPARTURES = 50


@dataclass(frozen=True)
class Stays:
    """`table` has `joined`, the `first` and `last` month at risk, `has_left`, and the `value` to group by."""

    table: TempTable
    observed: list[int] | None  # the months in which a departure would be seen; None means all
    first_cohort: int  # Whoever joined earlier enters late, and is in no cohort.
    notes: list[Message]


def grouping_inputs(history: History, contract: Contract, name: str) -> Inputs:
    """Return the column or formula that `--by` names, even if the models ignore it."""
    stored, source = history.newest.columns, Message("why_stored_extract", {"month": history.newest.name})
    name = require_name(source, name, [*stored, *contract.formulas], flag_remedy("--by"))
    if name in contract.formulas:
        return Inputs.all_of(contract, formulas=read_formulas(contract)).only([name])
    inputs = _column_inputs(contract, history.newest, name)
    if inputs.dates:
        raise InputError("cohorts_by_date", column=name)
    return inputs


def find_stays(db: Database, history: History, contract: Contract, by: Inputs | None = None) -> Stays:
    """Subscribers whose rows were removed have no `id`. With `by`, they are left out."""
    if history.newest.is_from_subscriptions:
        return _stays_of_subscriptions(db, history, by)
    return _stays_of_extracts(db, history, contract, by)


def _stays_of_subscriptions(db: Database, history: History, by: Inputs | None) -> Stays:
    """The table's dates give the whole history, also before the first snapshot."""
    context = {"newest": max(history.snapshots), "source": by and by.attributes[0].source}
    first_periods = replace(history.newest, table=FIRST_PERIODS)
    stored = db.local.fetch("engine/tables.selected", select=f"from {FIRST_PERIODS} limit 0").column_names
    is_from_start = by is None or all(source_of(name) in stored for name in by.extract_columns)
    snapshots = [first_periods] if is_from_start else [*history.snapshots.values()]
    with (by or Inputs(Contract(), ())).create_view(db, snapshots) as rows:
        table = db.create_temp_table(
            "lifetime/stays.of_subscriptions", rows=rows, is_from_start=is_from_start, **context
        )
    if by is None:
        table.append("lifetime/stays.removed")
    start = db.row("lifetime/stays.start_of_data", stays=table)
    if (start["missing_departures"] or 0) < MIN_MISSING_DEPARTURES:
        notes = [] if is_from_start else [Message("cohorts_by_snapshots")]
        return Stays(table, None, 0 if is_from_start else min(history.snapshots), notes)
    table.replace("lifetime/stays.observed_since", stays=table, month=start["month"])
    note = Message("cohorts_leavers_deleted", {"month": month_name(start["month"])})
    return Stays(table, None, start["month"], [note])


def _stays_of_extracts(db: Database, history: History, contract: Contract, by: Inputs | None) -> Stays:
    if not history.followed:
        raise NotEnoughDataError("cohorts_no_departures")
    tenure, snapshots = _find_tenure(db, history, contract), [*history.snapshots.values()]
    nothing = Inputs(contract, ())
    # The values of `by` in dropped months are gone, so it compares the subscribers of the kept months.
    months = [*(() if by else history.dropped), *history.snapshots]
    tenures = _column_inputs(contract, history.newest, tenure.name) if tenure else nothing
    with (
        tenures.create_view(db, snapshots) as tenure_rows,
        (by or nothing).create_view(db, snapshots) as group_rows,
    ):
        table = db.create_temp_table(
            "lifetime/stays.of_extracts",
            departures=history.departures_select(),
            tenure_rows=tenure_rows,
            tenure=tenure,
            tenure_source=tenure and source_of(tenure.name),
            group_rows=group_rows,
            source=by and by.attributes[0].source,
            stored=months,
            has_earlier=len(months) > len(snapshots),
        )
    if by is None:
        table.append("lifetime/stays.removed")
    notes = [*history.gaps()]
    if unknown := db.row("lifetime/stays.unknown_starts", stays=table)["count"]:
        notes.append(Message("cohorts_unknown_start", {"count": unknown}))
    if tenure and not contract.tenure:
        notes.append(Message("cohorts_tenure_found", {"column": tenure.name}))
    return Stays(table, [month + 1 for month in history.followed_among(months)], min(months), notes)


def _find_tenure(db: Database, history: History, contract: Contract) -> Clock | None:
    """Return the column that says when subscribers joined: a date, or a count of days or months."""
    if contract.tenure:
        inputs = _column_inputs(
            contract, history.newest, stored_name(contract.tenure, history.newest, "data.tenure")
        )
        (column,) = inputs.attributes
        if not column.is_numeric:
            raise SettingsError("cohorts_tenure_is_text", column=column.name)
        return next(iter(find_clocks(db, history, inputs)), Clock(column.name, 1, bool(inputs.dates)))
    inputs = Inputs.all_of(contract)
    inputs = inputs.only(name for name in inputs.names if find_name(name, history.newest.columns))
    return next(filter(_is_tenure, find_clocks(db, history, inputs)), None)


def _is_tenure(clock: Clock) -> bool:
    if clock.direction < 0 or clock.ticking < MIN_TENURE_TICKING or clock.on_joining is None:
        return False
    return 0 <= clock.on_joining <= (MAX_NEW_DAYS if clock.counts_days else MAX_NEW_MONTHS)


def _column_inputs(contract: Contract, snapshot: Snapshot, name: str) -> Inputs:
    spelling = contract.find(name) or name
    if contract.columns.get(spelling, "ignore") == "ignore":
        stored = snapshot.columns[find_name(name, snapshot.columns) or name]
        contract = contract.with_columns(contract.columns | {spelling: stored})
    return Inputs(contract, (spelling,))

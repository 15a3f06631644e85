"""Loading a further table that has one row for each subscriber, or for each subscriber and month."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from uuid import uuid4

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.dropped_months import without_dropped_months
from c45core.ingest.extracts import Action, find_difference
from c45core.ingest.joined_names import (
    is_label,
    joined_names,
    name_attributes,
    own_names,
    renaming_notes,
    without_columns,
)
from c45core.ingest.month_columns import require_month_columns
from c45core.ingest.schema_inference import SchemaInferrer, TypedPart, infer_schema
from c45core.ingest.snapshot_rows import MonthRows, SnapshotRows, group_by_snapshot
from c45core.ingest.snapshot_tables import store_snapshot
from c45core.ingest.validation import MIN_REFORMATTED_IDS, validate_snapshot
from c45core.reading.names import find_name, name_key
from c45core.reading.options import ColumnType
from c45core.reading.parts import Part
from c45core.reading.sources import Source
from c45core.warehouse.contract import Contract, JoinSettings
from c45core.warehouse.joins import (
    Join,
    JoinedTable,
    count_matches,
    drop_join,
    list_joins,
    record_join,
    update_joined_snapshots,
)
from c45core.warehouse.snapshots import Snapshot, current_snapshot, list_own_snapshots
from c45core.wording import Message

# These warnings say that an extract lacks a month, which a joined table may.
UNDATED_KEYS = ("load_no_month", "load_undated_dates")


@dataclass(frozen=True)
class JoinLoad:
    name: str
    settings: JoinSettings
    month: str | None = None
    replace: bool = False
    zone: str = "UTC"
    needs_month_column: bool = False  # The user has just named it.


@dataclass(frozen=True)
class Match:
    months: list[str]  # the snapshots that were compared
    subscribers: int
    matched: int


@dataclass(frozen=True)
class LoadedJoin:
    name: str
    months: list[str]  # none, for a table without months
    rows: int
    attributes: list[str]
    actions: list[Action]  # one for each month, or for the one export
    match: Match | None  # None while no snapshot is stored
    notes: list[Message]


def load_join(
    db: Database, sources: Sequence[Source], load: JoinLoad, contract: Contract, inferrer: SchemaInferrer
) -> tuple[LoadedJoin, Contract]:
    """Store all the sources' rows or none, and return the contract with the join's columns."""
    stored = list_joins(db).get(load.name)
    with db.local.transaction():
        table_contract, parts, attributes = _read(db, sources, load, stored, contract, inferrer)
        groups, notes = without_dropped_months(db, _group(db, parts, table_contract, load, stored))
        join = stored or Join(load.name, groups[0].month is not None, (), {})
        join = replace(join, attributes=attributes)
        snapshots = _joinable_snapshots(db, join)
        tables, actions = [], []
        for group in groups:
            new = store_snapshot(db, f"join_{uuid4().hex}", group, table_contract, 0, kind="join")
            notes += [*new.notices, *validate_snapshot(db, new, [], table_contract, is_confirmed=True)]
            add = _add_month if join.is_monthly else _add_export
            join, table, action = add(db, join, replace(new, notices=()), table_contract, load.replace)
            tables.append(table)
            actions.append(action)
        match = _match(db, join, tables, snapshots)
        record_join(db, join)
        update_joined_snapshots(db)

    known = stored.attributes if stored else {}
    added = {column: name for column, name in attributes.items() if column not in known}
    notes = [
        *(_about_attribute(note, attributes) for note in notes if _applies(note, is_first=stored is None)),
        *renaming_notes(join.name, added, contract.label),
        *_coverage_notes(join, tables, added, snapshots),
    ]
    loaded = LoadedJoin(
        name=join.name,
        months=[table.month for table in tables if table.month],
        rows=sum(table.rows for table in tables),
        attributes=[*dict.fromkeys(attributes[column] for table in tables for column in table.columns)],
        actions=actions,
        match=match,
        notes=[*dict.fromkeys(notes)],
    )
    return loaded, _with_join(contract, load, table_contract, attributes)


def remove_join(db: Database, name: str, contract: Contract) -> tuple[str, Contract]:
    """Drop a join and its rows. Return its name, and the contract without it."""
    joins = list_joins(db)
    if (found := find_name(name, [*joins, *contract.joins])) is None:
        raise InputError("join_unknown" if joins else "join_none_stored", join=name, stored=", ".join(joins))
    attributes = [*joins[found].attributes.values()] if found in joins else []
    if found in joins:
        drop_join(db, joins[found])
    # A range of a column that does not exist would stop the next run.
    ranges = {column: ends for column, ends in contract.ranges.items() if not find_name(column, attributes)}
    others = {other: settings for other, settings in contract.joins.items() if other != found}
    return found, without_columns(contract, attributes).model_copy(update={"joins": others, "ranges": ranges})


def _read(
    db: Database,
    sources: Sequence[Source],
    load: JoinLoad,
    stored: Join | None,
    contract: Contract,
    inferrer: SchemaInferrer,
) -> tuple[Contract, list[TypedPart], dict[str, str]]:
    """Read the sources as extracts with a contract of their own. Also return each column's attribute."""
    known = stored.attributes if stored else {}
    hints = _table_contract(contract, load.settings, known)
    parts = [part for source in sources for part in inferrer.parts(source, hints)]
    if load.needs_month_column:
        require_month_columns(parts, hints)
    settings = load.settings
    if stored is None and settings.month_column is None and _has_month_column(parts[0], contract):
        settings = settings.model_copy(update={"month_column": contract.month_column})

    headers = {name_key(header): header for part in reversed(parts) for header in part.fields}
    new = [header for header in headers.values() if not find_name(header, known)]
    attributes = known | name_attributes(
        load.name, new, [*own_names(db, contract), *joined_names(db), *contract.formulas]
    )
    table_contract = _table_contract(contract, settings, attributes)
    # The outcome must not come back as an attribute.
    labels: dict[str, ColumnType] = {column: "ignore" for column in new if is_label(column, contract.label)}
    table_contract = table_contract.with_columns(table_contract.columns | labels)
    table_contract, typed = infer_schema(db, parts, table_contract, needs_label=False)

    if not typed[0].conversions:
        raise InputError("join_no_columns", source=typed[0].part.title)
    for other in typed[1:]:
        if differing := sorted(other.conversions.keys() ^ typed[0].conversions.keys()):
            titles = {"source": typed[0].part.title, "other": other.part.title}
            raise InputError("join_files_differ", columns=", ".join(differing), **titles)
    return table_contract, typed, known | {column: attributes[column] for column in typed[0].conversions}


def _has_month_column(part: Part, contract: Contract) -> bool:
    """Whether a table has the extracts' month column, or their columns of the year and the month."""
    found = [find_name(name, part.fields) for name in contract.month_names]
    return bool(found) and bool(found[0] or all(found[1:]))


def _table_contract(contract: Contract, settings: JoinSettings, attributes: dict[str, str]) -> Contract:
    """Return what the workspace's contract says about a join's columns, under the names in its files."""
    names = {column: name for column, attribute in attributes.items() if (name := contract.find(attribute))}
    return Contract(
        id=settings.id,
        month_column=settings.month_column,
        reading=settings.reading,
        columns={column: contract.columns[name] for column, name in names.items()},
        formats={
            column: contract.formats[name] for column, name in names.items() if name in contract.formats
        },
        ranges={column: ends for column, name in names.items() if (ends := contract.range_of(name))},
    )


def _with_join(contract: Contract, load: JoinLoad, table: Contract, attributes: dict[str, str]) -> Contract:
    names = {column: contract.find(name) or name for column, name in attributes.items()}
    types = {name: table.columns[column] for column, name in names.items() if column in table.columns}
    formats = {name: table.formats[column] for column, name in names.items() if column in table.formats}
    settings = load.settings.model_copy(update={"month_column": table.month_column})
    update = {"formats": contract.formats | formats, "joins": contract.joins | {load.name: settings}}
    return contract.with_columns(contract.columns | types).model_copy(update=update)


def _group(
    db: Database, parts: Sequence[TypedPart], contract: Contract, load: JoinLoad, stored: Join | None
) -> list[SnapshotRows]:
    """Divide the rows into months. Files without a month are the parts of one export."""
    export = [SnapshotRows(load.name, None, [MonthRows(typed, [], load.zone) for typed in parts])]
    if stored and not stored.is_monthly:
        if load.month or any(typed.keys.months for typed in parts):
            raise InputError("join_has_no_months", join=load.name)
        return export  # A date in a file's name is only the day of its export.
    groups = group_by_snapshot(db, parts, contract, load.zone, load.month)
    if stored is None and groups[-1].month is None:
        return export
    if groups[0].month is None:
        raise InputError("join_needs_month", join=load.name, source=groups[0].month_rows[0].typed.part.title)
    return [replace(group, name=f"{load.name} {group.month}") for group in groups]


def _joinable_snapshots(db: Database, join: Join) -> list[Snapshot]:
    snapshots = list_own_snapshots(db)
    with_ids = [snapshot for snapshot in snapshots if snapshot.has_ids]
    if snapshots and not with_ids:
        raise InputError("join_needs_extract_ids")
    if join.is_monthly and snapshots and not any(snapshot.month for snapshot in with_ids):
        raise InputError("join_needs_dated_extracts", join=join.name)
    return with_ids


def _add_month(
    db: Database, join: Join, new: Snapshot, contract: Contract, may_replace: bool
) -> tuple[Join, Snapshot, Action]:
    old = next((table.content for table in join.tables if table.content.month == new.month), None)
    if old is not None:
        if (difference := find_difference(db, old, new, contract)) is None:
            _drop(db, new)
            return join, old, "unchanged"
        if not may_replace:
            about = {"join": join.name, "month": new.month, "source": new.source, "other": old.source}
            raise InputError("join_month_stored", difference=difference, **about)
        _drop(db, old)
    tables = [*(table for table in join.tables if table.content is not old), JoinedTable(new)]
    tables.sort(key=lambda table: table.content.month or "")
    return replace(join, tables=tuple(tables)), new, "replaced" if old else "loaded"


def _add_export(
    db: Database, join: Join, new: Snapshot, contract: Contract, may_replace: bool
) -> tuple[Join, Snapshot, Action]:
    """A new export serves the snapshots that are stored after it, unless it replaces all earlier exports."""
    if join.tables and not (may_replace and join.tables[1:]):
        last = join.tables[-1].content
        if find_difference(db, last, new, contract) is None:
            _drop(db, new)
            return join, last, "unchanged"
    snapshots = list_own_snapshots(db) if join.tables and not may_replace else []
    used = {table.table for snapshot in snapshots if (table := join.table_for(snapshot))}
    for earlier in join.tables:
        if earlier.content.table not in used:
            _drop(db, earlier.content)
    kept = [table for table in join.tables if table.content.table in used]
    after = max((snapshot.month for snapshot in snapshots if snapshot.month), default=None)
    files = tuple(snapshot.fingerprint for snapshot in snapshots if snapshot.month is None)
    export = JoinedTable(new, after, files) if kept else JoinedTable(new)
    action: Action = "replaced" if join.tables and not kept else "loaded"
    return replace(join, tables=(*kept, export)), new, action


def _drop(db: Database, table: Snapshot) -> None:
    db.local.execute("engine/tables.drop", table=table.table)


def _served(
    join: Join, tables: Sequence[Snapshot], snapshots: Sequence[Snapshot]
) -> list[tuple[Snapshot, Snapshot]]:
    """Return each snapshot that gets its values from one of the tables, with that table."""
    return [
        (snapshot, table) for snapshot in snapshots if (table := join.table_for(snapshot)) and table in tables
    ]


def _match(
    db: Database, join: Join, tables: Sequence[Snapshot], snapshots: Sequence[Snapshot]
) -> Match | None:
    """Count who has a row, and refuse ids that are not the subscribers'.

    Tables that serve no stored snapshot yet are compared with the newest.
    """
    if not snapshots:
        return None
    pairs = _served(join, tables, snapshots) or [(current_snapshot(snapshots), tables[-1])]
    matched = 0
    for snapshot, table in pairs:
        matched += (count := count_matches(db, snapshot, table))
        if count < min(snapshot.rows, table.rows):
            _refuse_reformatted_ids(db, snapshot, table)
    if not matched:
        snapshot, table = pairs[-1]
        examples = db.row("ingest/joins.example_ids", table=table.table, snapshot=snapshot.table)
        raise InputError(
            "join_matches_nobody",
            Message("quote_join_ids", examples),
            source=table.source,
            month=snapshot.name,
        )
    months = [snapshot.name for snapshot, _ in pairs]
    return Match(months, sum(snapshot.rows for snapshot, _ in pairs), matched)


def _refuse_reformatted_ids(db: Database, snapshot: Snapshot, table: Snapshot) -> None:
    ids = db.row("ingest/validation.reformatted_ids", previous=snapshot.table, current=table.table)
    if ids["reformatted"] >= min(MIN_REFORMATTED_IDS, snapshot.rows / 2, table.rows / 2):
        stored, joined = ids["example"]
        raise InputError(
            "join_ids_reformatted",
            Message("quote_join_ids", {"joined": joined, "stored": stored}),
            count=ids["reformatted"],
            source=table.source,
            month=snapshot.name,
        )


def _applies(note: Message, *, is_first: bool) -> bool:
    return note.key not in UNDATED_KEYS and not (is_first and note.key == "load_new_column")


def _about_attribute(note: Message, attributes: dict[str, str]) -> Message:
    """Name a column as churn.yml does, since that is where a warning sends the user."""
    if (name := attributes.get(note.values.get("column", ""))) is None:
        return note
    return replace(note, values=note.values | {"column": name})


def _coverage_notes(
    join: Join, tables: Sequence[Snapshot], added: dict[str, str], snapshots: Sequence[Snapshot]
) -> Iterator[Message]:
    """Say which stored months, and which dates, the load gives no value."""
    if join.is_monthly:
        lacking = [each.month for each in snapshots if each.month and each.month not in join.months]
        if lacking:
            months = lacking if len(lacking) <= 3 else [lacking[0], "...", lacking[-1]]
            yield Message("join_lacks_months", {"join": join.name, "months": ", ".join(months)})
        return
    if snapshots and not _served(join, tables, snapshots):
        yield Message("join_export_for_later", {"join": join.name})
    for column, kind in tables[0].columns.items():
        if kind == "date" and column in added:
            yield Message("join_later_dates", {"join": join.name, "column": added[column]})

"""Loading extracts into the warehouse: all of them, or none."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from c45core.engine.database import Database
from c45core.engine.duck import open_duckdb
from c45core.errors import InputError, SettingsError
from c45core.ingest.dropped_months import without_dropped_months
from c45core.ingest.join_advice import advise_join
from c45core.ingest.joined_names import rejoin, without_joined_columns
from c45core.ingest.key_columns import require_flagged_columns
from c45core.ingest.month_columns import month_columns, months_of
from c45core.ingest.schema_inference import InferredSchema, SchemaInferrer
from c45core.ingest.snapshot_rows import SnapshotRows, group_by_snapshot
from c45core.ingest.snapshot_tables import store_snapshot
from c45core.ingest.validation import validate_snapshot
from c45core.progress import stage
from c45core.reading.months import parse_month
from c45core.reading.names import find_name
from c45core.reading.parts import scratch_folder
from c45core.reading.sources import Source
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.joins import unjoined_warnings
from c45core.warehouse.snapshots import (
    Snapshot,
    current_snapshot,
    drop_snapshot,
    get_snapshot,
    list_own_snapshots,
    next_load,
    record_snapshot,
    snapshots_select,
)
from c45core.wording import Message

Action = Literal["loaded", "unchanged", "labelled", "replaced"]


@dataclass(frozen=True)
class Load:
    snapshot: Snapshot
    action: Action


@dataclass(frozen=True)
class IngestResult:
    contract: Contract  # with the files' new columns and formats
    loads: list[Load]
    warnings: list[Message]

    @property
    def current(self) -> Snapshot:
        """The snapshot to score. An undated, unlabelled file is preferred, whatever the files' order."""
        snapshots = [load.snapshot for load in self.loads]
        unlabelled = [snapshot for snapshot in snapshots if snapshot.month is None and not snapshot.labelled]
        return current_snapshot(unlabelled or snapshots)


def ingest(
    db: Database,
    sources: Sequence[Source],
    contract: Contract,
    *,
    month: str | None = None,
    default_month: str | None = None,
    replace: bool = False,
    confirm: bool = False,
    inferrer: SchemaInferrer | None = None,
    zone: str = "UTC",
    new_flags: Collection[str] = (),
) -> IngestResult:
    """Store each month, or each undated file, as a snapshot.

    `default_month` is the month of a file that names none. `inferrer` may have read the sources already.
    `zone` applies to a month column of timestamps. `new_flags` says which of `label` and `month_column`
    the user has just named.
    """
    month, default_month = month and parse_month(month), default_month and parse_month(default_month)
    before = contract
    with scratch_folder(db) as scratch, db.local.transaction():
        # Once there is an extract, the extracts define the subscribers, and the logs no longer do.
        for snapshot in list_own_snapshots(db):
            if snapshot.is_from_logs:
                drop_snapshot(db, snapshot)
            elif snapshot.is_from_subscriptions:
                raise SettingsError("extracts_beside_subscriptions")
        with stage(0 if inferrer and inferrer.has_read(sources) else 0.6):
            contract, parts = infer_extract_schema(db, sources, contract, inferrer or SchemaInferrer(scratch))
        require_flagged_columns([typed.part for typed in parts], contract, new_flags)
        loads: list[Load] = []
        groups = group_by_snapshot(db, parts, contract, zone, month, default_month)
        groups, skipped = without_dropped_months(db, groups)
        with stage(1):
            for group in groups:
                load = next_load(db)
                with stage(0.8 / len(groups)):
                    new = store_snapshot(db, f"snapshot_{load}", group, contract, load)
                with stage(0.2 / len(groups)):
                    if not confirm and (advice := advise_join(db, new, [load.snapshot for load in loads])):
                        raise InputError("load_join_or_confirm", advice=advice)
                    loads.append(_reconcile(db, new, group, contract, replace, confirm))
        contract, notes = rejoin(db, before, contract)
    for each in loads:
        # A month's joined tables may still come, so only scoring warns that they are absent.
        notes += unjoined_warnings(db, each.snapshot.name, with_absent=False)
    warnings = list(
        dict.fromkeys([*(notice for load in loads for notice in load.snapshot.notices), *skipped, *notes])
    )
    return IngestResult(contract, [_with_joined_columns(db, load) for load in loads], warnings)


def _with_joined_columns(db: Database, load: Load) -> Load:
    snapshot = get_snapshot(db, load.snapshot.name)
    return Load(replace(snapshot, notices=load.snapshot.notices), load.action)


def infer_extract_schema(
    db: Database, sources: Sequence[Source], contract: Contract, inferrer: SchemaInferrer
) -> InferredSchema:
    contract = without_joined_columns(db, contract)
    labels = [snapshot.label_column or "" for snapshot in list_own_snapshots(db) if not snapshot.is_from_logs]
    # The current month has no label yet. But a label column that no file ever had is a typing mistake.
    needs_label = find_name(contract.label or "", labels) is None if labels else not contract.columns
    return inferrer.infer(db, sources, contract, needs_label=needs_label)


def months_in(path: Path, contract: Contract, inferrer: SchemaInferrer, zone: str) -> list[str]:
    """Return the months that a file or folder holds, by its month column or else its name."""
    parts = inferrer.parts(path, contract)
    with open_duckdb() as db:
        columns = zip(parts, month_columns(db, parts, contract), strict=True)
        months = {
            month for part, names in columns for month in months_of(db, part, names, contract, None, zone)
        }
    return sorted(filter(None, months))


def _reconcile(
    db: Database, new: Snapshot, group: SnapshotRows, contract: Contract, may_replace: bool, confirm: bool
) -> Load:
    """Validate a new snapshot. Keep either it or the stored snapshot of that name, and drop the other."""
    snapshots = list_own_snapshots(db)
    stored = next((snapshot for snapshot in snapshots if snapshot.name == new.name), None)
    action = "loaded" if stored is None else _choose_action(db, stored, new, group, contract, may_replace)
    is_confirmed = confirm or action in ("unchanged", "labelled")
    warnings = validate_snapshot(db, new, snapshots, contract, is_confirmed=is_confirmed)
    if action == "loaded" and not confirm and (advice := advise_join(db, new, snapshots)):
        warnings.insert(0, advice)
    new = replace(new, notices=(*new.notices, *warnings))
    if stored is not None:
        if action == "unchanged":
            db.local.execute("engine/tables.drop", table=new.table)
            return Load(replace(stored, notices=new.notices), action)
        if action == "labelled":
            db.local.execute("ingest/extracts.keep_labels", stored=stored.table, incoming=new.table)
            summary = db.row("warehouse/loads.summary", table=new.table, sources=[])
            summary["fingerprint"] = stored.fingerprint
            new = replace(new, **summary)
        db.local.execute("engine/tables.drop", table=stored.table)
    record_snapshot(db, new, action)
    return Load(new, action)


def _choose_action(
    db: Database, stored: Snapshot, new: Snapshot, group: SnapshotRows, contract: Contract, may_replace: bool
) -> Action:
    """Decide what loading a snapshot again does. Other content for a stored month needs --replace."""
    difference = find_difference(db, stored, new, contract)
    if difference is None:
        labels = db.row("ingest/extracts.label_changes", stored=stored.table, incoming=new.table)
        if labels["changed"]:
            difference = Message("load_labels_differ", {"count": labels["changed"]})
        elif not (labels["removed"] and may_replace):
            return "labelled" if labels["added"] else "unchanged"
    if stored.month is not None and not may_replace:
        if advice := advise_join(db, new, [stored]):
            raise InputError("load_join_or_replace", advice=advice)
        # --month cannot overrule a month column, so it is no remedy for a file that has one.
        raise InputError(
            "load_month_stored" if group.month_column else "load_month_stored_or_misnamed",
            month=stored.month,
            other=stored.source,
            source=new.source,
            difference=difference,
        )
    return "replaced"


def find_difference(db: Database, stored: Snapshot, new: Snapshot, contract: Contract) -> Message | None:
    """Say how ids and attributes differ. Today's types apply to both, so a corrected type is no change."""
    if (rows := db.count_rows(stored.table)) != new.rows:  # `stored.rows` includes erased subscribers.
        return Message("load_rows_differ", {"rows": new.rows, "stored": rows})
    if stored.fingerprint == new.fingerprint:
        return None
    # A column that one snapshot lacks counts as empty there. An ignored column, which can still be a
    # campaign's value column, is compared as it was stored.
    columns = {source_of(column.name): column for column in (*new.stored_columns, *stored.stored_columns)}
    in_use = {source_of(name): kind for name, kind in contract.columns.items() if kind != "ignore"}
    types = {column.name: in_use.get(source, column.type) for source, column in columns.items()}
    contract = contract.model_copy(update={"columns": types, "ranges": {}})

    def fingerprint(snapshot: Snapshot) -> object:
        # Any month will do. Without a month, dates would be missing and would not be compared.
        select = snapshots_select(db, [replace(snapshot, month="2000-01")], contract, None)
        with db.create_temp_view("engine/tables.selected", select=select) as rows:
            return db.row("warehouse/loads.summary", table=rows, sources=[*columns])["fingerprint"]

    if fingerprint(stored) == fingerprint(new):
        return None
    has_same_columns = len(columns) == len(stored.columns) == len(new.columns)
    return Message("load_values_differ" if has_same_columns else "load_columns_differ")

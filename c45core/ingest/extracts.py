"""Loading extracts into the warehouse: all of them, or none."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from c45core.engine.database import Database
from c45core.engine.duck import open_duckdb
from c45core.errors import InputError
from c45core.ingest.key_columns import require_flagged_columns
from c45core.ingest.month_columns import month_columns, months_of
from c45core.ingest.schema_inference import InferredSchema, SchemaInferrer, TypedPart
from c45core.ingest.snapshot_tables import MonthRows, check_ids, store_slices
from c45core.ingest.validation import review
from c45core.progress import stage
from c45core.reading.months import parse_month
from c45core.reading.names import find_name
from c45core.reading.notices import Notice
from c45core.reading.parts import scratch_folder
from c45core.reading.sources import Source
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import (
    Snapshot,
    current_snapshot,
    drop_snapshot,
    list_snapshots,
    next_load,
    record_snapshot,
    snapshot_view,
)

Action = Literal["loaded", "unchanged", "labelled", "replaced"]


@dataclass(frozen=True)
class Load:
    snapshot: Snapshot
    action: Action


@dataclass(frozen=True)
class IngestResult:
    contract: Contract  # completed by what the files showed
    loads: list[Load]
    warnings: list[Notice]

    @property
    def current(self) -> Snapshot:
        """The one to score. A file that is undated and unlabelled is it, whatever the files' order."""
        snapshots = [load.snapshot for load in self.loads]
        return current_snapshot(
            [one for one in snapshots if one.month is None and not one.labelled] or snapshots
        )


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
    examiner: SchemaInferrer | None = None,  # OLD -> ingest(inferrer=)
) -> IngestResult:
    """Store each month, or undated file, as a snapshot. `default_month` serves a file that names none.

    `inferrer` is one that may have seen the sources already. `zone` is that of a month column of timestamps.
    `new_flags` are those of `label` and `month_column` that the user has just named.
    """
    inferrer = inferrer or examiner
    month, default_month = month and parse_month(month), default_month and parse_month(default_month)
    with scratch_folder(db) as scratch, db.local.transaction():
        # From the first extract on, the extracts say who the subscribers are.
        for made in (one for one in list_snapshots(db) if one.is_from_logs):
            drop_snapshot(db, made)
        with stage(0 if inferrer and inferrer.has_read(sources) else 0.6):
            contract, parts = infer_extract_schema(db, sources, contract, inferrer or SchemaInferrer(scratch))
        require_flagged_columns([one.part for one in parts], contract, new_flags)
        loads, groups = [], _group(db, parts, contract, month, default_month, zone)
        with stage(1):
            for (its_month, name), slices in groups:
                load = next_load(db)
                with stage(0.8 / len(groups)):
                    arrived = _store(db, f"snapshot_{load}", name, its_month, slices, contract, load)
                with stage(0.2 / len(groups)):
                    loads.append(_settle(db, arrived, contract, may_replace=replace, is_confirmed=confirm))
    warnings = list(dict.fromkeys(notice for load in loads for notice in load.snapshot.notices))
    return IngestResult(contract, loads, warnings)


def infer_extract_schema(
    db: Database, sources: Sequence[Source], contract: Contract, inferrer: SchemaInferrer
) -> InferredSchema:
    extracts = [one for one in list_snapshots(db) if not one.is_from_logs]
    return inferrer.infer(db, sources, contract, needs_label=_needs_label(contract, extracts))


def months_in(path: Path, contract: Contract, inferrer: SchemaInferrer, zone: str = "UTC") -> list[str]:
    """Return the months that a file or folder holds, by its month column or else its name."""
    parts = inferrer.parts(path, contract)
    with open_duckdb() as db:
        columns = zip(parts, month_columns(db, parts, contract), strict=True)
        months = {
            month for part, names in columns for month in months_of(db, part, names, contract, None, zone)
        }
    return sorted(filter(None, months))


def store_separately(
    db: Database,
    prefix: str,
    parts: Sequence[TypedPart],
    contract: Contract,
    month: str | None,
    zone: str = "UTC",
) -> list[Snapshot]:
    """Store each month of the parts in a table of its own, which is none of the workspace's months."""
    groups = _group(db, parts, contract, month and parse_month(month), None, zone)
    return [
        _store(db, f"{prefix}_{position}", name, its_month, slices, contract, load=0)
        for position, ((its_month, name), slices) in enumerate(groups)
    ]


def _store(
    db: Database,
    table: str,
    name: str,
    month: str | None,
    slices: Sequence[MonthRows],
    contract: Contract,
    load: int,
) -> Snapshot:
    columns = store_slices(db, table, slices, contract)
    if contract.id:
        check_ids(db, table, slices, contract)
    parts = [one.examined for one in slices]
    summary = _summary(db, table, [column.name for column in columns])
    notices = [notice for one in parts for notice in one.notices]
    if month is None and contract.month_column:
        text = (
            f"{name} has neither the month column '{contract.month_column}' nor a month in its name, so "
            "it is stored without a month. Check `data.month_column` in churn.yml, or pass --month."
        )
        notices.append(Notice("no_month", contract.month_column, None, text))
    return Snapshot(
        name=name,
        month=month,
        table=table,
        has_ids=contract.id is not None,
        label_column=parts[0].roles.label,
        stored_columns=columns,
        notices=tuple(notices),
        source=", ".join(one.part.title for one in parts),
        loaded_at=datetime.now(UTC).replace(tzinfo=None),
        load=load,
        stayer_labels=tuple(
            sorted({cell for one in parts for cell, left in one.roles.labels.items() if not left})
        ),
        **summary,
    )


def _needs_label(contract: Contract, snapshots: Sequence[Snapshot]) -> bool:
    """A current month has no label yet. But a name that no file ever had is a slip."""
    if not snapshots:
        return not contract.columns
    return find_name(contract.label or "", (one.label_column or "" for one in snapshots)) is None


def _group(
    db: Database,
    parts: Sequence[TypedPart],
    contract: Contract,
    month: str | None,
    default: str | None,
    zone: str,
) -> list[tuple[tuple[str | None, str], list[MonthRows]]]:
    groups: dict[tuple[str | None, str], list[MonthRows]] = {}
    for one in parts:
        for found, cells in months_of(db, one.part, one.roles.months, contract, month, zone).items():
            its_month = found or default
            groups.setdefault((its_month, its_month or one.part.origin.group), []).append(
                MonthRows(one, cells, zone)
            )
    return sorted(groups.items(), key=lambda group: group[0][0] or "")


def _summary(db: Database, table: str, names: Sequence[str]) -> dict[str, Any]:
    return db.fetch("warehouse/loads.summary", table=table, sources=list(map(source_of, names))).to_pylist()[
        0
    ]


def _settle(
    db: Database, arrived: Snapshot, contract: Contract, *, may_replace: bool, is_confirmed: bool
) -> Load:
    """Keep the arrived table or the stored one of that name, and drop the other."""
    snapshots = list_snapshots(db)
    stored = next((one for one in snapshots if one.name == arrived.name), None)
    action = "loaded" if stored is None else _compare(db, stored, arrived, contract, may_replace)
    is_accepted = is_confirmed or action in ("unchanged", "labelled")
    notices = review(db, arrived, snapshots, contract, is_confirmed=is_accepted)
    arrived = replace(arrived, notices=(*arrived.notices, *notices))
    if stored is not None and action == "unchanged":
        db.local.execute("engine/tables.drop", table=arrived.table)
        return Load(replace(stored, notices=arrived.notices), action)
    if stored is not None and action == "labelled":
        db.local.execute("warehouse/loads.keep_labels", stored=stored.table, arrived=arrived.table)
        summary = _summary(db, arrived.table, [])
        summary["fingerprint"] = stored.fingerprint
        arrived = replace(arrived, **summary)
    if stored is not None:
        db.local.execute("engine/tables.drop", table=stored.table)
    record_snapshot(db, arrived, action)
    return Load(arrived, action)


def _compare(
    db: Database, stored: Snapshot, arrived: Snapshot, contract: Contract, may_replace: bool
) -> Action:
    difference = _difference(db, stored, arrived, contract)
    if difference is None:
        labels = db.row("warehouse/loads.label_changes", stored=stored.table, arrived=arrived.table)
        if labels["changed"]:
            difference = f"{labels['changed']:,} label(s) differ"
        elif not (labels["removed"] and may_replace):
            return "labelled" if labels["added"] else "unchanged"
    if stored.month is not None and not may_replace:
        raise InputError(
            f"{stored.month} is stored already, from {stored.source}, and {arrived.source} has other "
            f"content: {difference}. Pass --replace if it is the corrected month. If it is another part of "
            "the month, give all the parts together; if it is another month, name that with --month."
        )
    return "replaced"


def _difference(db: Database, stored: Snapshot, arrived: Snapshot, contract: Contract) -> str | None:
    """Say how ids and attributes differ. Both are read by today's types: a corrected type is no change."""
    if stored.rows != arrived.rows:
        return f"{arrived.rows:,} rows against {stored.rows:,}"
    if stored.fingerprint == arrived.fingerprint:
        return None
    # A column that one of them lacks counts as empty there. An ignored one, which can still be a campaign's
    # value column, is compared as it was stored.
    columns = {source_of(one.name): one for one in (*arrived.stored_columns, *stored.stored_columns)}
    in_use = {source_of(name): kind for name, kind in contract.columns.items() if kind != "ignore"}
    types = {one.name: in_use.get(source, one.type) for source, one in columns.items()}
    fingerprints = set()
    for snapshot in (stored, arrived):
        # Any month serves: without one, dates would not be compared.
        dated = replace(snapshot, month="2000-01")
        snapshot_view(db, "compared", [dated], contract.model_copy(update={"columns": types, "ranges": {}}))
        fingerprints.add(_summary(db, "compared", list(types))["fingerprint"])
    db.drop("compared")
    if len(fingerprints) == 1:
        return None
    is_alike = len(columns) == len(stored.columns) == len(arrived.columns)
    return "ids or values differ" if is_alike else "the columns differ"


Ingested = IngestResult  # OLD
examine = infer_extract_schema  # OLD
store_apart = store_separately  # OLD

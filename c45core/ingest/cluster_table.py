"""Loading a Spark table as snapshots, or as a log of events. The rows stay on the cluster."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f

from c45core.engine.database import NO_ROWS, ROWS, Database
from c45core.engine.queries import render
from c45core.engine.spark import is_path
from c45core.engine.spark.database import SparkDatabase
from c45core.engine.spark.frames import DUCKDB_BATCH_ROWS, map_frame, map_with_duckdb, query_batch, read_place
from c45core.errors import InputError
from c45core.ingest.event_files import LogLoad, empty_columns, has_typed_keys, typed_events
from c45core.ingest.events import EventBatch, add_batch
from c45core.ingest.extracts import Action, IngestResult, Load, infer_extract_schema
from c45core.ingest.key_columns import MAX_LABEL_SPELLINGS, require_flagged_columns
from c45core.ingest.month_columns import MAX_MONTH_SPELLINGS, month_in_cell
from c45core.ingest.schema_inference import InferredSchema, SchemaInferrer
from c45core.ingest.validation import check_anomalies
from c45core.reading.cells import column_text
from c45core.reading.folders import refuse_table_folders
from c45core.reading.months import month_in_name, parse_month
from c45core.reading.names import find_name, flag_remedy, require_name
from c45core.reading.options import convert_query
from c45core.reading.parts import scratch_folder
from c45core.reading.phrases import quote_cell
from c45core.records import digest, utc_now
from c45core.warehouse.cluster import UNRECORDED_PREFIX
from c45core.warehouse.contract import Contract, LogSettings, source_of
from c45core.warehouse.erased import erased_hashes, erasure_key
from c45core.warehouse.retention import first_kept_month, is_dropped
from c45core.warehouse.snapshots import Snapshot, StoredColumn, list_snapshots, next_load, record_snapshot
from c45core.wording import Message

# Enough rows to settle the columns' types, and few enough to bring to the driver.
SAMPLE_ROWS = 50_000
# The name under which DuckDB, on an executor, sees the batch of rows that it converts.
BATCH = "batch"


class SourceTable:
    """A Spark table of extracts. `months` describes them, and `store` converts them as a file's are."""

    def __init__(
        self, db: Database, source: str, contract: Contract, new_flags: Collection[str] = ()
    ) -> None:
        assert isinstance(db, SparkDatabase)
        self._db, self._source = db, source
        self._name = PurePosixPath(source).name.removesuffix(".parquet") if is_path(source) else source
        rows = _read_source(db, source)
        # Columns get the field names of a `Part`, so that no name of the user's needs quoting.
        self._rows = rows.toDF(*(f"c{position}" for position in range(len(rows.columns))))
        self.contract, (self._typed,) = self._infer_schema(rows.columns, contract)
        require_flagged_columns([self._typed.part], self.contract, new_flags)
        self._month_cells: dict[str, set[str]] = defaultdict(set)  # the cells that name each month

    def months(self, month: str | None = None, default_month: str | None = None) -> list[Snapshot]:
        """Describe the months up to `month`, in one scan. A table without a month column is that month."""
        keys, fields = self._typed.keys, self._typed.part.fields
        is_undated, label = not keys.months, fields.get(keys.label or "")
        month = month if is_undated and month == self._name else month and parse_month(month)
        only_month = (
            is_undated and month != self._name and (month or month_in_name(self._name) or default_month)
        )
        # A null adds nothing to the hash, so a new column does not change the months before it.
        cells = [
            f.concat(f.lit(source_of(name)), f.col(field).cast("string"))
            for name, field in sorted(fields.items())
            if name not in (keys.label, *keys.months)
        ]
        groups = self._rows.groupBy(
            self._month_cell().alias("cell"), (f.col(label) if label else f.lit("")).alias("label")
        )
        hashes = {"cells": f.xxhash64(*cells), "ids": f.xxhash64(f.col(self._field(keys.id)).cast("string"))}
        sums = [f.sum(each.cast("decimal(20, 0)")).alias(name) for name, each in hashes.items()]
        counts = groups.agg(f.count("*").alias("rows"), *sums).limit(MAX_MONTH_SPELLINGS).toArrow()
        totals: dict[str, Counter[tuple[str, int | None]]] = defaultdict(Counter)
        texts = column_text(counts["label"].combine_chunks()).to_pylist()
        for row, text in zip(counts.to_pylist(), texts, strict=True):
            name = only_month or self._name if is_undated else month_in_cell(row["cell"] or "", keys.months)
            if name is None or len(counts) == MAX_MONTH_SPELLINGS:
                raise InputError(
                    "load_table_invalid_month",
                    quote_cell(row["cell"]),
                    source=self._source,
                    column=",".join(keys.months),
                )
            self._month_cells[name].add(row["cell"])
            totals[name].update({(each, keys.labels.get(text)): int(row[each]) for each in ("rows", *hashes)})
        if month and month not in totals:
            raise InputError("warehouse_month_not_in_table", month=month, stored=", ".join(sorted(totals)))
        names = [name for name in sorted(totals) if name <= (month or name)]
        return [self._describe(name, bool(only_month or keys.months), totals[name]) for name in names]

    def store(self, months: Sequence[Snapshot], *, may_replace: bool, confirm: bool) -> IngestResult:
        """Convert, validate and store those of the months that are new or have changed."""
        if not (kept := [month for month in months if not is_dropped(self._db, month.month)]):
            raise InputError("retention_only_dropped", source=self._source, first=first_kept_month(self._db))
        loads = [self._store_month(month, may_replace, confirm) for month in kept]
        notices = (notice for load in loads for notice in load.snapshot.notices)
        return IngestResult(self.contract, loads, [*dict.fromkeys(notices)])

    def _describe(self, name: str, is_dated: bool, totals: Counter[tuple[str, int | None]]) -> Snapshot:
        keys, prefix = self._typed.keys, "" if self._db.keeps_records else UNRECORDED_PREFIX
        return Snapshot(
            name=name,
            month=name if is_dated else None,
            table="",
            rows=sum(totals["rows", label] for label in (0, 1, None)),
            labelled=totals["rows", 0] + totals["rows", 1],
            churned=totals["rows", 1],
            has_ids=True,
            fingerprint=prefix + digest(sum(totals["cells", label] for label in (0, 1, None))),
            label_fingerprint=digest(totals["ids", 0], totals["ids", 1]),
            label_column=keys.label,
            stored_columns=tuple(
                StoredColumn(column, conversion.type, has_strays=conversion.type != "category")
                for column, conversion in self._typed.conversions.items()
            ),
            notices=tuple(self._typed.notices),
            source=self._source,
            loaded_at=utc_now(),
            load=0,
            stayer_labels=tuple(sorted(cell for cell, left in keys.labels.items() if not left)),
        )

    def _store_month(self, new: Snapshot, may_replace: bool, confirm: bool) -> Load:
        db, snapshots = self._db, list_snapshots(self._db)
        stored = next((snapshot for snapshot in snapshots if snapshot.name == new.name), None)
        is_same = stored is not None and stored.fingerprint == new.fingerprint
        if stored and is_same and stored.label_fingerprint == new.label_fingerprint:
            return Load(replace(stored, notices=()), "unchanged")
        may_replace = may_replace or new.month is None
        if stored and not (is_same or may_replace):
            raise self._stored_already(stored, Message("load_values_differ"))
        anomalies = check_anomalies(new, snapshots, self.contract, is_confirmed=confirm or is_same)
        load = next_load(db)
        new = replace(new, table=f"snapshot_{load}", load=load, notices=(*new.notices, *anomalies))
        with db.create_frame_view(self._converted(new.name)) as rows:
            with db.create_local_table(NO_ROWS, table=rows) as empty:
                select = render(ROWS, table=empty)
                db.local.execute("ingest/extracts.store_part", table=new.table, select=select, is_first=True)
            db.store(new.table, {}, ROWS, table=rows)
        self._check_ids(new)
        action: Action = "replaced" if stored else "loaded"
        if stored:
            labels = db.row("ingest/extracts.label_changes", stored=stored.table, incoming=new.table)
            if (count := labels["changed"] + labels["removed"]) and not may_replace:
                raise self._stored_already(stored, Message("load_labels_differ", {"count": count}))
            action = "labelled" if is_same and not count else action
            db.store(stored.table, {}, NO_ROWS, table=stored.table)
            db.local.execute("engine/tables.drop", table=stored.table)
        record_snapshot(db, new, action)
        return Load(new, action)

    def _stored_already(self, stored: Snapshot, difference: Message) -> InputError:
        return InputError(
            "load_table_month_stored", month=stored.name, source=self._source, difference=difference
        )

    def _check_ids(self, snapshot: Snapshot) -> None:
        faults = self._db.row("warehouse/ids.count_faults", table=snapshot.table)
        about = {"source": self._source, "month": snapshot.name, "column": self.contract.id}
        if faults["blank"]:
            raise InputError("load_table_blank_ids", count=faults["blank"], **about)
        if faults["repeated"]:
            key = (
                "load_table_repeated_ids" if self._typed.keys.months else "load_table_repeated_ids_or_months"
            )
            raise InputError(key, count=faults["repeated"], **about)

    def _infer_schema(self, names: list[str], contract: Contract) -> InferredSchema:
        """Infer types and formats from a sample of the subscribers, as for a file of those rows."""
        id_name = require_name(self._source, contract.id or "", names, flag_remedy("--id"))
        if not (count := self._rows.count()):
            raise InputError("load_table_no_rows", source=self._source)
        sample = self._rows.where(f.xxhash64(f"c{names.index(id_name)}") % (1 + count // SAMPLE_ROWS) == 0)
        sample = sample.limit(2 * SAMPLE_ROWS)
        if count >= SAMPLE_ROWS and (label := find_name(contract.label or "", names)):
            # A rare label must not be read as unknown just because the sample lacks it.
            spellings = self._rows.select(f"c{names.index(label)}").distinct().limit(MAX_LABEL_SPELLINGS)
            sample = sample.unionByName(spellings, allowMissingColumns=True)
        warehouse = self._db.local
        with scratch_folder(warehouse) as scratch:
            path = scratch / (re.sub(r"\W", "_", self._name) + " (sample).parquet")
            pq.write_table(sample.toArrow().rename_columns(names), path)
            return infer_extract_schema(warehouse, [path], contract, SchemaInferrer(scratch))

    def _converted(self, month: str) -> DataFrame:
        keys = self._typed.keys
        # A column that is clean in the sample may have untidy cells elsewhere.
        conversions = [
            replace(conversion, is_clean=False, keeps_unparsed=conversion.type != "category")
            for conversion in self._typed.conversions.values()
        ]
        fields = {"id": self._field(keys.id), "label": self._field(keys.label)}
        cells = render("ingest/part_cells", rows=BATCH, labels=keys.labels, month_cells=(), **fields)
        select = convert_query(cells, ["id", "label"], conversions, self.contract.reading)
        rows = self._rows.where(self._month_cell().isin(*sorted(self._month_cells[month]))).select(
            *filter(None, fields.values()), *(conversion.field for conversion in conversions)
        )
        rows = map_frame(rows, partial(_convert_cells, select), DUCKDB_BATCH_ROWS)
        if key := erasure_key(self._db):
            rows = rows.where(
                f.isnull("id") | ~f.sha2(f.concat(f.lit(key), "id"), 256).isin(erased_hashes(self._db))
            )
        return rows

    def _month_cell(self) -> Column:
        fields = map(self._field, self._typed.keys.months)
        return f.concat_ws("|", *(f.col(field).cast("string") for field in fields))

    def _field(self, name: str | None) -> str:
        return self._typed.part.fields.get(name or "", "")


def _read_source(db: SparkDatabase, source: str) -> DataFrame:
    if is_path(source) and "://" not in source:
        refuse_table_folders([Path(source).resolve()])
    try:
        return read_place(db.session, source)
    except AnalysisException as error:
        raise InputError(
            "load_spark_path_missing" if is_path(source) else "load_spark_table_missing",
            source=source,
            reason=error.getCondition(),
        ) from None


def _convert_cells(select: str, batch: pa.Table) -> pa.Table:
    texts = [column_text(column.combine_chunks()) for column in batch.columns]
    return query_batch(BATCH, select, pa.table(texts, names=batch.column_names))


def load_cluster_events(
    db: SparkDatabase, place: str, load: LogLoad, inferrer: SchemaInferrer
) -> tuple[EventBatch, LogSettings]:
    """Summarise a log whose events stay on the cluster, and store the summaries in the warehouse."""
    rows, settings = _read_source(db, place), load.settings
    sample = rows.limit(SAMPLE_ROWS).toArrow()
    if not has_typed_keys(sample.schema, settings):
        raise InputError("log_untyped_table", source=place, id=settings.id, time=settings.time)
    for field in empty_columns(sample):
        later = rows.where(rows["`" + field.name.replace("`", "``") + "`"].isNotNull())
        sample = pa.concat_tables([sample, later.limit(SAMPLE_ROWS).toArrow()])
    events = typed_events(db.local, sample, BATCH, "events", load, inferrer)
    with db.create_frame_table(map_with_duckdb(rows, BATCH, events.select)) as converted:
        return add_batch(db, load, converted, replace(events, title=place)), events.settings

"""Loading a Spark table as snapshots, or as a log of events. The rows stay on the cluster."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f

from c45core.engine.database import ROWS, TempTable
from c45core.engine.queries import render
from c45core.engine.spark import is_path
from c45core.engine.spark.database import SparkDatabase
from c45core.engine.spark.frames import DUCKDB_BATCH_ROWS, map_frame, map_with_duckdb, query_batch, read_place
from c45core.errors import InputError
from c45core.ingest.event_files import LogLoad, empty_columns, has_typed_keys, typed_events
from c45core.ingest.events import EventBatch, add_batch
from c45core.ingest.key_columns import MAX_LABEL_SPELLINGS
from c45core.ingest.month_columns import MAX_MONTH_SPELLINGS, month_in_cell
from c45core.ingest.schema_inference import InferredSchema, SchemaInferrer
from c45core.ingest.validation import ONE_CLASS_KEYS, find_anomalies
from c45core.reading.cells import column_text
from c45core.reading.folders import refuse_table_folders
from c45core.reading.months import month_in_name
from c45core.reading.names import find_name, flag_remedy, require_name
from c45core.reading.options import convert_query
from c45core.reading.parts import scratch_folder
from c45core.reading.phrases import quote_cell
from c45core.records import utc_now
from c45core.warehouse.contract import Contract, LogSettings
from c45core.warehouse.snapshots import Snapshot, StoredColumn, list_snapshots, record_snapshot
from c45core.wording import Message

# Enough rows to settle the columns' types, and few enough to bring to the driver.
SAMPLE_ROWS = 50_000
# The name under which DuckDB, on an executor, sees the batch of rows that it converts.
BATCH = "batch"


class SourceTable:
    """A Spark table of extracts. Creating it records the months, and `load` converts some of them."""

    loaded_rows: TempTable  # the converted rows of the months that `load` was given

    def __init__(self, db: SparkDatabase, source: str, contract: Contract, *, needs_label: bool) -> None:
        self._db, self._source = db, source
        self._name = PurePosixPath(source).name.removesuffix(".parquet") if is_path(source) else source
        rows = _read_source(db, source)
        # Columns get the field names of a `Part`, so that no name of the user's needs quoting.
        self._rows = rows.toDF(*(f"c{position}" for position in range(len(rows.columns))))
        self.contract, (self._typed,) = self._infer_schema(rows.columns, contract, needs_label)
        self.sample = self._typed.part
        self._month_cells: dict[str, set[str]] = defaultdict(set)  # the cells that name each month
        self._record_months()

    def load(self, snapshots: Sequence[Snapshot]) -> list[Message]:
        """Convert and validate these months, and return the warnings. The rows last until `db` is closed."""
        db, notices = self._db, list(self._typed.notices)
        converted = self._converted([snapshot.name for snapshot in snapshots], list(self._typed.conversions))
        self.loaded_rows = db.create_frame_table(converted)
        sources = [conversion.source for conversion in self._typed.conversions.values()]
        rows = db.rows("ingest/cluster_table.month_summaries", table=self.loaded_rows, sources=sources)
        summaries, months = {row.pop("snapshot"): row for row in rows}, list_snapshots(db)
        for snapshot in snapshots:
            summary = summaries[snapshot.name]
            self._check_ids(snapshot.name, summary.pop("blank"), summary.pop("repeated"))
            earlier = [month for month in months if month.name < snapshot.name]
            for anomaly in find_anomalies(snapshot, earlier[-1] if earlier else None, self.contract):
                if anomaly.key in ONE_CLASS_KEYS and snapshot.is_mostly_labelled:
                    raise InputError(anomaly)
                notices.append(anomaly)
            record_snapshot(db, replace(snapshot, notices=tuple(notices), **summary), "loaded")
            db.stand_in(snapshot.table, ROWS, table=self.loaded_rows, key={"snapshot": snapshot.name})
        return notices

    def create_label_view(self, month: str) -> TempTable:
        """Return a month's ids and labels, without converting its other columns."""
        return self._db.create_frame_view(self._converted([month], []))

    def _check_ids(self, month: str, blank: int, repeated: int) -> None:
        source, column = self._source, self.contract.id
        if blank:
            raise InputError("load_table_blank_ids", source=source, month=month, column=column, count=blank)
        if repeated:
            raise InputError(
                "load_table_repeated_ids" if self._typed.keys.months else "load_table_repeated_ids_or_months",
                source=source,
                month=month,
                column=column,
                count=repeated,
            )

    def _infer_schema(self, names: list[str], contract: Contract, needs_label: bool) -> InferredSchema:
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
            return SchemaInferrer(scratch).infer(warehouse, [path], contract, needs_label=needs_label)

    def _record_months(self) -> None:
        keys, is_dated = self._typed.keys, bool(self._typed.keys.months)
        label = f.col(self._field(keys.label)) if keys.label else f.lit("")
        groups = self._rows.groupBy(self._month_cell().alias("cell"), label.alias("label")).count()
        counts = groups.limit(MAX_MONTH_SPELLINGS).toArrow()
        name_month = None if is_dated else month_in_name(self._name)
        labels: dict[str, Counter[int | None]] = defaultdict(Counter)
        texts = column_text(counts["label"].combine_chunks()).to_pylist()
        for row, text in zip(counts.to_pylist(), texts, strict=True):
            name = month_in_cell(row["cell"] or "", keys.months) if is_dated else name_month or self._name
            if name is None or len(counts) == MAX_MONTH_SPELLINGS:
                raise InputError(
                    "load_table_invalid_month",
                    quote_cell(row["cell"]),
                    source=self._source,
                    column=",".join(keys.months),
                )
            self._month_cells[name].add(row["cell"])
            labels[name][keys.labels.get(text)] += row["count"]
        columns = tuple(
            StoredColumn(name, conversion.type, has_strays=conversion.type != "category")
            for name, conversion in self._typed.conversions.items()
        )
        for load, (name, tally) in enumerate(sorted(labels.items()), 1):
            snapshot = Snapshot(
                name=name,
                month=name if is_dated else name_month,
                table=f"cluster_month_{load}",
                rows=tally.total(),
                labelled=tally[0] + tally[1],
                churned=tally[1],
                has_ids=True,
                fingerprint="",
                label_fingerprint="",
                label_column=keys.label,
                stored_columns=columns,
                notices=(),
                source=self._source,
                loaded_at=utc_now(),
                load=load,
            )
            record_snapshot(self._db, snapshot, "loaded")

    def _converted(self, months: Sequence[str], names: Sequence[str]) -> DataFrame:
        keys = self._typed.keys
        # A column that is clean in the sample may have untidy cells elsewhere.
        conversions = [
            replace(conversion, is_clean=False, keeps_unparsed=conversion.type != "category")
            for conversion in map(self._typed.conversions.__getitem__, names)
        ]
        fields = {"id": self._field(keys.id), "label": self._field(keys.label)}
        cells = render("ingest/part_cells", rows=BATCH, labels=keys.labels, month_cells=(), **fields)
        select = convert_query(cells, ["snapshot", "id", "label"], conversions, self.contract.reading)
        select = render(
            "ingest/cluster_table.hashed_rows",
            select=select,
            sources=[conversion.source for conversion in conversions],
        )
        month_by_cell = {cell: month for month in months for cell in sorted(self._month_cells[month])}
        lookup = f.create_map(*(f.lit(text) for pair in month_by_cell.items() for text in pair))
        rows = self._rows.where(self._month_cell().isin(*month_by_cell)).select(
            lookup[self._month_cell()].alias("snapshot"),
            *filter(None, fields.values()),
            *(conversion.field for conversion in conversions),
        )
        return map_frame(rows, partial(_convert_cells, select), DUCKDB_BATCH_ROWS)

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

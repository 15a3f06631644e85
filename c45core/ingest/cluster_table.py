"""A cluster's table as the months of a warehouse: held against the contract, converted, and recorded."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f

from c45core.engine.database import ROWS, TempTable
from c45core.engine.queries import render
from c45core.engine.spark.batches import CONVERTED_ROWS, convert_batch, in_batches
from c45core.engine.spark.database import SparkDatabase
from c45core.engine.spark.places import is_path
from c45core.engine.spark.tables import read_place
from c45core.errors import InputError, QuotingError
from c45core.ingest.event_files import DAYS, empty_columns, has_types, typed_events
from c45core.ingest.events import ARRIVED, EventBatch, add_delivery
from c45core.ingest.key_columns import MAX_LABEL_SPELLINGS
from c45core.ingest.month_columns import MAX_MONTH_SPELLINGS, month_in_cell
from c45core.ingest.schema_inference import SchemaInferrer, TypedPart
from c45core.ingest.validation import find_doubts
from c45core.reading.cells import column_text
from c45core.reading.folders import refuse_table_folders
from c45core.reading.months import month_in_name
from c45core.reading.names import find_name, require_name
from c45core.reading.notices import Notice
from c45core.reading.options import convert_query
from c45core.reading.parts import scratch_folder
from c45core.records import utc_now
from c45core.warehouse.contract import Contract, LogSettings
from c45core.warehouse.logs import list_logs
from c45core.warehouse.snapshots import Snapshot, StoredColumn, list_snapshots, record_snapshot

SAMPLE_ROWS = 50_000
LOADED = "cluster_rows"  # OLD -> SourceTable.loaded_rows
BATCH = "batch"


class SourceTable:
    """Making one completes `contract` and records the months. `load` then makes some of them readable."""

    def __init__(self, db: SparkDatabase, source: str, contract: Contract, *, needs_label: bool) -> None:
        self._db, self._source = db, source
        self._name = PurePosixPath(source).name.removesuffix(".parquet") if is_path(source) else source
        rows = read_source(db, source)
        # The fields of a part. No name of the user's needs quoting from here on.
        self._rows = rows.toDF(*(f"c{position}" for position in range(len(rows.columns))))
        self.contract, self._examined = self._examine(rows.columns, contract, needs_label)
        self.sample = self._examined.part
        self._cells: dict[str, set[str]] = defaultdict(set)  # by month, those of the month column
        self._record_months()
        self.loaded_rows = TempTable(db, "cluster_rows")
        self.loaded_rows.name = LOADED

    def load(self, snapshots: Sequence[Snapshot]) -> list[Notice]:
        """Convert these months into a scratch table, check them, and return what the user should know."""
        db, notices = self._db, list(self._examined.notices)
        db.keep_frame(
            LOADED, self._converted([one.name for one in snapshots], list(self._examined.conversions))
        )
        sources = [conversion.source for conversion in self._examined.conversions.values()]
        summaries = db.rows("warehouse/cluster.month_summaries", table=LOADED, sources=sources)
        found, months = {row.pop("snapshot"): row for row in summaries}, list_snapshots(db)
        for snapshot in snapshots:
            summary = found[snapshot.name]
            if (blank := summary.pop("blank")) + (repeated := summary.pop("repeated")):
                raise InputError(
                    f"{self._source}, {snapshot.name}: {blank:,} ids ('{self.contract.id}') are blank and "
                    f"{repeated:,} repeated. A month has one row for each subscriber. Correct the table, "
                    "check --id, or, if it holds several months, name their column with --month-column."
                )
            before = [one for one in months if one.name < snapshot.name]
            for doubt in find_doubts(snapshot, before[-1] if before else None, self.contract):
                if doubt.kind == "one_class" and snapshot.is_mostly_labelled:
                    raise InputError(str(doubt))
                notices.append(doubt)
            record_snapshot(db, replace(snapshot, notices=tuple(notices), **summary), "loaded")
            db.view(snapshot.table, ROWS, table=LOADED, key={"snapshot": snapshot.name})
        return notices

    def create_label_view(self, month: str) -> TempTable:
        """Return a month's ids and labels, without converting its other columns."""
        view = TempTable(self._db, "labels")
        self._db.view_frame(view.name, self._converted([month], []))
        return view

    def view_labels(self, view: str, month: str) -> None:  # OLD -> create_label_view
        self._db.view_frame(view, self._converted([month], []))

    def _examine(self, names: list[str], contract: Contract, needs_label: bool) -> tuple[Contract, TypedPart]:
        """Types and formats are settled on a sample of the subscribers, as for a file of those rows."""
        subscriber = names.index(
            require_name(self._source, contract.id or "", names, "Name the column with --id.")
        )
        if not (count := self._rows.count()):
            raise InputError(f"{self._source} has no rows.")
        sample = self._rows.where(f.xxhash64(f"c{subscriber}") % (1 + count // SAMPLE_ROWS) == 0)
        sample = sample.limit(2 * SAMPLE_ROWS)
        if count >= SAMPLE_ROWS and (label := find_name(contract.label or "", names)):
            # A rare label must not pass for unknown because the sample lacks it.
            spellings = self._rows.select(f"c{names.index(label)}").distinct().limit(MAX_LABEL_SPELLINGS)
            sample = sample.unionByName(spellings, allowMissingColumns=True)
        warehouse = self._db.local
        with scratch_folder(warehouse) as scratch:
            path = scratch / (re.sub(r"\W", "_", self._name) + " (sample).parquet")
            pq.write_table(sample.toArrow().rename_columns(names), path)
            contract, (examined,) = SchemaInferrer(scratch).infer(
                warehouse, [path], contract, needs_label=needs_label
            )
        return contract, examined

    def _record_months(self) -> None:
        roles, is_dated = self._examined.roles, bool(self._examined.roles.months)
        label = f.col(self._field(roles.label)) if roles.label else f.lit("")
        groups = self._rows.groupBy(self._month_cell().alias("cell"), label.alias("label")).count()
        counts = groups.limit(MAX_MONTH_SPELLINGS).toArrow()
        named = None if is_dated else month_in_name(self._name)
        labels: dict[str, Counter[int | None]] = defaultdict(Counter)
        texts = column_text(counts["label"].combine_chunks()).to_pylist()
        for row, text in zip(counts.to_pylist(), texts, strict=True):
            name = month_in_cell(row["cell"] or "", roles.months) if is_dated else named or self._name
            if name is None or len(counts) == MAX_MONTH_SPELLINGS:
                raise QuotingError(
                    f"{self._source}, month column '{','.join(roles.months)}': not every cell is a month "
                    "such as 2026-03. Correct it, or name another column with --month-column.",
                    f"One cell is '{row['cell'] or ''}'.",
                )
            self._cells[name].add(row["cell"])
            labels[name][roles.labels.get(text)] += row["count"]
        columns = tuple(
            StoredColumn(name, conversion.type, has_strays=conversion.type != "category")
            for name, conversion in self._examined.conversions.items()
        )
        for load, (name, tally) in enumerate(sorted(labels.items()), 1):
            snapshot = Snapshot(
                name=name,
                month=name if is_dated else named,
                table=f"cluster_month_{load}",
                rows=tally.total(),
                labelled=tally[0] + tally[1],
                churned=tally[1],
                has_ids=True,
                fingerprint="",
                label_fingerprint="",
                label_column=roles.label,
                stored_columns=columns,
                notices=(),
                source=self._source,
                loaded_at=utc_now(),
                load=load,
            )
            record_snapshot(self._db, snapshot, "loaded")

    def _converted(self, months: Sequence[str], names: Sequence[str]) -> DataFrame:
        roles = self._examined.roles
        # What was clean in the sample need not be so elsewhere.
        conversions = [
            replace(one, is_clean=False, keeps_unparsed=one.type != "category")
            for one in map(self._examined.conversions.__getitem__, names)
        ]
        fields = {"id": self._field(roles.id), "label": self._field(roles.label)}
        cells = render("ingest/part_cells", rows=BATCH, labels=roles.labels, month_cells=(), **fields)
        select = convert_query(cells, ["snapshot", "id", "label"], conversions, self.contract.reading)
        select = render(
            "warehouse/cluster.hashed_rows", select=select, sources=[one.source for one in conversions]
        )
        month_by_cell = {cell: month for month in months for cell in sorted(self._cells[month])}
        lookup = f.create_map(*(f.lit(text) for pair in month_by_cell.items() for text in pair))
        rows = self._rows.where(self._month_cell().isin(*month_by_cell)).select(
            lookup[self._month_cell()].alias("snapshot"),
            *filter(None, fields.values()),
            *(one.field for one in conversions),
        )
        return in_batches(rows, partial(_convert_cells, select), CONVERTED_ROWS)

    def _month_cell(self) -> Column:
        fields = map(self._field, self._examined.roles.months)
        return f.concat_ws("|", *(f.col(field).cast("string") for field in fields))

    def _field(self, name: str | None) -> str:
        return self._examined.part.fields.get(name or "", "")


def read_source(db: SparkDatabase, source: str) -> DataFrame:
    if is_path(source) and "://" not in source:
        refuse_table_folders([Path(source).resolve()])
    try:
        return read_place(db.session, source)
    except AnalysisException as error:
        kind = "Parquet data at" if is_path(source) else "table"
        raise InputError(
            f"Spark finds no {kind} {source} ({error.getCondition()}). Give --table a table in the "
            "cluster's catalog, or a path with a / in it."
        ) from None


def _convert_cells(select: str, batch: pa.Table) -> pa.Table:
    texts = [column_text(column.combine_chunks()) for column in batch.columns]
    return convert_batch(BATCH, select, pa.table(texts, names=batch.column_names))


def load_cluster_events(
    db: SparkDatabase,
    place: str,
    name: str,
    settings: LogSettings,
    zone: str,
    inferrer: SchemaInferrer,
    through: date | None,
    **consent: bool,
) -> tuple[EventBatch, LogSettings]:
    rows = read_source(db, place)
    sample = rows.limit(SAMPLE_ROWS).toArrow()
    if not has_types(sample.schema, settings):
        raise InputError(
            f"{place} needs '{settings.id}' as text or a whole number, and '{settings.time}' as a date or a "
            "timestamp. Check --id and --time, or give it a view that casts them."
        )
    for field in empty_columns(sample):
        later = rows.where(rows["`" + field.name.replace("`", "``") + "`"].isNotNull())
        sample = pa.concat_tables([sample, later.limit(SAMPLE_ROWS).toArrow()])
    with db.temporary(ARRIVED, DAYS):
        events = typed_events(
            db.local, sample, BATCH, "events", settings, list_logs(db).get(name), zone, inferrer
        )
        db.keep_frame(ARRIVED, in_batches(rows, partial(convert_batch, BATCH, events.select), CONVERTED_ROWS))
        return add_delivery(db, name, replace(events, title=place), through, **consent), events.settings

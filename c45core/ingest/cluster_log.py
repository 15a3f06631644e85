"""A log whose events stay on a cluster. The same queries sum them up there, for the warehouse to keep."""

from dataclasses import replace
from datetime import date
from functools import partial

import pyarrow as pa

from c45core.engine.spark.batches import CONVERTED_ROWS, convert_batch, in_batches
from c45core.engine.spark.database import SparkDatabase
from c45core.errors import InputError
from c45core.ingest.cluster_table import BATCH, SAMPLE_ROWS, read_source
from c45core.ingest.event_files import DAYS, empty_columns, has_types, typed_events
from c45core.ingest.events import ARRIVED, EventBatch, add_delivery
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.warehouse.contract import LogSettings
from c45core.warehouse.logs import list_logs


def load_cluster_events(
    db: SparkDatabase,
    place: str,
    name: str,
    settings: LogSettings,
    zone: str,
    examiner: SchemaInferrer,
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
            db.local, sample, BATCH, "events", settings, list_logs(db).get(name), zone, examiner
        )
        db.keep_frame(ARRIVED, in_batches(rows, partial(convert_batch, BATCH, events.select), CONVERTED_ROWS))
        return add_delivery(db, name, replace(events, title=place), through, **consent), events.settings

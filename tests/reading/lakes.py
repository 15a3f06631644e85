"""Small files as data lakes and databases write them, and a log's events as a load would see them."""

import io
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from c45core.ingest.event_files import LogLoad, read_events
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.warehouse.contract import LogSettings
from tests import queries


def parquet(columns, int96=False):
    """Like Spark, it stores no Arrow schema."""
    content = io.BytesIO()
    pq.write_table(pa.table(columns), content, use_deprecated_int96_timestamps=int96, store_schema=False)
    return content.getvalue()


def stored(loader, *sources, **options):
    """Return the number of rows of each snapshot that the sources give."""
    loads = loader.ingest(*(loader.folder / source for source in sources), **options).loads
    return {load.snapshot.name: load.snapshot.rows for load in loads}


def read_log(loader, *sources, zone="UTC", time="at"):
    """Return the events as they are described, and their rows as a frame."""
    inferrer = SchemaInferrer(Path(tempfile.mkdtemp(prefix=".", dir=loader.folder)))
    paths = [loader.folder / source for source in sources]
    events = read_events(loader.db, paths, LogLoad("log", LogSettings(id="id", time=time), zone), inferrer)
    return events, queries.sql(loader.db, f"select * replace (day::timestamp as day) from ({events.select})")

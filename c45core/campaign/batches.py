"""Python's part in a query too large to hold: a function applied to one batch after another."""

import tempfile
from collections.abc import Callable
from functools import singledispatch
from pathlib import Path

import pyarrow as pa

from c45core.engine.duck import Database

SPOOL = "campaign_spool"


@singledispatch
def map_batches(
    db: Database, select: str, transform: Callable[[pa.Table], pa.Table], into: str, batch_rows: int
) -> None:
    """Keep as `into` what `transform` makes of the rows of `select`. It must accept an empty batch."""
    # A connection cannot insert while it streams a result, so the batches wait in a nameless file.
    # It lies beside the spill folder, which DuckDB makes only on need: the system's may be held in memory.
    folder = Path(db.fetch("engine/catalog.spill_folder")["folder"][0].as_py())
    with tempfile.TemporaryFile(dir=folder.parent if folder.is_absolute() else None) as spool:
        batches = db.connection.sql(select).to_arrow_reader(batch_rows)
        schema = transform(batches.schema.empty_table()).schema
        with pa.ipc.new_stream(spool, schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as writer:
            for batch in batches:
                writer.write_table(transform(pa.Table.from_batches([batch])))
        spool.seek(0)
        db.put(SPOOL, pa.ipc.open_stream(spool))
        try:
            db.keep(into, "campaign/columns_of", table=SPOOL, columns=schema.names)
        finally:
            db.drop(SPOOL)

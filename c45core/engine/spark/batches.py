# OLD module -> c45core.engine.spark.frames.map_with_duckdb(rows, table, select)
from c45core.engine.spark import frames

CONVERTED_ROWS, convert_batch, in_batches = frames.DUCKDB_BATCH_ROWS, frames.query_batch, frames.map_frame

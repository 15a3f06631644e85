"""The warehouse's tables as Spark reads and writes them.

A table with subscribers' ids is empty in the warehouse. Its rows are Parquet folders on the cluster, one for
each partition, and the warehouse's table `cluster_partitions` names them. A folder is never changed, and is
written before it is recorded. So the warehouse's transactions cover the cluster too.
"""

import json
from functools import reduce
from pathlib import Path
from typing import Any
from uuid import uuid4

import pyarrow as pa
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f
from pyspark.sql.pandas.types import from_arrow_schema

from c45core.engine.database import NO_ROWS, PARTITIONS, ROWS, LocalDatabase, Record
from c45core.errors import InputError


class StoredTables:
    def __init__(self, session: SparkSession, root: Path) -> None:
        self._session = session
        # A path inside the workspace is recorded without this, so that the workspace can be moved.
        self._root = f"file:{root}/"
        # The folders that may have no record: those being written, and those that were replaced.
        self._journal = root / ".spark-journal"
        self._frames: dict[str, DataFrame] = {}

    def state(self, warehouse: LocalDatabase, table: str) -> str:
        """Return a text that changes whenever the table's rows do."""
        return repr(warehouse.records(PARTITIONS, order="key", table_name=table) or warehouse.records(table))

    def read(self, warehouse: LocalDatabase, table: str) -> DataFrame:
        """Return a table's partitions, or else a copy of the warehouse's few records."""
        rows = warehouse.fetch(ROWS, table=table)
        partitions = [
            self._partition(each, rows.schema) for each in warehouse.records(PARTITIONS, table_name=table)
        ]
        return reduce(DataFrame.unionAll, partitions) if partitions else self._session.createDataFrame(rows)

    def write(self, warehouse: LocalDatabase, table: str, key: Record, rows: DataFrame) -> None:
        """Replace the partition `key`. A column that `rows` lacks is null."""
        schema = from_arrow_schema(warehouse.fetch(NO_ROWS, table=table).schema)
        rows = rows.withColumns({name: f.lit(None) for name in schema.names if name not in rows.columns})
        rows = rows.select([f.col(field.name).cast(field.dataType) for field in schema])
        folder = str(self._session.conf.get("spark.sql.warehouse.dir")).rstrip("/")
        path = f"{folder}/c45_stored_{table}_{uuid4().hex}".removeprefix(self._root)
        place = {"table_name": table, "key": json.dumps(key)}
        with self._journal.open("a", encoding="utf-8") as journal:
            print(
                path,
                *(each["path"] for each in warehouse.records(PARTITIONS, **place)),
                sep="\n",
                file=journal,
            )
        rows.write.parquet(self._absolute(path))
        is_empty = self._session.read.schema(rows.schema).parquet(self._absolute(path)).isEmpty()
        warehouse.store_records(PARTITIONS, place, [] if is_empty else [{"path": path}])

    def delete_unrecorded(self, warehouse: LocalDatabase) -> None:
        """Delete the replaced partitions, and those of a failed or killed run. No transaction may be open."""
        if not self._journal.exists():
            return
        session: Any = self._session  # PySpark has no public way to delete a folder.
        recorded = {partition["path"] for partition in warehouse.records(PARTITIONS)}
        for path in {*self._journal.read_text(encoding="utf-8").splitlines()} - recorded:
            folder = session._jvm.org.apache.hadoop.fs.Path(self._absolute(path))
            folder.getFileSystem(session._jsc.hadoopConfiguration()).delete(folder, True)
        self._journal.unlink()

    def _partition(self, partition: Record, schema: pa.Schema) -> DataFrame:
        if (path := partition["path"]) not in self._frames:
            try:
                rows = self._session.read.schema(from_arrow_schema(schema)).parquet(self._absolute(path))
            except AnalysisException:
                raise InputError("spark_partition_missing", path=self._absolute(path)) from None
            # With a constant key, Spark leaves the partitions that a query does not ask for out of its plan.
            key = json.loads(partition["key"])
            self._frames[path] = rows.withColumns({name: f.lit(value) for name, value in key.items()})
        return self._frames[path]

    def _absolute(self, path: str) -> str:
        return path if ":" in path.partition("/")[0] else self._root + path

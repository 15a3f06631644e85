"""Merging the small files of a partitioned table. Examining a part takes time however few rows it has."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from c45core.errors import InputError
from c45core.reading.cells import Batch
from c45core.reading.partitions import month_in_path
from c45core.reading.parts import GROUP_ROWS, LINES_PER_FILE, Part, row_groups, scratch_writer


def merge_partitions(parts: Sequence[Part]) -> list[Part]:
    """One program wrote all files of a partitioned table, so they share their number and date formats."""
    groups: dict[Hashable, list[Part]] = {}
    for part in parts:
        groups.setdefault(_group_of(part), []).append(part)
    return [_merged(group) if len(group) > 1 else group[0] for group in groups.values()]


def _group_of(part: Part) -> Hashable:
    if not (part.origin.partitions and 0 < part.rows < GROUP_ROWS and len(part.fields) > 1):
        return part.path
    try:
        return month_in_path(part.origin.names), part.delimiter, *part.fields.items()
    except InputError:  # It is raised again if the month is needed.
        return part.path


def _merged(parts: Sequence[Part]) -> Part:
    first, fields = parts[0], [*parts[0].fields.values()]
    path = f"{first.path}.merged"
    schema = pa.schema([("line", pa.int64()), *((field, pa.string()) for field in fields)])

    def batches() -> Iterator[Batch]:
        for place, part in enumerate(parts):
            with pq.ParquetFile(part.path) as file:
                for batch in file.iter_batches(columns=schema.names):
                    yield Batch(batch["line"].to_numpy() + place * LINES_PER_FILE, batch.columns[1:])
            Path(part.path).unlink()

    with scratch_writer(path, schema) as writer:
        for group in row_groups(batches(), [], schema):
            writer.write_table(group, GROUP_ROWS)
    return replace(
        first,
        origin=replace(first.origin, title=f"{first.title} (and {len(parts) - 1:,} more)"),
        path=path,
        rows=sum(part.rows for part in parts),
        notices=tuple(notice for part in parts for notice in part.notices),
        merged_titles=tuple(part.title for part in parts),
    )

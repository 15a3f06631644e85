"""A part is one table of a source, copied as text to a scratch Parquet file that SQL can read by column."""

import shutil
import tempfile
from collections.abc import Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.reading.cells import Batch
from c45core.reading.names import clean_name, flag_remedy, name_key, require_name
from c45core.reading.options import ReadHints
from c45core.reading.partitions import month_in_path, partition_columns
from c45core.reading.phrases import place_in
from c45core.reading.plain_numbers import PlainCounts, count_plain
from c45core.reading.rows import data_rows, is_blank
from c45core.reading.sources import TableOrigin
from c45core.wording import Message

GROUP_BYTES = 2**26
# DuckDB's own size of a row group. Any other size gives uneven groups, which a later checkpoint rewrites.
GROUP_ROWS = 122_880
LINES_PER_FILE = 2**40  # In a merged part, each file's line numbers start at the next multiple of this.


@dataclass(frozen=True)
class Part:
    """The file at `path` has each row's `line`, and its cells under the field names in `fields`."""

    origin: TableOrigin
    path: str
    fields: dict[str, str]  # the field, such as c0, of each column's cleaned name
    rows: int
    header_line: int
    delimiter: str | None
    notices: tuple[Message, ...]
    headers: dict[str, str]  # each cleaned name as the file writes it
    plain: dict[str, PlainCounts]  # by field, for those that hold only plain numbers
    merged_titles: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.origin.title

    def require_column(self, name: str, flag: str) -> str:
        """Return the part's spelling of the column that `flag` names, or refuse the part."""
        return require_name(self.title, name, list(self.fields), flag_remedy(flag))

    def place(self, line: int) -> Message:
        """Name a row's file and line for a message."""
        file, line = divmod(line, LINES_PER_FILE)
        title = self.merged_titles[file] if self.merged_titles else self.title
        return place_in(title, line, is_text=bool(self.delimiter))


@contextmanager
def scratch_folder(db: Database) -> Iterator[Path]:
    """Make a folder beside the warehouse, so that its only writer can clear away what a killed load left."""
    warehouse = db.local.fetch("engine/catalog.writable_file")["path"].to_pylist()
    folder = Path(f"{warehouse[0]}.loading" if warehouse else tempfile.mkdtemp(prefix="churn-"))
    if warehouse:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def copy_part(origin: TableOrigin, hints: ReadHints, path: Path) -> Part:
    """Copy a table's data rows to `path`. Columns with neither a name nor a value are left out."""
    with origin.read(hints) as table:
        header = [clean_name(cell) for cell in table.header]
        _refuse_duplicate_names(origin.title, header)
        added = partition_columns(origin.partitions, header, hints.names)
        header += added
        fields = [f"c{position}" for position in range(len(header))]
        schema = _schema(fields)
        unnamed = {position for position, name in enumerate(header) if not name}
        rows, plain = 0, dict.fromkeys(fields, PlainCounts())
        with _scratch_writer(str(path), schema) as writer, ThreadPoolExecutor(1) as thread:
            writing: Future[None] | None = None
            for group in _row_groups(data_rows(origin.title, table), [*added.values()], schema):
                rows += len(group)
                unnamed = {position for position in unnamed if is_blank(group[position + 1]).all()}
                if writing:
                    writing.result()
                writing = thread.submit(writer.write_table, group, GROUP_ROWS)
                plain = count_plain(group, plain)
            if writing:
                writing.result()
    named = {
        name or f"column {position + 1}": fields[position]
        for position, name in enumerate(header)
        if position not in unnamed
    }
    written = {name: cell.lstrip("\ufeff") for name, cell in zip(header, table.header, strict=False) if name}
    notices = (*origin.notices, *table.notices)
    return Part(origin, str(path), named, rows, table.header_line, table.delimiter, notices, written, plain)


def _schema(fields: Iterable[str]) -> pa.Schema:
    return pa.schema([("line", pa.int64()), *((field, pa.string()) for field in fields)])


def _scratch_writer(path: str, schema: pa.Schema) -> pq.ParquetWriter:
    return pq.ParquetWriter(
        path, schema, compression="lz4", write_statistics=False, dictionary_pagesize_limit=2**14
    )


def _refuse_duplicate_names(source: str, header: list[str]) -> None:
    positions: dict[str, int] = {}
    for position, name in enumerate(header, 1):
        first = positions.setdefault(name_key(name), position)
        if name and first != position:
            raise InputError(
                "read_repeated_name",
                Message("quote_name", {"name": name}),
                source=source,
                first=first,
                second=position,
            )


def _row_groups(
    batches: Iterator[Batch], constants: list[str | None], schema: pa.Schema
) -> Iterator[pa.Table]:
    waiting = schema.empty_table()
    for batch in batches:
        added = [pa.repeat(pa.scalar(value, pa.string()), len(batch.lines)) for value in constants]
        waiting = pa.concat_tables([waiting, pa.table([batch.lines, *batch.columns, *added], schema=schema)])
        if len(waiting) >= GROUP_ROWS or waiting.nbytes >= GROUP_BYTES:
            rows = len(waiting) // GROUP_ROWS * GROUP_ROWS or len(waiting)
            yield waiting[:rows]
            waiting = waiting[rows:]
    if len(waiting):
        yield waiting


def merge_partitions(parts: Sequence[Part]) -> list[Part]:
    """Merge the small files of a partitioned table, since inferring a schema takes time for each part.

    One program wrote all the files, so they share their number and date formats.
    """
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
    first = parts[0]
    path, schema = f"{first.path}.merged", _schema(first.fields.values())

    def batches() -> Iterator[Batch]:
        for position, part in enumerate(parts):
            with pq.ParquetFile(part.path) as file:
                for batch in file.iter_batches(columns=schema.names):
                    yield Batch(batch["line"].to_numpy() + position * LINES_PER_FILE, batch.columns[1:])
            Path(part.path).unlink()

    with _scratch_writer(path, schema) as writer:
        for group in _row_groups(batches(), [], schema):
            writer.write_table(group, GROUP_ROWS)
    return replace(
        first,
        origin=replace(first.origin, title=f"{first.title} (and {len(parts) - 1:,} more)"),
        path=path,
        rows=sum(part.rows for part in parts),
        notices=tuple(notice for part in parts for notice in part.notices),
        plain={
            field: sum((part.plain[field] for part in parts), PlainCounts())
            for field in first.plain
            if all(field in part.plain for part in parts)
        },
        merged_titles=tuple(part.title for part in parts),
    )

"""From what the user named (a file, an archive, a folder, a database) to the tables in it."""

import gzip
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING, cast

from c45core.data.contract import Contract
from c45core.errors import InputError
from c45core.reading.databases import DatabaseSource, read_database
from c45core.reading.limits import check_columns, check_unpacked
from c45core.reading.notices import QuotingError

if TYPE_CHECKING:
    from c45core.reading.cells import Batch, Sheet

Source = Path | DatabaseSource

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
PARQUET_SUFFIXES = (".parquet", ".pq")
SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".zip", *WORKBOOK_SUFFIXES, *PARQUET_SUFFIXES)


@dataclass(frozen=True)
class Origin:
    """One table. `names` may hold its month, nearest first; `group` names it if it is undated."""

    title: str
    names: tuple[str, ...]
    group: str
    read: Callable[[Contract], AbstractContextManager["Sheet"]]


def is_extract(path: PurePath) -> bool:
    """Pass over what Excel, macOS and Spark leave beside the data, and notes."""
    name = path.name.lower()
    return name.endswith(SUFFIXES) and not name.startswith((".", "~$", "_", "readme"))


def origins_of(source: Source) -> list[Origin]:
    if isinstance(source, DatabaseSource):
        return [Origin(str(source), (source.name,), source.name, lambda _: read_database(source))]
    if not source.exists():
        raise InputError(f"There is no file {source}.")
    if not source.is_dir():
        return _origins_in_file(source, source.name, (), _stem(source.name))
    folder = source.resolve().name
    origins = []
    for path in sorted(source.rglob("*")):
        within = path.relative_to(source)
        if path.is_file() and is_extract(path) and not any(part[0] in "._" for part in within.parts):
            folders = (*within.parts[-2::-1], folder)
            origins += _origins_in_file(path, f"{folder}/{within.as_posix()}", folders, folder)
    if not origins:
        raise InputError(f"The folder {source} holds no extract ({', '.join(SUFFIXES)}).")
    return origins


def _stem(name: str) -> str:
    while name.lower().endswith(SUFFIXES) and PurePath(name).suffix:
        name = PurePath(name).stem
    return name


def _origins_in_file(path: Path, title: str, folders: tuple[str, ...], group: str) -> list[Origin]:
    names = (path.name, *folders)
    if path.suffix.lower() != ".zip":
        return [Origin(title, names, group, partial(_read_file, title, path))]
    with _readable(title), zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if is_extract(PurePath(member.filename))]
    if not members:
        raise InputError(f"{title} holds no CSV, Parquet or xlsx file.")
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{title} is locked with a password. Unpack it first.")
    check_unpacked(title, sum(member.file_size for member in members), path.stat().st_size)
    origins = []
    for member in sorted(members, key=lambda member: member.filename):
        inner = title if len(members) == 1 else f"{title}/{member.filename}"
        inner_names = (*PurePath(member.filename).parts[::-1], *names)
        origins.append(Origin(inner, inner_names, group, partial(_read_member, inner, path, member)))
    return origins


@contextmanager
def _read_file(title: str, path: Path, contract: Contract) -> Iterator["Sheet"]:
    with (
        _readable(title),
        path.open("rb") as stream,
        _read_stream(title, path.name, stream, contract) as sheet,
    ):
        yield sheet


@contextmanager
def _read_member(title: str, path: Path, member: zipfile.ZipInfo, contract: Contract) -> Iterator["Sheet"]:
    with (
        _readable(title),
        zipfile.ZipFile(path) as archive,
        archive.open(member) as stream,
        _read_stream(title, member.filename, stream, contract) as sheet,
    ):
        yield sheet


def _read_stream(
    title: str, name: str, stream: IO[bytes], contract: Contract
) -> AbstractContextManager["Sheet"]:
    from c45core.reading.text_files import read_text
    from c45core.reading.workbooks import read_workbook

    suffix = PurePath(name).suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        return read_workbook(title, stream, contract)
    if suffix in PARQUET_SUFFIXES:
        return _read_parquet(title, stream)
    if (
        suffix in (".xls", ".xlsb", ".ods", ".json", ".zip", ".7z", ".rar", ".tgz")
        or ".tar" in name.lower()[-7:]
    ):
        raise InputError(f"{title}: this kind of file is not read. Save the table as CSV, xlsx or Parquet.")
    # Gzip does not declare its size, so what comes out is held against what has gone in.
    text = cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if suffix == ".gz" else stream
    return read_text(title, text, contract, lambda size: check_unpacked(title, size, stream.tell()))


@contextmanager
def _read_parquet(title: str, stream: IO[bytes]) -> Iterator["Sheet"]:
    import numpy as np
    import pyarrow as pa
    import pyarrow.parquet as pq

    from c45core.reading.cells import Batch, Sheet, column_text, rows_per_batch

    def batches(file: pq.ParquetFile) -> Iterator["Batch"]:
        line = 1
        for batch in file.iter_batches(rows_per_batch(len(file.schema_arrow)), use_threads=False):
            yield Batch(np.arange(line, line + len(batch)), [column_text(column) for column in batch.columns])
            line += len(batch)

    try:
        with pq.ParquetFile(stream, buffer_size=2**16, pre_buffer=False) as file:
            check_columns(title, len(file.schema_arrow))
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            unpacked = sum(group.total_byte_size for group in groups)
            cells = file.metadata.num_rows * len(file.schema_arrow)
            check_unpacked(title, max(unpacked, cells), stream.seek(0, 2))
            yield Sheet(file.schema_arrow.names, batches(file))
    except pa.ArrowException as error:
        raise QuotingError(
            f"{title} is not a Parquet file of plain columns, or is damaged. Export it again.", str(error)
        ) from None


@contextmanager
def _readable(title: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError(
            f"{title} is a damaged archive, or not all of it has arrived. Copy it again."
        ) from None
    except NotImplementedError:
        raise InputError(f"{title} is packed by a method that is not read. Unpack it first.") from None
    except PermissionError:
        raise InputError(f"{title} cannot be opened: permission denied. Is it open in Excel?") from None

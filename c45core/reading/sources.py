"""Listing the tables in a source, which is a file, an archive, a folder, a database or a frame."""

import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath
from typing import IO

from c45core.data.databases import DatabaseSource
from c45core.errors import InputError
from c45core.progress import reach
from c45core.reading.cells import Batch, RawTable
from c45core.reading.databases import read_database
from c45core.reading.file_formats import is_parquet, read_stream
from c45core.reading.folders import (
    PARQUET_SUFFIXES,
    SUFFIXES,
    data_files,
    file_sizes,
    refuse_table_archive,
    refuse_table_folders,
)
from c45core.reading.frames import Frame, read_frame
from c45core.reading.limits import check_unpacked
from c45core.reading.options import ReadHints
from c45core.reading.partitions import Partitions, enclosing_partitions, partition_columns, partitions_of
from c45core.wording import Message

Source = Path | DatabaseSource | Frame


@dataclass(frozen=True)
class TableOrigin:
    """One table of a source, and how to read it."""

    title: str
    names: tuple[str, ...]  # of its file and folders, nearest first, which may give its month
    group: str  # the snapshot's name, if it has no month
    read: Callable[[ReadHints], AbstractContextManager[RawTable]]
    partitions: Partitions = field(default_factory=dict)
    parquet_file: Path | None = None
    notices: tuple[Message, ...] = ()  # The first table of a folder or archive carries its warnings.
    categories: frozenset[str] = frozenset()  # the columns that the source itself declares categorical


def title_of(source: Source) -> str:
    return source.name if isinstance(source, Path) else str(source)


def origins_of(source: Source) -> list[TableOrigin]:
    if isinstance(source, DatabaseSource):
        return [TableOrigin(str(source), (source.name,), source.name, lambda _: read_database(source))]
    if isinstance(source, Frame):
        origin = TableOrigin(str(source), (), source.name, lambda _: read_frame(source))
        return [replace(origin, categories=source.categories)]
    if not source.exists():
        raise InputError("read_no_file", source=str(source))
    if source.is_dir():
        return _origins_in_folder(source)
    folders = enclosing_partitions(source.parent.resolve())
    origins = _origins_in_file(source, "/".join([*folders[::-1], source.name]), folders, _stem(source.name))
    refuse_table_folders(source.parent.resolve() for origin in origins if origin.parquet_file)
    return origins


def plain_parquet_files(sources: Sequence[Source]) -> list[Path]:
    """Return the sources' files if DuckDB can read them all in place with nothing lost, or else none."""
    origins = [origin for source in sources for origin in origins_of(source)]
    files = [
        origin.parquet_file
        for origin in origins
        if origin.parquet_file
        and not {*"*?["} & {*str(origin.parquet_file)}
        and not (origin.notices or partition_columns(origin.partitions))
    ]
    return files if len(files) == len(origins) else []


def _origins_in_folder(source: Path) -> list[TableOrigin]:
    root, sizes = source.resolve(), file_sizes(source)
    refuse_table_folders(
        root / within.parent for within in sizes if within.suffix.lower() in PARQUET_SUFFIXES
    )
    files, notices = data_files(root.name, sizes)
    if not files:
        raise InputError("read_empty_folder", source=str(source), suffixes=", ".join(SUFFIXES))
    outer, origins = (root.name, *enclosing_partitions(root.parent)), []
    for within in files:
        title, folders = f"{root.name}/{within.as_posix()}", (*within.parts[-2::-1], *outer)
        origins += _origins_in_file(source / within, title, folders, root.name)
    return [replace(origins[0], notices=(*origins[0].notices, *notices)), *origins[1:]]


def _stem(name: str) -> str:
    while name.lower().endswith(SUFFIXES) and PurePath(name).suffix:
        name = PurePath(name).stem
    return name


def _origins_in_file(path: Path, title: str, folders: tuple[str, ...], group: str) -> list[TableOrigin]:
    names = (path.name, *folders)
    if path.suffix.lower() != ".zip":
        with _explained_errors(title), path.open("rb") as stream:
            parquet_file = path if is_parquet(path.name, stream) else None
        read = partial(_read_file, title, path, None)
        return [TableOrigin(title, names, group, read, partitions_of(folders), parquet_file)]
    with _explained_errors(title), zipfile.ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    members = {PurePath(entry.filename): entry for entry in entries}
    if len(members) < len(entries):
        raise InputError("read_archive_repeats_name", source=title)
    refuse_table_archive(title, members)
    files, notices = data_files(title, {within: member.file_size for within, member in members.items()})
    if not files:
        raise InputError("read_empty_archive", source=title)
    if any(members[within].flag_bits & 1 for within in files):
        raise InputError("read_locked_archive", source=title)
    check_unpacked(title, sum(members[within].file_size for within in files), path.stat().st_size)
    origins = []
    for within in files:
        inner = title if len(files) == 1 else f"{title}/{within.as_posix()}"
        read = partial(_read_file, inner, path, members[within])
        partitions = partitions_of((*within.parts[-2::-1], *folders))
        origins.append(TableOrigin(inner, (*within.parts[::-1], *names), group, read, partitions))
    return [replace(origins[0], notices=notices), *origins[1:]]


@contextmanager
def _read_file(
    title: str, path: Path, member: zipfile.ZipInfo | None, hints: ReadHints
) -> Iterator[RawTable]:
    """Read a file or, if it is a zip archive, one `member` of it."""
    with _explained_errors(title), ExitStack() as opened:
        stream: IO[bytes] = opened.enter_context(path.open("rb"))
        name, size = (member.filename, member.file_size) if member else (path.name, path.stat().st_size)
        if member:
            archive = opened.enter_context(zipfile.ZipFile(stream))
            stream = opened.enter_context(archive.open(member))
        with read_stream(title, name, stream, hints) as table:
            yield replace(table, batches=_with_progress(table.batches, stream, size))


def _with_progress(batches: Iterator[Batch], stream: IO[bytes], size: int) -> Iterator[Batch]:
    for batch in batches:
        if size and not stream.closed:
            reach(stream.tell() / size)
        yield batch


@contextmanager
def _explained_errors(title: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError("read_damaged_archive", source=title) from None
    except NotImplementedError:
        raise InputError("read_unknown_compression", source=title) from None
    except PermissionError:
        raise InputError("read_permission_denied", source=title) from None

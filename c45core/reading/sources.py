"""From what the user named (a file, an archive, a folder, a database) to the tables in it."""

import gzip
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath
from typing import IO, cast

from c45core.errors import InputError
from c45core.progress import reach
from c45core.reading.cells import Batch, Sheet
from c45core.reading.database_source import DatabaseSource
from c45core.reading.databases import read_database
from c45core.reading.limits import check_unpacked
from c45core.reading.options import Expected
from c45core.reading.parquet import read_parquet
from c45core.reading.suffixes import PARQUET_SUFFIXES, SUFFIXES, WORKBOOK_SUFFIXES, is_extract
from c45core.reading.text_files import read_text
from c45core.reading.workbooks import read_workbook

Source = Path | DatabaseSource


@dataclass(frozen=True)
class Origin:
    """One table. `names` may hold its month, nearest first; `group` names it if it is undated."""

    title: str
    names: tuple[str, ...]
    group: str
    read: Callable[[Expected], AbstractContextManager[Sheet]]


def title_of(source: Source) -> str:
    return source.name if isinstance(source, Path) else str(source)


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
def _read_file(title: str, path: Path, expected: Expected) -> Iterator[Sheet]:
    with (
        _readable(title),
        path.open("rb") as stream,
        _read_stream(title, path.name, stream, expected) as sheet,
    ):
        yield replace(sheet, batches=_followed(sheet.batches, stream, path.stat().st_size))


@contextmanager
def _read_member(title: str, path: Path, member: zipfile.ZipInfo, expected: Expected) -> Iterator[Sheet]:
    with (
        _readable(title),
        zipfile.ZipFile(path) as archive,
        archive.open(member) as stream,
        _read_stream(title, member.filename, stream, expected) as sheet,
    ):
        yield replace(sheet, batches=_followed(sheet.batches, stream, member.file_size))


def _followed(batches: Iterator[Batch], stream: IO[bytes], size: int) -> Iterator[Batch]:
    for batch in batches:
        if size and not stream.closed:
            reach(stream.tell() / size)
        yield batch


def _read_stream(
    title: str, name: str, stream: IO[bytes], expected: Expected
) -> AbstractContextManager[Sheet]:
    suffix = PurePath(name).suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        return read_workbook(title, stream, expected)
    if suffix in PARQUET_SUFFIXES:
        return read_parquet(title, stream)
    if (
        suffix in (".xls", ".xlsb", ".ods", ".json", ".zip", ".7z", ".rar", ".tgz")
        or ".tar" in name.lower()[-7:]
    ):
        raise InputError(f"{title}: this kind of file is not read. Save the table as CSV, xlsx or Parquet.")
    # Gzip does not declare its size, so what comes out is held against what has gone in.
    text = cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if suffix == ".gz" else stream
    return read_text(title, text, expected, lambda size: check_unpacked(title, size, stream.tell()))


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

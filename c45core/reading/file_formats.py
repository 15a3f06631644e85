"""Choosing a file's reader by its first bytes and its name, and unpacking compressed text."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import PurePath
from typing import IO, Any

import pyarrow as pa

from c45core.errors import InputError
from c45core.reading.cells import RawTable
from c45core.reading.folders import PARQUET_SUFFIXES, TEXT_SUFFIXES, WORKBOOK_SUFFIXES, is_unsupported_table
from c45core.reading.limits import check_unpacked
from c45core.reading.options import ReadHints
from c45core.reading.parquet import read_parquet
from c45core.reading.text_files import read_text
from c45core.reading.workbooks import read_workbook

# By suffix: the first bytes of such a file, and how to unpack it.
_CODECS: dict[str, tuple[bytes, Callable[[IO[bytes]], Any]]] = {
    ".gz": (rb"\x1f\x8b", gzip.open),
    ".bz2": (rb"BZh[1-9]1AY&SY", bz2.open),
    ".xz": (rb"\xfd7zXZ\x00", lzma.open),
    ".zst": (rb"\x28\xb5\x2f\xfd", partial(pa.CompressedInputStream, compression="zstd")),
    ".lz4": (rb"\x04\x22\x4d\x18", partial(pa.CompressedInputStream, compression="lz4")),
}
# ORC, Avro, Arrow, Hadoop's sequence files, zip archives and old workbooks.
_UNSUPPORTED_CONTENT = re.compile(rb"ORC[^\t -~]|Obj\x01|ARROW1\x00|SEQ\x06|PK\x03\x04|\xd0\xcf\x11\xe0")
_UNSUPPORTED_NAME = re.compile(r"\.(zip|snappy|deflate)$|\.(parquet|xlsx)\.(gz|bz2|xz|zst|lz4)$")


def is_parquet(name: str, stream: IO[bytes]) -> bool:
    suffix = PurePath(name).suffix.lower()
    return suffix in PARQUET_SUFFIXES or (suffix not in TEXT_SUFFIXES and _head(stream).startswith(b"PAR1"))


def read_stream(
    title: str, name: str, stream: IO[bytes], hints: ReadHints
) -> AbstractContextManager[RawTable]:
    suffix, head = PurePath(name).suffix.lower(), _head(stream)
    if suffix in WORKBOOK_SUFFIXES:
        return read_workbook(title, stream, hints)
    if is_parquet(name, stream):
        return read_parquet(title, stream)
    has_unsupported_name = is_unsupported_table(name) or _UNSUPPORTED_NAME.search(name.lower())
    if has_unsupported_name or _UNSUPPORTED_CONTENT.match(head):
        raise InputError("read_unsupported_format", source=title)
    text = io.BufferedReader(unpacked(title, stream, codec)) if (codec := codec_of(name, stream)) else stream
    # Compressed text does not declare its size, so the bytes unpacked are compared with the bytes read.
    return read_text(title, text, hints, lambda size: check_unpacked(title, size, stream.tell()))


def codec_of(name: str, stream: IO[bytes]) -> str | None:
    """Return the usual suffix of a file's compression, if it has any."""
    suffix, head = PurePath(name).suffix.lower(), _head(stream)
    codec = next((key for key, (magic, _) in _CODECS.items() if re.match(magic, head)), suffix)
    return codec if codec in _CODECS else None


def unpacked(title: str, stream: IO[bytes], codec: str) -> io.RawIOBase:
    return _Decompressed(title, _CODECS[codec][1](stream))


def _head(stream: IO[bytes]) -> bytes:
    head = stream.read(16)
    stream.seek(0)
    return head


class _Decompressed(io.RawIOBase):
    """Reports a damaged archive. Most codecs raise an OSError, which elsewhere would mean a failing disk."""

    def __init__(self, title: str, unpacking: IO[bytes]) -> None:
        self._title, self._unpacking = title, unpacking

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            chunk = self._unpacking.read(len(buffer))
        except (OSError, EOFError, zlib.error, lzma.LZMAError):
            raise InputError("read_damaged_archive", source=self._title) from None
        buffer[: len(chunk)] = chunk
        return len(chunk)

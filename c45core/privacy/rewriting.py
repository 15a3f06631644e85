"""Searching one file of any form that the product reads, and rewriting it in the same form."""

import bz2
import csv
import gzip
import io
import lzma
import os
import shutil
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import IO, Any

import pyarrow as pa
from python_calamine import CalamineError
from xlsxwriter.exceptions import InvalidWorksheetName

from c45core.atomic import atomic_path
from c45core.errors import InputError
from c45core.privacy.findings import Findings, FirstFinding, UnsearchableError
from c45core.privacy.table_files import copy_parquet, copy_workbook
from c45core.privacy.text_files import HEAD_BYTES, TextOptions, copy_text
from c45core.reading.file_formats import codec_of, is_parquet, unpacked
from c45core.reading.folders import WORKBOOK_SUFFIXES
from c45core.reading.limits import check_unpacked

MAX_NESTED_ARCHIVES = 3
_PACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": lambda stream: gzip.GzipFile("", "wb", 6, stream),
    ".bz2": partial(bz2.open, mode="wb"),
    ".xz": partial(lzma.open, mode="wb", preset=1),
    ".zst": partial(pa.CompressedOutputStream, compression="zstd"),
    ".lz4": partial(pa.CompressedOutputStream, compression="lz4"),
}
# What the readers raise for a damaged, encrypted or oversized file.
_UNREADABLE = (
    *(InputError, UnicodeError, csv.Error, pa.ArrowException, CalamineError, InvalidWorksheetName),
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError),
)


@dataclass(frozen=True)
class Rewriter:
    options: TextOptions
    scratch: Path

    def search(self, path: Path, findings: Findings) -> Findings:
        with suppress(FirstFinding):
            self._copy(path, path.name, None, findings)
        return findings

    def rewrite(self, path: Path, findings: Findings) -> Findings:
        """Replace the file in one step. It keeps its time, from which the inbox may take its month."""
        status = path.stat()
        with atomic_path(path) as new:
            self._copy(path, path.name, new, findings)
            os.utime(new, ns=(status.st_atime_ns, status.st_mtime_ns))
            # Hadoop would refuse the file, since this checksum no longer fits.
            path.with_name(f".{path.name}.crc").unlink(missing_ok=True)
        return findings

    def _copy(self, source: Path, name: str, target: Path | None, findings: Findings, depth: int = 0) -> None:
        try:
            with source.open("rb") as stream, ExitStack() as opened:
                if PurePath(name).suffix.lower() in WORKBOOK_SUFFIXES:
                    copy_workbook(source, target, findings)
                elif is_parquet(name, stream):
                    copy_parquet(source, target, findings)
                elif stream.peek(4).startswith(b"PK\x03\x04"):
                    self._copy_archive(source, name, target, findings, depth)
                else:
                    codec = codec_of(name, stream)
                    output = opened.enter_context(target.open("wb")) if target else None
                    if codec and output:
                        output = opened.enter_context(_PACKERS[codec](output))
                    text = io.BufferedReader(unpacked(name, stream, codec), HEAD_BYTES) if codec else stream
                    copy_text(text, output, findings, self.options)
        except _UNREADABLE:
            raise UnsearchableError from None

    def _copy_archive(
        self, source: Path, name: str, target: Path | None, findings: Findings, depth: int
    ) -> None:
        with zipfile.ZipFile(source) as archive, ExitStack() as opened:
            members = archive.infolist()
            is_document = {"[Content_Types].xml", "mimetype"}.intersection(archive.namelist())
            if is_document or depth == MAX_NESTED_ARCHIVES or any(member.flag_bits & 1 for member in members):
                raise UnsearchableError
            check_unpacked(name, sum(member.file_size for member in members), source.stat().st_size)
            folder = Path(opened.enter_context(TemporaryDirectory(dir=self.scratch)))
            output = target and opened.enter_context(zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED))
            for member in members:
                old, new = folder / "old", folder / "new"
                with archive.open(member) as packed, old.open("wb") as file:
                    shutil.copyfileobj(packed, file)
                inner = replace(findings, ids=set(), rows=0, replaced=0, left=0)
                try:
                    self._copy(old, member.filename, new if output else None, inner, depth + 1)
                except UnsearchableError:
                    inner = replace(inner, ids=set(), rows=0, replaced=0, left=1)
                finally:
                    findings.ids |= inner.ids
                    findings.rows += inner.rows
                    findings.add(replaced=inner.replaced, left=inner.left)
                findings.add(left=findings.erased.mentions.replace(member.filename) != member.filename)
                if output and not member.is_dir():
                    output.write(new if inner.has_changes else old, member.filename)

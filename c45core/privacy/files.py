"""Erasing subscribers from the files under a workspace, and naming each file that is out of reach."""

import os
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import pyarrow as pa

from c45core.atomic import atomic_path
from c45core.privacy.findings import Findings, UnsearchableError
from c45core.privacy.ids import ErasedIds
from c45core.privacy.rewriting import Rewriter
from c45core.privacy.table_files import bytes_hold
from c45core.privacy.text_files import TextOptions
from c45core.reading.folders import WORKBOOK_SUFFIXES, is_extract
from c45core.reading.options import Reading
from c45core.warehouse.contract import Contract
from c45core.wording import tr

Obstacle = Literal["unsearchable", "unclear", "not_ours", "copying", "denied", "named"]

MAX_THREADS = 4
# A file that was rejected for its encoding probably has one of these.
USUAL_ENCODINGS = ("utf-8", "gb18030", "cp1252")


@dataclass
class ErasedFiles:
    rows: dict[Path, int] = field(default_factory=dict)  # that each rewritten file has lost
    not_reached: dict[Path, Obstacle] = field(default_factory=dict)


def encodings_of(contract: Contract) -> tuple[str, ...]:
    """Return the encodings that extend ASCII, and that a file in the workspace may have."""
    names = [*(reading.encoding for reading in _readings(contract)), *USUAL_ENCODINGS]
    return tuple(dict.fromkeys(filter(_extends_ascii, names)))


def files_under(folder: Path) -> Iterator[Path]:
    """Yield the files, and what cannot be entered: links to folders, and folders without permission."""
    denied: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=denied.append):
        paths = (Path(parent, name) for name in sorted(files + folders))
        yield from (path for path in paths if path.is_file() or (path.is_symlink() and path.is_dir()))
    yield from (Path(error.filename) for error in denied if isinstance(error, PermissionError))


def remove_partial_files(folder: Path) -> None:
    """Remove what a killed command was writing."""
    for partial in [*folder.rglob(".*.partial")]:
        if partial.is_dir() and not partial.is_symlink():
            shutil.rmtree(partial, ignore_errors=True)


class FileEraser:
    def __init__(
        self, erased: ErasedIds, contract: Contract, scratch: Path, former_id_names: Collection[str] = ()
    ) -> None:
        self._erased, self._contract, self._former_id_names = erased, contract, former_id_names
        readings = _readings(contract)
        options = TextOptions(
            "".join(reading.delimiter or "" for reading in readings),
            tuple(reading.encoding for reading in readings if not _is_detected(reading.encoding)),
            max(reading.header_line or 0 for reading in readings),
        )
        self._rewriter = Rewriter(options, scratch)
        self.result = ErasedFiles()

    def ids_with_rows(self, paths: Sequence[Path]) -> set[str]:
        ids: set[str] = set()
        for path in paths:
            with suppress(UnsearchableError, OSError):
                ids |= set() if _is_prose(path) else self._rewriter.search(path, self._findings(path)).ids
        return ids

    def erase_all(self, obstacles: Mapping[Path, Obstacle | None]) -> None:
        """Erase from several files at once. A workbook is held in memory, so those take turns."""
        alone = {path for path in obstacles if path.suffix.lower() in (*WORKBOOK_SUFFIXES, ".zip")}
        threads = ThreadPoolExecutor(min(MAX_THREADS, os.cpu_count() or 1))
        try:
            others = (path for path in obstacles if path not in alone)
            for job in [
                threads.submit(copy_context().run, self.erase, each, obstacles[each]) for each in others
            ]:
                job.result()
        finally:
            threads.shutdown(cancel_futures=True)
        for path in sorted(alone):
            self.erase(path, obstacles[path])
        self.result.rows = dict(sorted(self.result.rows.items()))

    def erase(self, path: Path, obstacle: Obstacle | None = None) -> None:
        """Rewrite a file of tables. With an `obstacle`, only name it if it holds an id."""
        obstacle = obstacle or ("not_ours" if path.is_symlink() else None)
        try:
            if path.name == "why.txt" and not obstacle:
                self._erase_quotations(path)
            elif _is_prose(path):
                self.search_bytes(path)
            else:
                self._erase_rows(path, obstacle)
        except (UnsearchableError, IsADirectoryError):
            self.result.not_reached[path] = "unsearchable"
        except PermissionError:
            self.result.not_reached[path] = "denied"
        except FileNotFoundError:  # Its sender renamed it just now.
            self.result.not_reached[path] = "copying"

    def search_foreign(self, path: Path) -> None:
        """Name a file that the user keeps in the workspace, if it holds an id."""
        if is_extract(path) or path.is_dir():
            self.erase(path, "not_ours")
        elif ".duckdb" in path.name:  # A copy of the warehouse is compressed.
            self.result.not_reached[path] = "unsearchable"
        else:
            self.search_bytes(path)

    def search_bytes(self, path: Path) -> None:
        """Name a file that should hold no id, if it does."""
        try:
            with path.open("rb") as stream:
                if bytes_hold(stream, self._erased.mentions_in_bytes):
                    self.result.not_reached[path] = "not_ours"
        except PermissionError:
            self.result.not_reached[path] = "denied"
        except (FileNotFoundError, IsADirectoryError):
            return  # It was a running server's temporary file.

    def search_name(self, path: Path, root: Path) -> None:
        if self._erased.mentions.positions(
            pa.array([os.fsencode(path.relative_to(root)).decode(errors="replace")])
        ):
            self.result.not_reached.setdefault(path, "named")

    def _erase_rows(self, path: Path, obstacle: Obstacle | None) -> None:
        findings = self._rewriter.search(path, self._findings(path, stops_at_first=True))
        if findings.has_changes and not obstacle:
            findings = self._rewriter.rewrite(path, self._findings(path))
            self.result.rows[path] = findings.rows
        if findings.left or (findings.has_changes and obstacle):
            self.result.not_reached[path] = obstacle or "unclear"

    def _erase_quotations(self, path: Path) -> None:
        """The reason for a rejection may quote a subscriber's whole row."""
        lines = path.read_text("utf-8", "replace").splitlines()
        if positions := self._erased.anywhere.positions(pa.array(lines, pa.string())):
            kept = [tr("erase_line_removed") if at in positions else line for at, line in enumerate(lines)]
            with atomic_path(path) as new:
                new.write_text("\n".join([*kept, ""]), "utf-8")
            self.result.rows[path] = 0

    def _findings(self, path: Path, stops_at_first: bool = False) -> Findings:
        contract = self._contract
        tables = {("events", name): log.id for name, log in contract.logs.items()}
        tables |= {("join", name): join.id for name, join in contract.joins.items()}
        own = [tables[pair] for pair in zip(path.parts, path.parts[1:], strict=False) if pair in tables]
        name = contract.id or "id"
        # Our outputs rename an id column that clashes with one of theirs.
        names = [*own, f"extract_{name}", name, *self._former_id_names, *tables.values(), name]
        return Findings(self._erased, names, stops_at_first)


def _is_prose(path: Path) -> bool:
    return path.name == "why.txt" or path.suffix in (".html", ".crc", ".md")


def _readings(contract: Contract) -> list[Reading]:
    logs = [log.reading for log in contract.logs.values()]
    return [contract.reading, *logs, *(join.reading for join in contract.joins.values())]


def _extends_ascii(encoding: str) -> bool:
    return "id,1\n".encode(encoding) == b"id,1\n"


def _is_detected(encoding: str) -> bool:
    return _extends_ascii(encoding) or encoding.lower().startswith("utf")

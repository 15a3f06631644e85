"""The files that wait in `inbox/`: which are complete, their order, and where they go afterwards."""

import json
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import IntEnum
from pathlib import Path
from typing import Literal

from c45core.atomic import atomic_path
from c45core.reading.folders import is_extract, is_staging

MOVES = ".moves.json"


class FileKind(IntEnum):
    """What a file holds, in the order of loading. All but extracts lie in a subfolder of this name."""

    join = -2  # in join/NAME/, where NAME is the joined table's
    events = -1  # in events/NAME/, where NAME is the log's
    extract = 0
    contacts = 1
    outcomes = 2
    subscriptions = 3  # Each file is a whole export. They name no month, and so come before all months.


@dataclass(frozen=True)
class InboxFile:
    """A file, or a folder of parts, at one moment. Two of these are equal if it did not change in between."""

    path: Path
    kind: FileKind
    size: int
    written: float
    # When it reached the inbox. `written` cannot tell, because a copy may keep its original's time.
    changed: float

    @classmethod
    def stat_path(cls, path: Path, kind: FileKind) -> "InboxFile":
        parts = [part.stat() for part in (path, *path.rglob("*"))]
        return cls(
            path,
            kind,
            size=sum(part.st_size for part in parts),
            written=max(part.st_mtime for part in parts),
            changed=max(max(part.st_ctime, part.st_mtime) for part in parts),
        )


@dataclass(frozen=True)
class Rejection:
    folder: str  # within `rejected/`
    files: list[str]
    reason: str


def list_rejections(inbox: Path, limit: int) -> list[Rejection]:
    """Return the newest first. A reason may quote a cell."""
    rejections = []
    for why in sorted(inbox.glob("rejected/*/why.txt"), reverse=True)[:limit]:
        with suppress(FileNotFoundError):  # The user is clearing them away.
            paths = [path for path in sorted(why.parent.rglob("*")) if path.is_file() and path != why]
            # A name from another system need not be UTF-8.
            names = [os.fsencode(path.relative_to(why.parent)).decode(errors="replace") for path in paths]
            rejections.append(Rejection(why.parent.name, names, why.read_text("utf-8", "replace").strip()))
    return rejections


def list_inbox(inbox: Path) -> list[InboxFile]:
    """Return what is in the inbox now. Hidden files and names such as `x.csv.part` are passed over."""
    own_folders = {inbox / name for name in ("done", "rejected", *FileKind.__members__.keys() - {"extract"})}
    files = []
    for kind in FileKind:
        folder = inbox if kind is FileKind.extract else inbox / kind.name
        pattern = "[!.]*/[!.]*" if kind < FileKind.extract else "[!.]*"
        for path in sorted(set(folder.glob(pattern)) - own_folders):
            if _holds_data(path):
                with suppress(FileNotFoundError):  # Its sender renamed it just now.
                    files.append(InboxFile.stat_path(path, kind))
    return files


def _holds_data(path: Path) -> bool:
    """An unreadable table counts as data too. If it were skipped, its month would load without that part."""
    if not path.is_dir():
        return is_extract(path)
    return not is_staging(path.name) and any(is_extract(part) and part.is_file() for part in path.rglob("*"))


def wait_until_copied(inbox: Path, settle_seconds: float) -> set[InboxFile]:
    """List the inbox, then wait up to `settle_seconds`. A listed file that is still unchanged is complete."""
    seen = list_inbox(inbox)
    if seen:
        age = time.time() - max(file.changed for file in seen)
        # A file server's clock may run ahead of ours.
        time.sleep(min(max(settle_seconds - age, 0), settle_seconds))
    return set(seen)


def archive(inbox: Path, paths: Sequence[Path], outcome: Literal["done", "rejected"]) -> Path:
    """Move the files to a new folder under `outcome`, and return that folder."""
    folder = Path(outcome, f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}")
    sources = [path.relative_to(inbox) for path in paths]
    # The moves are recorded first, because one part that a crash left behind would pass for the whole month.
    with atomic_path(inbox / MOVES) as journal:
        journal.write_text(json.dumps({str(source): str(folder / source) for source in sources}))
    finish_moves(inbox)
    return inbox / folder


def finish_moves(inbox: Path) -> None:
    """Complete the moves that `archive` has written down, also after a crash."""
    journal = inbox / MOVES
    if not journal.exists():
        return
    for source, target in json.loads(journal.read_text()).items():
        if (inbox / source).exists() and not (inbox / target).exists():
            (inbox / target).parent.mkdir(parents=True, exist_ok=True)
            (inbox / source).rename(inbox / target)
    journal.unlink()

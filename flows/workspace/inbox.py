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
from c45core.reading.folders import is_staging
from c45core.reading.suffixes import is_extract

MOVES = ".moves.json"


class Kind(IntEnum):
    """What a file holds, in the order of a month's events. A list lies in the folder of its kind's name."""

    events = -1  # in a folder of the log's name, within that
    extract = 0
    contacts = 1
    outcomes = 2


@dataclass(frozen=True)
class Arrival:
    """A file, or a folder of parts, as it was at one moment. A later look is equal if nothing changed."""

    path: Path
    kind: Kind
    size: int
    written: float
    # A copy can keep its original's `written`; the system sets this one.
    changed: float

    @classmethod
    def look_at(cls, path: Path, kind: Kind) -> "Arrival":
        parts = [part.stat() for part in (path, *path.rglob("*"))]
        return cls(
            path,
            kind,
            size=sum(part.st_size for part in parts),
            written=max(part.st_mtime for part in parts),
            changed=max(max(part.st_ctime, part.st_mtime) for part in parts),
        )


@dataclass(frozen=True)
class Refusal:
    folder: str  # within `rejected/`
    files: list[str]
    reason: str


def refusals(inbox: Path, most: int) -> list[Refusal]:
    """Return the newest first. A reason may quote a cell."""
    found = []
    for why in sorted(inbox.glob("rejected/*/why.txt"), reverse=True)[:most]:
        with suppress(FileNotFoundError):  # The user is clearing them away.
            files = [path for path in sorted(why.parent.rglob("*")) if path.is_file() and path != why]
            # A name from another system need not be UTF-8.
            names = [os.fsencode(path.relative_to(why.parent)).decode(errors="replace") for path in files]
            found.append(Refusal(why.parent.name, names, why.read_text("utf-8", "replace").strip()))
    return found


def arrivals(inbox: Path) -> list[Arrival]:
    """Return what is in the inbox now. Hidden files and names such as `x.csv.part` are passed over."""
    own_folders = {inbox / name for name in ("done", "rejected", *Kind.__members__.keys() - {"extract"})}
    found = []
    for kind in Kind:
        folder = inbox if kind is Kind.extract else inbox / kind.name
        for path in sorted(set(folder.glob("[!.]*/" * (kind is Kind.events) + "[!.]*")) - own_folders):
            if _holds_data(path):
                try:
                    found.append(Arrival.look_at(path, kind))
                except FileNotFoundError:
                    continue  # Its sender renamed it just now.
    return found


def _holds_data(path: Path) -> bool:
    """A table that cannot be read counts too: it must be rejected, or its month would lack a part."""
    if not path.is_dir():
        return is_extract(path)
    return not is_staging(path.name) and any(is_extract(one) and one.is_file() for one in path.rglob("*"))


def settled_arrivals(inbox: Path, settle_seconds: float) -> set[Arrival]:
    """Watch the inbox for up to `settle_seconds`. A later look that is in this set is fully copied."""
    seen = arrivals(inbox)
    if seen:
        age = time.time() - max(arrival.changed for arrival in seen)
        # A file server's clock may run ahead of ours.
        time.sleep(min(max(settle_seconds - age, 0), settle_seconds))
    return set(seen)


def put_away(inbox: Path, paths: Sequence[Path], shelf: Literal["done", "rejected"]) -> Path:
    """Move the files to a new folder under `shelf`, and return that folder."""
    folder = Path(shelf, f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}")
    sources = [path.relative_to(inbox) for path in paths]
    # Noted first, because one part left behind by a crash would pass for the whole month.
    with atomic_path(inbox / MOVES) as note:
        note.write_text(json.dumps({str(source): str(folder / source) for source in sources}))
    finish_moves(inbox)
    return inbox / folder


def finish_moves(inbox: Path) -> None:
    note = inbox / MOVES
    if not note.exists():
        return
    for source, target in json.loads(note.read_text()).items():
        if (inbox / source).exists() and not (inbox / target).exists():
            (inbox / target).parent.mkdir(parents=True, exist_ok=True)
            (inbox / source).rename(inbox / target)
    note.unlink()

"""Keeping the files of an issued list when its month is scored again."""

import filecmp
import shutil
from datetime import UTC, datetime
from pathlib import Path

EARLIER = "earlier"
TABLES = ("scores", "targets", "control")


def keep_issued(folder: Path) -> Path | None:
    """Copy the month's files, if a list is among them, to a folder named by the time of its issue."""
    lists = _files(folder, "targets")
    if not lists:
        return None
    kept = folder / EARLIER / f"{datetime.fromtimestamp(lists[0].stat().st_mtime, UTC):%Y%m%dT%H%M%S.%fZ}"
    if not kept.exists():
        partial = kept.with_name(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        for file in _files(folder, *TABLES, "report"):
            shutil.copy2(file, partial)
        partial.rename(kept)
    return kept


def drop_if_same(folder: Path, kept: Path) -> bool:
    """Remove the copy if the new files say the same, and return whether they do."""
    old = _files(kept, *TABLES)
    if not all(
        (folder / one.name).exists() and filecmp.cmp(one, folder / one.name, shallow=False) for one in old
    ):
        return False
    shutil.rmtree(kept)
    if not any(kept.parent.iterdir()):
        kept.parent.rmdir()
    return True


def _files(folder: Path, *stems: str) -> list[Path]:
    return [file for stem in stems for file in sorted(folder.glob(f"{stem}.*"))]

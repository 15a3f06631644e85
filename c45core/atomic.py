"""Replacing a file so that a reader, or a crash, meets the old one or the new one but never a part."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a path in a private folder beside `path`. That file replaces `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that the next run removes what a killed one left.
    folder = path.with_name(f".{path.name}.partial")
    _remove(folder)
    folder.mkdir(mode=0o700)
    try:
        yield (partial := folder / "partial")
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        _copy_permissions(path, partial)
        partial.replace(path)
    finally:
        _remove(folder)


def _copy_permissions(old: Path, new: Path) -> None:
    """A file that its owner has closed to others must not open again because it was rewritten."""
    with suppress(OSError):  # There may be no old file, or no permissions on this file system.
        shutil.copymode(old, new)
        os.chown(new, -1, old.stat().st_gid)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()

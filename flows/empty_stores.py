"""Cached copies of Prefect's and MLflow's new stores, whose migrations take several seconds.

The copies hold no runs, and may be deleted at any time.
"""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path


def copy_empty_store(package: str, target: Path) -> bool:
    """Write the copy for the installed release of a package to `target`. Return whether it is usable."""
    with suppress(OSError, RuntimeError, sqlite3.Error):
        shutil.copyfile(_cached(package), target)
        # A workspace would keep a damaged copy for good. Both packages record their migrations with Alembic.
        check = "select quick_check from pragma_quick_check, alembic_version"
        with closing(sqlite3.connect(target)) as copy:
            if copy.execute(check).fetchone() == ("ok",):
                return True
    target.unlink(missing_ok=True)
    return False


def keep_empty_store(package: str, store: Path) -> None:
    """Without a home folder that can be written, every workspace simply runs the migrations."""
    with suppress(OSError, RuntimeError, sqlite3.Error):
        (cached := _cached(package)).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Two commands may do this at once.
        with tempfile.TemporaryDirectory(dir=cached.parent) as folder:
            copy_store(store, partial := Path(folder, cached.name))
            partial.replace(cached)


def copy_store(store: Path, target: Path) -> None:
    """Copy a SQLite store, even while a server has it open."""
    with closing(sqlite3.connect(store)) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)


def _cached(package: str) -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(cache, "c45churn", f"{package}-{version(package)}.db")

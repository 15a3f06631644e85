"""The files of a month's list, and the archive that keeps them when the month is scored again."""

import filecmp
import shutil
from datetime import UTC, datetime
from pathlib import Path

from c45core.campaign.list_columns import list_select
from c45core.campaign.record import read_campaign
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.scores.writers import write_table

ARCHIVE_FOLDER = "earlier"
TABLE_FILES = ("scores", "targets", "control")


def write_targets(db: Database, month: str, folder: Path, format: str = "csv") -> list[Path]:
    """Write the stored list as targets.<format>, and its control group as control.<format>."""
    campaign = read_campaign(db, month)
    if campaign is None:
        raise InputError("campaign_no_list", month=month)
    written = []
    for name in ("targets", "control") if campaign.control else ("targets",):
        select = list_select(db, campaign, is_control=name == "control")
        written.append(folder / f"{name}.{format}")
        write_table(db, written[-1], select, campaign.id_name)
    # A file that an earlier run left beside the new ones would name other subscribers.
    for name in ("targets.csv", "targets.xlsx", "control.csv", "control.xlsx"):
        if folder / name not in written:
            (folder / name).unlink(missing_ok=True)
    return written


def archive_issued_files(folder: Path) -> Path | None:
    """Copy a month's files to a folder named by the time of their issue. Return None if it has no list."""
    lists = _files(folder, "targets")
    if not lists:
        return None
    issued_at = datetime.fromtimestamp(lists[0].stat().st_mtime, UTC)
    archive = folder / ARCHIVE_FOLDER / f"{issued_at:%Y%m%dT%H%M%S.%fZ}"
    if not archive.exists():
        partial = archive.with_name(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        for file in _files(folder, *TABLE_FILES, "report"):
            shutil.copy2(file, partial)
        partial.rename(archive)
    return archive


def remove_archive_if_unchanged(folder: Path, archive: Path) -> bool:
    """Remove the archive if the new scores and lists equal the archived ones. Return whether they do."""
    for old in _files(archive, *TABLE_FILES):
        new = folder / old.name
        if not (new.exists() and filecmp.cmp(old, new, shallow=False)):
            return False
    shutil.rmtree(archive)
    if not any(archive.parent.iterdir()):
        archive.parent.rmdir()
    return True


def _files(folder: Path, *stems: str) -> list[Path]:
    return [file for stem in stems for file in sorted(folder.glob(f"{stem}.*"))]

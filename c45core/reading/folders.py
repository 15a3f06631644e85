"""The files of a folder or an archive. Each is read, reported as passed over, or stops the load."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath

from c45core.errors import InputError
from c45core.reading.notices import Notice
from c45core.reading.suffixes import SUFFIXES, is_document, is_extract, is_hidden

# The files by which each table format knows which of its Parquet files are current.
_TABLE_FORMATS = {
    "a Delta": "_delta_log",
    "an Iceberg": "metadata/*.metadata.json*",
    "a Hudi": ".hoodie",
}


def file_sizes(folder: Path) -> dict[PurePath, int]:
    """Return the size of each file below a folder, by its path within it. Links are followed."""

    def refuse(error: OSError) -> None:
        raise InputError(
            f"{error.filename} cannot be opened ({error.strerror}), so a part of the data may be missing. "
            "Make it readable, or move it out of the folder."
        )

    sizes: dict[PurePath, int] = {}
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            raise InputError(f"{parent} leads to files that {folder} already holds. Remove the link.")
        seen.add(real)
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(parent, name) for name in files if not name.startswith(".")):
            try:
                sizes[path.relative_to(folder)] = path.stat().st_size
            except OSError as error:
                refuse(error)
    return sizes


def is_staging(folder: str) -> bool:
    """Whether a folder holds no finished data, as Spark's `_temporary` and Hive's `.hive-staging`."""
    return folder.startswith(("_", ".")) and folder != ".." and is_hidden(folder)


def data_files(title: str, sizes: Mapping[PurePath, int]) -> tuple[list[PurePath], tuple[Notice, ...]]:
    """Return the files to read, in order, and a notice of the others."""
    wanted, passed_over = [], []
    for path, size in sorted(sizes.items()):
        name = path.name
        if is_hidden(name) or any(map(is_staging, path.parts[:-1])):
            if name.lower().endswith(SUFFIXES) and not name.lower().startswith((".", "~$", "readme")):
                passed_over.append(path)
        elif is_document(name) or not (size or name.lower().endswith(SUFFIXES)):
            passed_over.append(path)
        elif is_extract(path):
            wanted.append(path)
        else:
            raise InputError(
                f"{title}/{path.as_posix()} may be a part of the data, but its name does not say so. If it "
                "is a complete part, end its name with .csv or .parquet. Otherwise, move it elsewhere."
            )
    listing = ", ".join(path.as_posix() for path in passed_over[:5]) + (", ..." if passed_over[5:] else "")
    text = f"{title}: {len(passed_over):,} file(s) were not read as data: {listing}."
    return wanted, (Notice("other_files", None, len(passed_over), text),) if passed_over else ()


def refuse_table_folders(folders: Iterable[Path]) -> None:
    """Refuse folders that are, or lie anywhere within, a Delta, Iceberg or Hudi table."""
    for folder in sorted({above for one in set(folders) for above in (one, *one.parents)}):
        for kind, marker in _TABLE_FORMATS.items():
            if any(folder.glob(marker)):
                raise _table_format_error(str(folder), kind)


def refuse_table_archive(title: str, members: Iterable[PurePath]) -> None:
    paths = {path for member in members for path in (member, *member.parents)}
    for kind, marker in _TABLE_FORMATS.items():
        if any(path.match(marker) for path in paths):
            raise _table_format_error(title, kind)


def _table_format_error(title: str, kind: str) -> InputError:
    return InputError(
        f"{title} holds {kind} table. Its Parquet files include rows that were later deleted or rewritten, "
        "so reading them would give wrong counts. Export the table's current rows to plain Parquet or CSV "
        "in another folder, or read the table with --database."
    )

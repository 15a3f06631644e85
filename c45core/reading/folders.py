"""Which files of a folder or archive hold data. Each file is read, reported as skipped, or stops the load."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath

from c45core.errors import InputError
from c45core.wording import Message

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
PARQUET_SUFFIXES = (".parquet", ".pq")
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".lz4", ".zip")
SUFFIXES = (*TEXT_SUFFIXES, *PACKED_SUFFIXES, *WORKBOOK_SUFFIXES, *PARQUET_SUFFIXES)
# The first bytes of such a file say what it is.
_AMBIGUOUS_SUFFIXES = (".dat", ".psv", ".tab", ".parq", ".gzip", ".zstd", ".snappy", ".deflate")
_UNSUPPORTED_TABLE = re.compile(
    r"\.(xls|xlsb|ods|json|jsonl|ndjson|orc|avro|feather|arrow|sas7bdat|sav|dta|dbf|7z|rar|tgz|tar)"
    r"(\.(gz|bz2|xz|zst|lz4))?$"
)
# What Excel, macOS, Windows, Spark and Hadoop leave beside the data. `_day=1` is a partition folder.
_HIDDEN = re.compile(r"(\.|~\$|readme).*|_[^=]*|thumbs\.db|desktop\.ini|.*_\$folder\$")
_DOCUMENT = re.compile(
    r".*\.(pdf|docx?|pptx?|rtf|md|html?|png|jpe?g|log|sql|py|sh|ya?ml|crc|md5|sha\d*|sig|metadata|manifest"
    r"|done|ok|ready|flag|success)"
    r"|(.*[-_.])?(manifest|metadata|schema)(\.json)?|licen[cs]e|notes|(md5|sha\d+)sums"
)
# The files by which each table format knows which of its Parquet files are current.
_TABLE_FORMATS = {
    "Delta": "_delta_log",
    "Iceberg": "metadata/*.metadata.json*",
    "Hudi": ".hoodie",
}


def file_sizes(folder: Path) -> dict[PurePath, int]:
    """Return the size of each file below a folder, by its path within it. Links are followed."""

    def refuse(error: OSError) -> None:
        raise InputError("read_unreadable_part", source=str(error.filename), reason=error.strerror)

    sizes: dict[PurePath, int] = {}
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            raise InputError("read_link_repeats_files", link=parent, folder=str(folder))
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
    return folder.startswith(("_", ".")) and folder != ".." and _is_hidden(folder)


def data_files(title: str, sizes: Mapping[PurePath, int]) -> tuple[list[PurePath], tuple[Message, ...]]:
    """Return the files to read, in order, and a warning that names the skipped ones."""
    wanted, skipped = [], []
    for path, size in sorted(sizes.items()):
        name = path.name
        if _is_hidden(name) or any(map(is_staging, path.parts[:-1])):
            if name.lower().endswith(SUFFIXES) and not name.lower().startswith((".", "~$", "readme")):
                skipped.append(path)
        elif _is_document(name) or not (size or name.lower().endswith(SUFFIXES)):
            skipped.append(path)
        elif is_extract(path):
            wanted.append(path)
        else:
            raise InputError("read_unknown_suffix", source=f"{title}/{path.as_posix()}")
    listing = ", ".join(path.as_posix() for path in skipped[:5]) + (", ..." if skipped[5:] else "")
    warning = Message("load_other_files", {"source": title, "count": len(skipped), "files": listing})
    return wanted, (warning,) if skipped else ()


def refuse_table_folders(folders: Iterable[Path]) -> None:
    """Refuse folders that are, or lie anywhere within, a Delta, Iceberg or Hudi table."""
    for folder in sorted({above for path in set(folders) for above in (path, *path.parents)}):
        for kind, marker in _TABLE_FORMATS.items():
            if any(folder.glob(marker)):
                raise InputError("read_table_format", source=str(folder), format=kind)


def refuse_table_archive(title: str, members: Iterable[PurePath]) -> None:
    paths = {path for member in members for path in (member, *member.parents)}
    for kind, marker in _TABLE_FORMATS.items():
        if any(path.match(marker) for path in paths):
            raise InputError("read_table_format", source=title, format=kind)


def _is_hidden(name: str) -> bool:
    return _HIDDEN.fullmatch(name.lower()) is not None


def _is_document(name: str) -> bool:
    """Whether a file describes an export, and is no part of it."""
    return _DOCUMENT.fullmatch(name.lower()) is not None


def is_unsupported_table(name: str) -> bool:
    return _UNSUPPORTED_TABLE.search(name.lower()) is not None


def is_extract(path: PurePath) -> bool:
    """Whether a file holds a table. Hive and Athena give their parts no suffix, or one such as `.c000`."""
    name, suffix = path.name, path.suffix.lower()
    is_table = (
        suffix in (*SUFFIXES, *_AMBIGUOUS_SUFFIXES) or not suffix[1:].isalpha() or is_unsupported_table(name)
    )
    return is_table and not (_is_hidden(name) or _is_document(name))

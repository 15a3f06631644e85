"""What a file's name says of it: whether it holds a table, and whether that table can be read."""

import re
from pathlib import PurePath

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
PARQUET_SUFFIXES = (".parquet", ".pq")
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
SUFFIXES = (
    *TEXT_SUFFIXES,
    ".gz",
    ".bz2",
    ".xz",
    ".zst",
    ".lz4",
    ".zip",
    *WORKBOOK_SUFFIXES,
    *PARQUET_SUFFIXES,
)
# The first bytes of such a file say what it is.
_VAGUE_SUFFIXES = (".dat", ".psv", ".tab", ".parq", ".gzip", ".zstd", ".snappy", ".deflate")
_UNREAD_TABLE = re.compile(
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


def is_hidden(name: str) -> bool:
    return _HIDDEN.fullmatch(name.lower()) is not None


def is_document(name: str) -> bool:
    """Whether a file describes an export, and is no part of it."""
    return _DOCUMENT.fullmatch(name.lower()) is not None


def is_unread_table(name: str) -> bool:
    return _UNREAD_TABLE.search(name.lower()) is not None


def is_extract(path: PurePath) -> bool:
    """Whether a file holds a table. Hive and Athena give their parts no suffix, or one such as `.c000`."""
    name, suffix = path.name, path.suffix.lower()
    is_table = suffix in (*SUFFIXES, *_VAGUE_SUFFIXES) or not suffix[1:].isalpha() or is_unread_table(name)
    return is_table and not (is_hidden(name) or is_document(name))

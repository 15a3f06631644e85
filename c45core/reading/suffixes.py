"""Which files are read, by their names."""

from pathlib import PurePath

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
PARQUET_SUFFIXES = (".parquet", ".pq")
SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".zip", *WORKBOOK_SUFFIXES, *PARQUET_SUFFIXES)


def is_extract(path: PurePath) -> bool:
    """Pass over what Excel, macOS and Spark leave beside the data, and notes."""
    name = path.name.lower()
    return name.endswith(SUFFIXES) and not name.startswith((".", "~$", "_", "readme"))

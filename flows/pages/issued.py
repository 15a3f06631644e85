"""The files in `out/`, which can be served while a run has the warehouse."""

from pathlib import Path

from flows.workspace.folder import Workspace

NAMES = (
    "report.html",
    *(f"{table}.{kind}" for table in ("targets", "control", "scores") for kind in ("csv", "xlsx", "parquet")),
)


def issued_files(ws: Workspace) -> dict[str, dict[str, Path]]:
    """By month, newest first, and by name. A request only chooses among these, and never names a path."""
    return {
        folder.name: {name: folder / name for name in NAMES if (folder / name).is_file()}
        for folder in sorted(ws.out("").glob("*/"), reverse=True)
    }

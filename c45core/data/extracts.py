"""Reading an extract for a quick look, with no warehouse."""

from dataclasses import dataclass

from c45core.data.contract import Contract
from c45core.data.ingest import ingest
from c45core.data.snapshots import snapshot_view
from c45core.data.warehouse import create_tables
from c45core.engine.duck import Database
from c45core.reading.notices import Notice
from c45core.reading.sources import Source
from c45core.tree.cases import Column


@dataclass(frozen=True)
class Extract:
    contract: Contract
    columns: tuple[Column, ...]
    rows: int
    labelled: int
    warnings: list[Notice]


def read_extract(
    db: Database, view: str, source: Source, contract: Contract, *, month: str | None = None
) -> Extract:
    """Show the source as `snapshot_view` would. `db` is a new database in memory."""
    create_tables(db)
    ingested = ingest(db, [source], contract, month=month, confirm=True)
    snapshots = [load.snapshot for load in ingested.loads]
    columns = snapshot_view(db, view, snapshots, ingested.contract)
    rows, labelled = sum(one.rows for one in snapshots), sum(one.labelled for one in snapshots)
    return Extract(ingested.contract, columns, rows, labelled, ingested.warnings)

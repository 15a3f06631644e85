# OLD module -> c45core.ingest.id_lists.read_do_not_contact_list, which returns a TempTable
from pathlib import Path

from c45core.engine.database import Database
from c45core.ingest.id_lists import _copy, read_do_not_contact_list
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot


def read_do_not_contact(db: Database, table: str, path: Path, snapshot: Snapshot, contract: Contract) -> None:
    with read_do_not_contact_list(db, path, snapshot, contract) as ids:
        _copy(db, table, ids)

# OLD module -> c45core.attributes.inputs: `with attributes_query(db, snapshot, contract, also) as select`
from collections.abc import Sequence

from c45core.attributes.derived import Derived
from c45core.attributes.inputs import attributes_query
from c45core.engine.database import ROWS, Database
from c45core.engine.queries import render
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot


def attributes_select(
    db: Database, view: str, snapshot: Snapshot, contract: Contract, also: Sequence[Derived] = ()
) -> str:
    with attributes_query(db, snapshot, contract, also) as select:
        db.keep(view, "engine/tables.selected", select=select)
    return render(ROWS, table=view)

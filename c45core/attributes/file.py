"""A month's attributes as a table, which the registered model and the exported query can score."""

from collections.abc import Sequence

from c45core.attributes.derived import Derived, derivable, distinctly_named
from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.reading.months import month_end
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot


def attributes_select(
    db: Database, view: str, snapshot: Snapshot, contract: Contract, also: Sequence[Derived] = ()
) -> str:
    """Return a query on `view`, which the caller drops. `also` has a model's own derived attributes."""
    # The model knows its attributes by name, so they keep theirs.
    own = {one.unsuffixed: one for one in also}
    derived = {one.unsuffixed: one for one in derivable(db, contract, snapshot)}
    others = [one for key, one in derived.items() if key not in own]
    taken = [*contract.columns, *(one.name for one in also)]
    derived |= {one.unsuffixed: one for one in distinctly_named(others, taken)} | own
    inputs = Inputs.all_of(contract, [*derived.values()])
    lacking = set(inputs.lacking(snapshot.columns))
    inputs = inputs.only(name for name in inputs.names if name not in lacking)
    inputs.view(db, view, [snapshot])
    end = snapshot.month and month_end(snapshot.month)
    columns = [
        (one.source, contract.header_of(one.name), one.name in inputs.dates) for one in inputs.attributes
    ]
    id_name = contract.id if snapshot.has_ids and contract.id else "row"
    return render("attributes/file", table=view, id_name=id_name, columns=columns, end=end)

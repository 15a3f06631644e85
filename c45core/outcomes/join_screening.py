"""Testing the joined tables without months for columns that describe the day of their export.

The test needs outcomes, which may arrive long after a table. So it runs again whenever they change.
"""

from collections.abc import Sequence
from dataclasses import replace

from c45core.engine.database import Database
from c45core.ingest.export_day import find_export_day_columns
from c45core.outcomes.months import outcomes_by_month
from c45core.reading.names import find_name
from c45core.records import digest
from c45core.tree.cases import Column
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.joins import Join, list_joins, record_join, update_joined_snapshots
from c45core.warehouse.snapshots import Snapshot, list_own_snapshots
from c45core.wording import Message


def screen_joins(db: Database, contract: Contract) -> tuple[Contract, list[Message]]:
    """Return the contract with such columns set to ignore, and a note on each.

    A column is found only once, so that the user can overrule the test.
    """
    joins = [join for join in list_joins(db).values() if not join.is_monthly]
    if not joins:
        return contract, []
    outcomes = {month: each.fingerprint for month, each in outcomes_by_month(db).items() if each.is_accepted}
    snapshots = [snapshot for snapshot in list_own_snapshots(db) if snapshot.name in outcomes]
    notes = []
    for join in joins:
        names = _names_to_test(join, contract)
        exports = [table.content for table in join.tables]
        served = [[each for each in snapshots if join.table_for(each) is export] for export in exports]
        read = [[outcomes[snapshot.name] for snapshot in months] for months in served]
        if (basis := digest([export.fingerprint for export in exports], read, names)) == join.screened:
            continue
        found = dict.fromkeys(
            column
            for export, months in zip(exports, served, strict=True)
            for column in _test_export(db, export, months, [*names])
        )
        for name in (names[column] for column in found):
            about = {"join": join.name, "column": name, "type": contract.columns[name]}
            notes.append(Message("join_export_day_column", about))
            contract = contract.with_columns(contract.columns | {name: "ignore"})
        record_join(db, replace(join, screened=basis, export_day_columns=(*join.export_day_columns, *found)))
    update_joined_snapshots(db)
    return contract, notes


def _names_to_test(join: Join, contract: Contract) -> dict[str, str]:
    """Return the contract's name of each column that a model could use."""
    return {
        column: name
        for column, attribute in join.attributes.items()
        if (name := contract.find(attribute))
        and contract.columns[name] != "ignore"
        and not (column in join.export_day_columns or find_name(name, contract.keep))
    }


def _test_export(
    db: Database, export: Snapshot, snapshots: Sequence[Snapshot], names: Sequence[str]
) -> list[str]:
    """Test an export's columns against the outcomes of the snapshots that use it."""
    columns = [
        Column(name, source_of(name), kind != "category")
        for name, kind in export.columns.items()
        if name in names
    ]
    if not (columns and snapshots):
        return []
    # An undated file has no place among months, so it counts only where there are none.
    months = {each.name: 12 * int(each.month[:4]) + int(each.month[5:]) for each in snapshots if each.month}
    months = months or {snapshots[-1].name: 0}
    first = min(months.values())
    context = {"months": {name: number - first for name, number in months.items()}, "columns": columns}
    with db.create_temp_table("outcomes/joined_lifetimes", table=export.table, **context) as lifetimes:
        return find_export_day_columns(db, lifetimes, columns)

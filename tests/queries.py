"""SQL that a test writes itself, run through the public interface of a database."""

from c45core.warehouse.snapshots import snapshots_select

SELECTED = "engine/tables.selected"


def sql(db, select):
    """Return the result as a pandas frame."""
    return db.fetch(SELECTED, select=select).to_pandas()


def rows(db, select):
    """Return the result as a list of tuples."""
    return list(db.stream(select))


def run(db, statement):
    db.execute(SELECTED, select=statement)


def create_snapshot_view(db, snapshots, contract, names=None):
    return db.create_temp_view(SELECTED, select=snapshots_select(db, snapshots, contract, names))

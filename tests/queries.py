"""SQL that a test writes itself, run through the public interface of a database."""

SELECTED = "engine/tables.selected"


def sql(db, select):
    """Return the result as a pandas frame."""
    return db.fetch(SELECTED, select=select).to_pandas()


def rows(db, select):
    """Return the result as a list of tuples."""
    return list(db.stream(select))


def run(db, statement):
    db.execute(SELECTED, select=statement)

# OLD module -> c45core.uplift.predict (to_select; create_effects_table returns the table)
from c45core.uplift.predict import create_effects_table
from c45core.uplift.predict import to_select as to_select


def keep_effects(db, kept, tree, table, columns, keys):  # type: ignore[no-untyped-def]
    with create_effects_table(db, tree, table, columns, keys) as effects:
        db.keep(kept, "engine/tables.rows", table=effects)

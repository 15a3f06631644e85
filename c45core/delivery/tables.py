"""The table that receives a delivery. It is created if there is none, and refused if it does not fit."""

from typing import Any

import sqlalchemy as sa

from c45core.campaign.list_columns import ColumnKind
from c45core.delivery.batches import ESSENTIAL, ExportBatch
from c45core.delivery.destination import Destination
from c45core.errors import InputError
from c45core.reading.connections import resolve_table
from c45core.reading.names import name_key

POSTGRES_NAME_BYTES = 63
MYSQL = ("mysql", "mariadb")
# MySQL's and MariaDB's storage engines that cannot undo a write.
WITHOUT_TRANSACTIONS = {"myisam", "aria", "memory", "csv", "mrg_myisam", "archive"}
# The server's defaults may be such an engine, and latin1.
MYSQL_OPTIONS = {"engine": "InnoDB", "charset": "utf8mb4"}
# Oracle and MySQL cannot index their unbounded text, and Oracle cannot even compare it. MySQL's usual
# collations would take the ids `a` and `A` for one key.
TYPES: dict[ColumnKind, sa.types.TypeEngine] = {
    "key": sa.Unicode(255)
    .with_variant(sa.Text(), "postgresql")
    .with_variant(sa.Unicode(255, collation="utf8mb4_bin"), *MYSQL),
    "text": sa.UnicodeText().with_variant(sa.NVARCHAR(2000), "oracle"),
    "integer": sa.BigInteger(),
    "number": sa.Double(),
    "flag": sa.Boolean(),
}


def new_table(schema: str | None, name: str, batch: ExportBatch) -> sa.Table:
    """Define the table. Without its primary key, a replicated database would refuse it, or refuse deletes."""
    columns = [sa.Column(column, TYPES[kind]) for column, kind in batch.table_columns.items()]
    key = sa.PrimaryKeyConstraint("month", batch.id_name)
    options: dict[str, Any] = {
        f"{dialect}_{option}": value for dialect in MYSQL for option, value in MYSQL_OPTIONS.items()
    }
    return sa.Table(name, sa.MetaData(), *columns, key, schema=schema, **options)


def prepare_table(connection: sa.Connection, destination: Destination, batch: ExportBatch) -> sa.Table:
    """Create or check the table. Return the columns that the batch fills, keyed by the batch's names."""
    schema, name = resolve_table(connection, destination.table)
    new_table(schema, name, batch).create(connection, checkfirst=True)
    if connection.dialect.name in MYSQL:
        _require_transactions(connection, destination, schema, name)

    def key(column: str) -> str:
        if connection.dialect.name == "postgresql":  # PostgreSQL silently truncates a long name.
            column = column.encode()[:POSTGRES_NAME_BYTES].decode(errors="ignore")
        return name_key(column)

    existing = {key(column["name"]): column for column in sa.inspect(connection).get_columns(name, schema)}
    known = set(map(key, [*batch.table_columns, *batch.includable]))
    # Replacing the month's rows would wipe out whatever others keep in such a column.
    if foreign := [column["name"] for column_key, column in existing.items() if column_key not in known]:
        raise InputError("delivery_foreign_columns", table=destination.message, columns=_listed(foreign))
    needed = [column for column in batch.selected_columns if column in (batch.id_name, *ESSENTIAL)]
    if missing := [column for column in needed if key(column) not in existing]:
        raise InputError("delivery_missing_columns", table=destination.message, columns=_listed(missing))
    for column in (batch.id_name, "month"):
        if not isinstance(kind := existing[key(column)]["type"], sa.String | sa.types.NullType):
            raise InputError(
                "delivery_key_not_text", table=destination.message, column=column, type=type(kind).__name__
            )
    filled = {column: existing[key(column)] for column in batch.selected_columns if key(column) in existing}
    columns = [sa.Column(stored["name"], stored["type"], key=column) for column, stored in filled.items()]
    return sa.Table(name, sa.MetaData(), *columns, schema=schema)


def _require_transactions(
    connection: sa.Connection, destination: Destination, schema: str | None, name: str
) -> None:
    options = sa.inspect(connection).get_table_options(name, schema)
    engine = options.get(f"{connection.dialect.name}_engine", "")
    if engine.lower() in WITHOUT_TRANSACTIONS:
        raise InputError("delivery_no_transactions", table=destination.message, engine=engine, name=name)


def _listed(names: list[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)

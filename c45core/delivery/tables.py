"""The table that takes a shipment: made if there is none, and refused if it is not meant for one."""

import sqlalchemy as sa

from c45core.delivery.destination import Destination
from c45core.delivery.shipments import ESSENTIAL, Kind, Shipment
from c45core.errors import InputError
from c45core.reading.names import name_key

POSTGRES_NAME_BYTES = 63
# Oracle and MySQL cannot compare or index their unbounded text.
TYPES: dict[Kind, sa.types.TypeEngine] = {
    "key": sa.Unicode(255).with_variant(sa.Text(), "postgresql"),
    "text": sa.UnicodeText(),
    "whole": sa.BigInteger(),
    "number": sa.Double(),
    "flag": sa.Boolean(),
}


def prepare_table(connection: sa.Connection, destination: Destination, shipment: Shipment) -> sa.Table:
    """Return those of the table's columns that the shipment fills, each under the shipment's name as key."""
    schema, _, name = destination.table.rpartition(".")
    if not sa.inspect(connection).has_table(name, schema or None):
        columns = [sa.Column(column, TYPES[kind]) for column, kind in shipment.columns.items()]
        sa.Table(name, sa.MetaData(), *columns, schema=schema or None).create(connection)

    def key(column: str) -> str:
        if connection.dialect.name == "postgresql":  # It cuts a long name short without a word.
            column = column.encode()[:POSTGRES_NAME_BYTES].decode(errors="ignore")
        return name_key(column)

    found = {key(one["name"]): one for one in sa.inspect(connection).get_columns(name, schema or None)}
    known = set(map(key, [*shipment.columns, *shipment.includable]))
    # Replacing the month's rows would wipe out whatever others keep in such a column.
    if foreign := [one["name"] for column, one in found.items() if column not in known]:
        raise InputError(
            f"{destination} has columns that the {destination.what} have not: {_listed(foreign)}. "
            "Nothing was written. Name a table of their own with --table: a new one is created."
        )
    needed = [column for column in shipment.filled if column in (shipment.id_name, *ESSENTIAL)]
    if lacking := [column for column in needed if key(column) not in found]:
        raise InputError(
            f"{destination} lacks columns that the {destination.what} need: {_listed(lacking)}. Nothing was "
            "written. Add them, or name another table with --table: a new one is created."
        )
    for column in (shipment.id_name, "month"):
        if not isinstance(kind := found[key(column)]["type"], sa.String | sa.types.NullType):
            raise InputError(
                f"{destination}: the column '{column}' is {type(kind).__name__}, which would not keep its "
                "text exact. Nothing was written. Make it a text column, or name another table with --table."
            )
    taken = {column: found[key(column)] for column in shipment.filled if key(column) in found}
    columns = [sa.Column(one["name"], one["type"], key=column) for column, one in taken.items()]
    return sa.Table(name, sa.MetaData(), *columns, schema=schema or None)


def _listed(names: list[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)

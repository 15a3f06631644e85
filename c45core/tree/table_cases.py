"""Turn a DuckDB relation or a Spark DataFrame into cases for the grower. The rows stay where they are."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from difflib import get_close_matches
from typing import Any

import duckdb
import pyarrow as pa

from c45core.engine.database import Database, Relation, TempTable
from c45core.engine.duck import RelationDatabase, open_duckdb
from c45core.errors import InputError
from c45core.tree.cases import Cases, Column
from c45core.tree.model import Value

MAX_CLASSES = 500


def is_table(data: Any) -> bool:
    return isinstance(data, duckdb.DuckDBPyRelation) or hasattr(type(data), "createOrReplaceTempView")


@contextmanager
def table_cases(table: Any, label: Any, weight: Any, held_out: Any) -> Iterator[tuple[Database, Cases]]:
    """Yield the table's database and cases. Every column that no other argument names is an attribute."""
    for name in (label, weight, held_out):
        if name is not None and (not isinstance(name, str) or name not in table.columns):
            if isinstance(name, str) and (near := get_close_matches(name, table.columns, 1)):
                raise InputError("fit_table_column_misspelt", column=name, nearest=near[0])
            raise InputError("fit_table_needs_names", columns=", ".join(table.columns))
    with _open(table) as (source, schema, declared):
        db = source.db
        fields = [field for field in schema if field.name not in (label, weight, held_out)]
        columns = tuple(_column(field, index, declared.get(field.name)) for index, field in enumerate(fields))
        classes = declared.get(label) or _classes(db, source, label)
        floats = {field.name for field in fields if pa.types.is_floating(field.type)}
        roles = {"label": label, "weight": weight, "held_out": held_out}
        with db.create_temp_view(
            "tree/table_cases.cases", table=source, columns=columns, floats=floats, classes=classes, **roles
        ) as view:
            yield db, Cases(view, columns, classes, "label", weight and "weight", held_out and "held_out")


@contextmanager
def _open(table: Any) -> Iterator[tuple[TempTable, pa.Schema, dict[str, tuple[Value, ...]]]]:
    """Yield a view of the table, its schema, and the values that its enum columns declare."""
    if isinstance(table, duckdb.DuckDBPyRelation):
        types: dict[str, Any] = dict(zip(table.columns, table.types, strict=True))
        declared = {name: tuple(kind.children[0][1]) for name, kind in types.items() if kind.id == "enum"}
        with RelationDatabase(table).source as view:
            yield view, table.limit(0).to_arrow_table().schema, declared
    else:
        from c45core.engine.spark.database import SparkDatabase  # an optional extra

        with open_duckdb() as local, closing(SparkDatabase(table.sparkSession, local)) as spark:
            yield spark.create_frame_view(table), table.limit(0).toArrow().schema, {}


def _column(field: pa.Field, index: int, declared: tuple[Value, ...] | None) -> Column:
    kind = field.type
    if pa.types.is_temporal(kind) or pa.types.is_nested(kind):
        raise InputError("fit_unusable_type", column=field.name, type=str(kind))
    is_numeric = pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    if pa.types.is_boolean(kind):
        declared = (False, True)
    values = declared and tuple(value for value in declared if value != "")
    return Column(field.name, f"column_{index}", is_numeric, values)


def _classes(db: Database, table: Relation, label: str) -> tuple[Value, ...]:
    rows = db.fetch("tree/table_cases.labels", table=table, label=label, limit=MAX_CLASSES + 1)
    classes = sorted(value for value in rows["label"].to_pylist() if value == value and value != "")
    if not 0 < len(classes) <= MAX_CLASSES:
        raise InputError("fit_label_class_count", column=label, limit=MAX_CLASSES)
    return tuple(classes)

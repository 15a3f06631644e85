"""Translate DuckDB's SQL to Spark's. sqlglot does most of it, and `_override` fixes the rest."""

from functools import lru_cache
from typing import ClassVar, NamedTuple

import sqlglot
from sqlglot import exp
from sqlglot.generators.spark import SparkGenerator
from sqlglot.optimizer.scope import traverse_scope

STORED = "c45_stored_"  # the prefix of a stored table's view, which must not hide a table of the user's


class _Generator(SparkGenerator):
    # Spark can nest a WITH. Moved to the top, those of two months' subqueries would have the same names.
    EXPRESSIONS_WITHOUT_NESTED_CTES: ClassVar[set[type[exp.Expr]]] = set()


class Translation(NamedTuple):
    sql: str
    stored: tuple[str, ...]  # the warehouse's tables that it reads
    reads_temporary: bool


@lru_cache(maxsize=256)
def to_spark(sql: str) -> Translation:
    query = sqlglot.parse_one(sql, read="duckdb")
    tables = {
        id(table): table
        for scope in traverse_scope(query)
        for table in scope.tables
        if table.name and table.name not in scope.cte_sources
    }
    stored = [(table, table.name) for table in tables.values() if not table.name.startswith("c45_")]
    for table, name in stored:
        table.set("alias", exp.TableAlias(this=exp.to_identifier(table.alias_or_name)))
        table.set("this", exp.to_identifier(STORED + name))
    # Children first, since an override may replace a node with a copy of them.
    for node in reversed(list(query.dfs())):
        if (replacement := _override(node)) is not None:
            node.replace(replacement)
    names = tuple(sorted({name for _, name in stored}))
    return Translation(
        _Generator(dialect="spark", comments=False).generate(query), names, len(stored) < len(tables)
    )


def _override(node: exp.Expr) -> exp.Expr | None:
    """Return what to put in place of a node that sqlglot would translate badly."""
    match node:
        case exp.Anonymous():
            return _override_function(node.name.lower(), node.expressions)
        case exp.Window(this=exp.RowNumber()) if not any(map(node.args.get, ("order", "partition_by"))):
            # Any distinct numbers will do, and a window over all rows would run on one executor.
            return _call("monotonically_increasing_id")
        case exp.Window(parent=exp.Sub()) if node.args.get("alias"):
            # Spark reads `over running - 1` as a window's name with a hyphen in it.
            return exp.paren(node)
        case exp.Cast() if node.this.is_string and node.to.is_type("array"):
            return _call("from_json", node.this, exp.Literal.string(node.to.sql("spark")))
        case exp.Not(this=exp.In()) if node.this.args.get("query"):
            # Ids are never null, and for the sake of nulls Spark would compare every pair of rows.
            return exp.not_(_call("coalesce", node.this, exp.false()))
        case exp.Concat():
            # A null becomes '', which Spark would cast to the argument's type.
            node.set("expressions", [exp.cast(each, "varchar") for each in node.expressions])
        case exp.CTE():
            node.set("materialized", None)
    return None


def _override_function(name: str, arguments: list[exp.Expr]) -> exp.Expr | None:
    match name, arguments:
        case "list_reduce", [items, step]:
            # Spark needs a start value. The first item serves, since the tree's scan may repeat it.
            return _call("aggregate", items, _call("element_at", items, exp.Literal.number(1)), step)
        case "list_extract", [items, position]:
            return _call("element_at", items, exp.cast(position, "int"))
        case "list_count", [items]:
            return _call("size", _call("array_compact", items))
        case "product", [factor]:
            multiply = sqlglot.parse_one("f((a, b) -> a * b)").expressions[0]
            return _call("aggregate", _call("collect_list", factor), exp.cast("1", "double"), multiply)
        case "hash" | "md5_number_lower", _:
            # Spark's `hash` has only 32 bits. Neither function gives DuckDB's numbers.
            return _call("xxhash64", *arguments)
        case "fsum", _:
            return _call("sum", *arguments)
    return None


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=[argument.copy() for argument in arguments])

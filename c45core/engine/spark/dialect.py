"""Translate DuckDB's SQL to Spark's. sqlglot does most of it, and `_override` fixes the rest."""

from functools import lru_cache

import sqlglot
from sqlglot import exp


@lru_cache(maxsize=64)
def to_spark(sql: str) -> str:
    query = sqlglot.parse_one(sql, read="duckdb")
    # Children first, since an override may replace a node with a copy of them.
    for node in reversed(list(query.dfs())):
        if (replacement := _override(node)) is not None:
            node.replace(replacement)
    return query.sql("spark", comments=False)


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
        case "hash", _:
            # Spark's `hash` has only 32 bits. Neither function gives DuckDB's numbers.
            return _call("xxhash64", *arguments)
        case "fsum", _:
            return _call("sum", *arguments)
    return None


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=[argument.copy() for argument in arguments])

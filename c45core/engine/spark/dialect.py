"""Translate DuckDB's SQL to Spark's. sqlglot does most of it, and the overrides here fix the rest."""

from functools import lru_cache

import sqlglot
from sqlglot import exp


@lru_cache(maxsize=64)
def to_spark(sql: str) -> str:
    query = sqlglot.parse_one(sql, read="duckdb")
    # Children first, since an override may replace a node with a copy of them.
    for node in reversed(list(query.dfs())):
        for override in OVERRIDES:
            if (replacement := override(node)) is not None:
                node.replace(replacement)
                break
    return query.sql("spark", comments=False)


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=[argument.copy() for argument in arguments])


def _is_call(node: exp.Expr, name: str) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.lower() == name


def _fold_from_first(node: exp.Expr) -> exp.Expr | None:
    """Spark's `aggregate` needs a start value. The first item serves, since the tree's scan may repeat it."""
    if _is_call(node, "list_reduce"):
        items, step = node.expressions
        return _call("aggregate", items, _call("element_at", items, exp.Literal.number(1)), step)
    return None


def _unordered_row_number(node: exp.Expr) -> exp.Expr | None:
    """Any distinct numbers will do, and a window over all rows would run on one executor."""
    is_numbering = isinstance(node, exp.Window) and isinstance(node.this, exp.RowNumber)
    if is_numbering and not node.args.get("order") and not node.args.get("partition_by"):
        return _call("monotonically_increasing_id")
    return None


def _no_materializing_hint(node: exp.Expr) -> None:
    if isinstance(node, exp.CTE):
        node.set("materialized", None)


def _bracketed_window(node: exp.Expr) -> exp.Expr | None:
    """Spark reads `over running - 1` as a window's name with a hyphen in it."""
    if isinstance(node, exp.Window) and node.args.get("alias") and isinstance(node.parent, exp.Sub):
        return exp.paren(node)
    return None


def _long_hash(node: exp.Expr) -> exp.Expr | None:
    """Spark's `hash` has only 32 bits, so use `xxhash64`. Neither function gives DuckDB's numbers."""
    return _call("xxhash64", *node.expressions) if _is_call(node, "hash") else None


def _plain_sum(node: exp.Expr) -> exp.Expr | None:
    return _call("sum", *node.expressions) if _is_call(node, "fsum") else None


def _item_of_list(node: exp.Expr) -> exp.Expr | None:
    if _is_call(node, "list_extract"):
        items, place = node.expressions
        return _call("element_at", items, exp.cast(place, "int"))
    return None


def _list_from_text(node: exp.Expr) -> exp.Expr | None:
    if isinstance(node, exp.Cast) and node.this.is_string and node.to.is_type("array"):
        return _call("from_json", node.this, exp.Literal.string(node.to.sql("spark")))
    return None


OVERRIDES = (
    _fold_from_first,
    _unordered_row_number,
    _no_materializing_hint,
    _bracketed_window,
    _long_hash,
    _plain_sum,
    _item_of_list,
    _list_from_text,
)

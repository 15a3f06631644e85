"""Scoring with a tree in SQL: the product's own query, and an expression for the operator's database."""

from collections.abc import Mapping, Sequence

from c45core.engine.database import Relation
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.tree.model import Tree
from c45core.tree.using.dialects import dialect_named
from c45core.tree.using.expressions import SqlWriter, chain

# Pieces below the top one are computed for every row, so they are as high as the parser safely allows.
PIECE_HEIGHTS = {"duckdb": 100, "spark": 20}
# DuckDB pays for each node that a batch of 2,048 rows touches. In a large tree that costs more than first
# sorting the rows, so that a batch stays within one small subtree.
SORT_ABOVE_LEAVES = 300
SUBTREE_LEAVES = 50

# SQLite's parser, the strictest, holds 100 open symbols.
EXPORTED_PIECE_HEIGHT = 4
MAX_EXPORTED_LEAVES = 5000


def scoring_query(
    tree: Tree, table: Relation, sources: Mapping[str, str], keep: Sequence[str], dialect: str = "duckdb"
) -> str:
    """Return a query for the `keep` columns, `p_c45` and `rule_id` of each row of `table`.

    It is fast, and works for a tree of any depth. A plain nested CASE finds each row's rule. If that is a
    leaf, the probability is looked up. Only rows whose path meets a missing value go through the slower
    expression that mixes branches.

    `sources` names the table's column for each attribute that the tree tests. NULL is missing there. The
    rows come in no particular order.
    """
    sql = dialect_named(dialect)
    columns = sql.source_columns(tree.tested_attributes, sources)
    writer = SqlWriter(tree, sql, {index: f"tested_{index}" for index in columns})
    height = PIECE_HEIGHTS[dialect]
    is_sorted = dialect == "duckdb" and len(tree.leaves) > SORT_ABOVE_LEAVES
    # Spark would inline a column that is read only once, and so nest the pieces too deep again.
    read = "least({0}, {0})" if dialect == "spark" else "{0}"
    rule_ids = writer.rule_ids(height, lambda root: read.format(f"rule_below_{root}"))
    mixtures = writer.probabilities(height, lambda root: read.format(f"mixture_below_{root}"))
    return render(
        "tree/using/scores",
        table=sql.identifier(str(table)),
        keep=[sql.identifier(column) for column in keep],
        inputs={writer.columns[index]: column for index, column in columns.items()},
        subtree=writer.subtree(SUBTREE_LEAVES, height) if is_sorted else None,
        lower_pieces=[(root, rule_ids[root], mixtures[root]) for root in rule_ids if root],
        rule_id=rule_ids[0],
        mixture=mixtures[0],
        probabilities=[sql.factor(node.probabilities[1]) for node in tree.nodes],
        is_spark=dialect == "spark",
    )


def to_sql(tree: Tree, dialect: str, positive: int = 1, expressions: Mapping[str, str] | None = None) -> str:
    """Return the probability of the class at `positive`, over columns named as the attributes are.

    It is a sum over pieces of the tree, each weighted by how much of the case reaches it. `expressions` gives
    SQL to use in place of a column, by attribute name.
    """
    if len(tree.leaves) > MAX_EXPORTED_LEAVES:
        raise InputError("sql_tree_too_large", leaves=len(tree.leaves), limit=MAX_EXPORTED_LEAVES)
    writer = SqlWriter.for_export(tree, dialect, expressions, positive)
    node_paths = tree.paths()
    terms = [
        chain([*map(writer.weight, node_paths[root]), piece], "*")
        for root, piece in writer.probabilities(EXPORTED_PIECE_HEIGHT, lambda root: None).items()
    ]
    return chain(terms[::-1], "+")

"""The product's own scoring query: fast, and for a tree of any depth.

A plain nested CASE finds each row's rule. Where that is a leaf, the probability is looked up. Only rows whose
path meets a missing value go through the dearer expression that mixes branches.
"""

from collections.abc import Mapping, Sequence

from c45core.engine.queries import render
from c45core.tree.model import Tree
from c45core.tree.using.conditions import tested_attributes
from c45core.tree.using.dialects import dialect_named
from c45core.tree.using.expressions import Writer

# Pieces below the top one are worked out for every row, so they are as high as the parser safely allows.
PIECE_HEIGHTS = {"duckdb": 100, "spark": 20}
# DuckDB pays for each node that a batch of 2,048 rows touches. In a large tree that costs more than first
# sorting the rows, so that a batch stays within one small subtree.
SORT_ABOVE_LEAVES = 300
SUBTREE_LEAVES = 50


def scoring_query(
    tree: Tree, table: str, sources: Mapping[str, str], keep: Sequence[str], dialect: str = "duckdb"
) -> str:
    """Return a query for the `keep` columns, `p_c45` and `rule_id` of each row of `table`.

    `sources` names the table's column for each attribute that the tree tests. NULL is missing there. The
    rows come in no particular order.
    """
    spelling = dialect_named(dialect)
    tested = tested_attributes(tree)
    writer = Writer(tree, spelling, {index: f"tested_{index}" for index in tested}, positive=1)
    height = PIECE_HEIGHTS[dialect]
    is_sorted = dialect == "duckdb" and len(tree.leaves) > SORT_ABOVE_LEAVES
    # Spark would inline a column that is read only once, and so nest the pieces too deep again.
    read = "least({0}, {0})" if dialect == "spark" else "{0}"
    rule_ids = writer.rule_ids(height, lambda root: read.format(f"rule_below_{root}"))
    mixtures = writer.probabilities(height, lambda root: read.format(f"mixture_below_{root}"))
    return render(
        "tree/using/scores",
        table=spelling.identifier(table),
        keep=[spelling.identifier(column) for column in keep],
        inputs={
            writer.columns[index]: spelling.identifier(sources[tree.attributes[index].name])
            for index in tested
        },
        subtree=writer.subtree(SUBTREE_LEAVES, height) if is_sorted else None,
        lower_pieces=[(root, rule_ids[root], mixtures[root]) for root in rule_ids if root],
        rule_id=rule_ids[0],
        mixture=mixtures[0],
        answers=[spelling.factor(node.probabilities[1]) for node in tree.nodes],
        is_spark=dialect == "spark",
    )

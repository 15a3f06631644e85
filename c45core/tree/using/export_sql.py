"""The tree as one SQL expression, for the operator's own database."""

from collections.abc import Mapping

from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.tree.model import Attribute, Tree
from c45core.tree.using.conditions import paths, tested_attributes
from c45core.tree.using.dialects import Dialect, dialect_named
from c45core.tree.using.expressions import Writer, chain

# SQLite's parser, the strictest, holds 100 open symbols.
PIECE_HEIGHT = 4
MOST_LEAVES = 5000


def to_sql(tree: Tree, dialect: str, positive: int = 1, expressions: Mapping[str, str] | None = None) -> str:
    """Return the probability of the class at `positive`, over columns named as the attributes are.

    It is a sum over pieces of the tree, each weighted by how much of the case reaches it. `expressions` gives
    SQL to use in place of a column, by attribute name.
    """
    spelling = dialect_named(dialect)
    if len(tree.leaves) > MOST_LEAVES:
        raise InputError(
            f"The tree has {len(tree.leaves):,} leaves, and SQL export takes at most {MOST_LEAVES:,}. "
            "Train a smaller one: raise min_cases, or use mode 'ranking'."
        )
    columns = {
        index: known_column(spelling, tree.attributes[index], expressions)
        for index in tested_attributes(tree)
    }
    writer = Writer(tree, spelling, columns, positive)
    node_paths = paths(tree)
    terms = [
        chain([*map(writer.weight, node_paths[root].values()), piece], "*")
        for root, piece in writer.probabilities(PIECE_HEIGHT, lambda root: None).items()
    ]
    return chain(terms[::-1], "+")


def to_select(
    tree: Tree,
    dialect: str,
    table: str = "subscribers",
    positive: int = 1,
    expressions: Mapping[str, str] | None = None,
) -> str:
    """Return a statement that adds `p_c45` to `table`, which is SQL as the user would write it."""
    return render(
        "tree/using/exported_scores", table=table, probability=to_sql(tree, dialect, positive, expressions)
    )


def known_column(spelling: Dialect, attribute: Attribute, expressions: Mapping[str, str] | None) -> str:
    """Return SQL for an attribute in the user's own table, which is NULL where the value is missing."""
    if expressions and attribute.name in expressions:
        return spelling.known(attribute, f"({expressions[attribute.name]})")
    return spelling.known(attribute, spelling.column(attribute.name))

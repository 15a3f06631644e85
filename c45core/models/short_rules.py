"""Shortening a new tree's rules by the conditions that add nothing on its training data."""

from c45core.engine.database import Database
from c45core.models.features import by_name
from c45core.tree.cases import Cases
from c45core.tree.model import Tree
from c45core.tree.using.implied import mark_implied
from c45core.tree.using.predict import encode_frame

SAMPLE_ROWS = 50_000
# Nobody reads the rules of a larger tree, and each leaf takes a pass over the sample.
MAX_LEAVES = 500


def shorten_rules(db: Database, tree: Tree, cases: Cases) -> Tree:
    """Return the tree with its implied conditions marked. Its predictions do not change."""
    tested = tree.tested_attributes
    if len(tested) < 2 or len(tree.leaves) > MAX_LEAVES:
        return tree
    columns = [cases.columns[position] for position in tested]
    share = SAMPLE_ROWS / db.count_rows(cases.table)
    sample = db.fetch("models/sample.cells", table=cases.table, columns=columns, share=share)
    return mark_implied(tree, encode_frame(tested, by_name(sample, columns).to_pandas()), sample.num_rows)

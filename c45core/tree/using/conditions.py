# OLD module -> tree.tested_attributes, tree.missing_rule_id(index)
from c45core.tree.model import Tree


def tested_attributes(tree: Tree) -> list[int]:
    return tree.tested_attributes


missing_rule_id = Tree.missing_rule_id

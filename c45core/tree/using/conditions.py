"""What a path through the tree asks of each attribute, with repeated tests merged."""

from dataclasses import dataclass, replace

from c45core.tree.model import Cut, Partition, Presence, Tree


@dataclass(frozen=True)
class Condition:
    """A known value passes if it is right of `above`, left of `up_to` and among `positions`, where set."""

    attribute: int
    above: Cut | None = None
    up_to: Cut | None = None
    positions: frozenset[int] | None = None
    only_missing: bool = False
    missing_share: float = 1.0  # how much of a case without a value passes


# By attribute, in the order in which the path first tests them.
Path = dict[int, Condition]


def paths(tree: Tree) -> list[Path]:
    """Return the merged conditions that lead to each node."""
    found: list[Path] = [{}]
    for index in range(1, len(tree.nodes)):
        above = found[tree.parents[index][0]]
        step = last_condition(tree, index)
        earlier = above.get(step.attribute)
        found.append(above | {step.attribute: step if earlier is None else _merge(earlier, step)})
    return found


def last_condition(tree: Tree, index: int) -> Condition:
    """Return the condition of the branch that ends at a node."""
    parent, branch = tree.parents[index]
    share = tree.nodes[index].share
    match tree.nodes[parent].split:
        case Cut(attribute) as cut if branch == 0:
            return Condition(attribute, up_to=cut, missing_share=share)
        case Cut(attribute) as cut:
            return Condition(attribute, above=cut, missing_share=share)
        case Partition(attribute, groups):
            return Condition(attribute, positions=frozenset(groups[branch]), missing_share=share)
        case Presence(attribute):
            return Condition(attribute, only_missing=branch == 1, missing_share=float(branch))
    raise ValueError(f"node {parent} has children but no split")


def tested_attributes(tree: Tree) -> list[int]:
    return sorted({node.split.attribute for node in tree.nodes if node.split is not None})


def missing_rule_id(tree: Tree, index: int) -> int:
    """Return the rule id of the cases that lack the value which a node tests.

    Any other case has as its rule id the node where it ends: a leaf, or a partition with no branch for it.
    """
    return len(tree.nodes) + index


def _limit(cut: Cut) -> float:
    return cut.limit


def _merge(earlier: Condition, later: Condition) -> Condition:
    positions = earlier.positions if later.positions is None else later.positions
    if earlier.positions is not None and later.positions is not None:
        positions = earlier.positions & later.positions
    return replace(
        earlier,
        above=max(filter(None, (earlier.above, later.above)), key=_limit, default=None),
        up_to=min(filter(None, (earlier.up_to, later.up_to)), key=_limit, default=None),
        positions=positions,
        only_missing=earlier.only_missing or later.only_missing,
        missing_share=earlier.missing_share * later.missing_share,
    )

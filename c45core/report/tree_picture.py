"""The tree laid out twice: a diagram of its main splits, and an outline that opens branch by branch."""

import heapq
from dataclasses import dataclass

from c45core.tree.model import Tree
from c45core.tree.using.phrasing import word_branch
from c45core.wording import Language, say

# The leaves of the diagram, of the outline as it is first shown, and of the fully expanded outline.
DIAGRAM_LEAVES = 8
EXPANDED_LEAVES = 20
MAX_OUTLINE_LEAVES = 400
# A root with more branches than this is left to the outline.
MAX_DIAGRAM_WIDTH = 16
# Browsers flatten what is nested much deeper.
MAX_LEVELS = 60


@dataclass(frozen=True)
class Branch:
    """A node with the condition that leads to it."""

    condition: str
    share: float  # of the training cases
    probability: float
    heat: float  # from -1, no risk, through 0, the average, to 1, the tree's riskiest
    leaves: int
    is_divided: bool  # whether its children follow
    is_open: bool
    closes: int  # how many of its ancestors end with it


@dataclass(frozen=True)
class TreePicture:
    diagram: list[Branch]
    outline: list[Branch]  # empty where the diagram shows everything
    leaves: int
    is_cut_short: bool


def draw_tree(tree: Tree, language: Language) -> TreePicture:
    diagram = _lay_out(tree, _main_splits(tree, DIAGRAM_LEAVES), language)
    outline = _lay_out(tree, _main_splits(tree, MAX_OUTLINE_LEAVES), language)
    if len(_nonempty_children(tree, 0)) > MAX_DIAGRAM_WIDTH:
        diagram = []
    return TreePicture(
        diagram=diagram,
        outline=outline if len(outline) > len(diagram) else [],
        leaves=outline[0].leaves,
        is_cut_short=any(branch.leaves > 1 and not branch.is_divided for branch in outline),
    )


def _lay_out(tree: Tree, shown_splits: set[int], language: Language) -> list[Branch]:
    """List each node before its children, the riskiest of them first."""
    nodes = tree.nodes
    leaves = [0] * len(nodes)
    for index, node in reversed(list(enumerate(nodes))):
        leaves[index] = sum(leaves[child] for child in node.children) or int(not node.is_empty)
    risks = [node.probabilities[1] for node in nodes]
    average, highest = risks[0], max(risks)
    opened = _main_splits(tree, EXPANDED_LEAVES)

    branches, pending = [], [0]
    while pending:
        index = pending.pop()
        if index in shown_splits:
            pending += sorted(_nonempty_children(tree, index), key=risks.__getitem__)
        excess = risks[index] - average
        branches.append(
            Branch(
                condition=word_branch(tree, index, language) if index else say(language, "rule_everyone"),
                share=nodes[index].weight / nodes[0].weight,
                probability=risks[index],
                heat=excess and excess / (highest - average if excess > 0 else average),
                leaves=leaves[index],
                is_divided=index in shown_splits,
                is_open=index in opened,
                closes=max(tree.depths[index] - (tree.depths[pending[-1]] if pending else 0), 0),
            )
        )
    return branches


def _main_splits(tree: Tree, leaves: int) -> set[int]:
    """Return the splits with the most churners that make at most this many leaves, and always the root."""
    chosen: set[int] = set()
    frontier = [(0.0, 0)]
    while frontier:
        _, index = heapq.heappop(frontier)
        children = _nonempty_children(tree, index)
        if not children or tree.depths[index] >= MAX_LEVELS or (index and len(children) > leaves):
            continue
        chosen.add(index)
        leaves -= len(children) - 1
        for child in children:
            heapq.heappush(frontier, (-tree.nodes[child].counts[1], child))
    return chosen


def _nonempty_children(tree: Tree, index: int) -> list[int]:
    return [child for child in tree.nodes[index].children if not tree.nodes[child].is_empty]

"""Subtrees as SQL expressions, for the exported expression and for the product's own scoring query.

Databases limit nesting, so a tree is cut into pieces of bounded height. No subtree is written twice: where
a value is missing, the one copy of each branch is weighted by its share.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from c45core.tree.model import Condition, Cut, Node, Presence, Tree
from c45core.tree.using.dialects import Dialect, dialect_named

# A chain of n terms nests n deep in most parsers.
MAX_CHAIN = 12

# Given the root of a piece, returns the SQL that refers to it from the piece above. None means zero.
Reference = Callable[[int], str | None]


@dataclass(frozen=True)
class SqlWriter:
    """Writes a tree's SQL. `columns` holds each tested attribute's SQL, which is NULL for a missing value."""

    tree: Tree
    dialect: Dialect
    columns: Mapping[int, str]
    positive: int = 1

    @classmethod
    def for_export(
        cls, tree: Tree, dialect: str, expressions: Mapping[str, str] | None = None, positive: int = 1
    ) -> Self:
        """Return a writer for the user's own table, whose columns are named as the attributes are."""
        sql = dialect_named(dialect)
        return cls(tree, sql, sql.known_columns(tree.tested_attributes, expressions), positive)

    def probabilities(self, height: int, reference: Reference) -> dict[int, str]:
        """Return each piece's probability by its root, lower pieces first."""
        return self._pieces(height, reference, self._probability)

    def rule_ids(self, height: int, reference: Reference) -> dict[int, str]:
        """Return each piece's rule id by its root, lower pieces first."""
        return self._pieces(height, reference, self._rule_id)

    def subtree(self, max_leaves: int, height: int) -> str:
        """Return which of the small subtrees a case reaches, looking at most `height` levels down."""
        written: dict[int, str] = {}
        leaves: dict[int, int] = {}
        for index in reversed(range(len(self.tree.nodes))):
            children = self.tree.nodes[index].children
            leaves[index] = sum(leaves[child] for child in children) or 1
            is_end = leaves[index] <= max_leaves or self.tree.depths[index] >= height
            written[index] = str(index) if is_end else self._rule_id(index, [written[c] for c in children])
        return written[0]

    def weight(self, condition: Condition) -> str:
        """Return SQL for the fraction of a case that passes: 1, 0, or a share if its value is missing."""
        column, factor = self.columns[condition.attribute], self.dialect.factor
        return (
            f"case when {column} is null then {factor(condition.missing_share)} "
            f"when {self.passes(condition)} then 1 else 0 end"
        )

    def passes(self, condition: Condition) -> str:
        return self.dialect.condition(condition, self.tree.attributes, self.columns[condition.attribute])

    def _pieces(
        self, height: int, reference: Reference, write: Callable[[int, list[str | None]], str | None]
    ) -> dict[int, str]:
        pieces: dict[int, str] = {}
        written: dict[int, str | None] = {}
        heights: dict[int, int] = {}
        for index in reversed(range(len(self.tree.nodes))):
            children = self.tree.nodes[index].children
            written[index] = write(index, [written.pop(child) for child in children])
            heights[index] = max((heights[child] + 1 for child in children), default=0)
            if heights[index] == height or index == 0:
                if (piece := written[index]) is not None:
                    pieces[index] = piece
                written[index], heights[index] = reference(index), 0
        return pieces

    def _rule_id(self, index: int, below: Sequence[str | None]) -> str:
        node = self.tree.nodes[index]
        if node.split is None:
            return str(index)
        is_missing = f"{self.columns[node.split.attribute]} is null"
        if isinstance(node.split, Presence):
            return f"case when {is_missing} then {below[1]} else {below[0]} end"
        whens = [
            f"when {self._takes(child)} then {sql}" for child, sql in zip(node.children, below, strict=True)
        ]
        missing = self.tree.missing_rule_id(index)
        if isinstance(node.split, Cut):
            return f"case {' '.join(whens)} else {missing} end"
        return f"case {' '.join(whens)} when {is_missing} then {missing} else {index} end"

    def _probability(self, index: int, below: list[str | None]) -> str | None:
        node, factor = self.tree.nodes[index], self.dialect.factor
        if node.split is None:
            return factor(node.probabilities[self.positive])
        is_missing = f"{self.columns[node.split.attribute]} is null"
        if isinstance(node.split, Presence):
            return f"case when {is_missing}\nthen {below[1] or 0}\nelse {below[0] or 0} end"
        terms = [own] if (own := self._leaf_terms(node, is_missing)) else []
        for child, sql in zip(node.children, below, strict=True):
            if sql is not None and self.tree.nodes[child].split is not None:
                # The test is NULL for a missing value, so that case enters the subtree too.
                share = f"case when {is_missing} then {factor(self.tree.nodes[child].share)} else 1 end"
                terms.append(f"case when not ({self._takes(child)}) then 0\nelse {share} *\n{sql} end")
        return chain(terms, "+") if terms else None

    def _leaf_terms(self, node: Node, is_missing: str) -> str | None:
        """Return the part of a split's probability that comes from its leaves, or from an unseen value."""
        nodes, factor = self.tree.nodes, self.dialect.factor
        leaves = {child: nodes[child].probabilities[self.positive] for child in node.children}
        leaves = {child: value for child, value in leaves.items() if nodes[child].split is None}
        if isinstance(node.split, Cut) and not leaves:
            return None
        mixed = sum(nodes[child].share * value for child, value in leaves.items())
        outcomes = [(self._takes(child), leaves.get(child, 0.0)) for child in node.children]
        otherwise = outcomes.pop()[1] if isinstance(node.split, Cut) else node.probabilities[self.positive]
        whens = "".join(f"\nwhen {test} then {factor(value)}" for test, value in outcomes)
        return f"case when {is_missing} then {factor(mixed)}{whens} else {factor(otherwise)} end"

    def _takes(self, child: int) -> str:
        return self.passes(self.tree.condition(child))


def chain(terms: Sequence[str], operator: str) -> str:
    """Join terms in brackets of bounded length, so that nesting grows only with the logarithm."""
    while len(terms) > 1:
        groups = (terms[start : start + MAX_CHAIN] for start in range(0, len(terms), MAX_CHAIN))
        terms = ["(" + f"\n{operator} ".join(group) + ")" for group in groups]
    return terms[0]

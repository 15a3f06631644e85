"""How the estimators show themselves in a notebook: as plain tables, which follow its theme."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from html import escape
from typing import Any

from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from c45core.tree.model import Tree, majority
from c45core.tree.using.phrasing import word_branch

MAX_ROWS = 400
INDENT = "│\N{EM SPACE}"


@dataclass(frozen=True)
class Table:
    headers: list[str]
    rows: list[list[str]]

    def to_html(self) -> str:
        shown = self.rows[:MAX_ROWS]
        if hidden := len(self.rows) - len(shown):
            shown.append([f"… and {hidden:,} more rows, which export_text() has"])
        body = "".join(_row("td", cells) for cells in shown)
        # MathJax would set what lies between two dollar signs as a formula.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f"<thead>{_row('th', self.headers)}</thead><tbody>{body}</tbody></table>"
        )


class ShownInJupyter(ABC):
    """A mixin. List it before `BaseEstimator`, whose own display shows only the parameters."""

    @abstractmethod
    def _tables(self) -> list[Table]:
        """Return the tables that describe the fitted estimator."""

    def _repr_html_(self) -> str:
        title = f"<code>{escape(repr(self))}</code>"
        try:
            check_is_fitted(self)
        except NotFittedError:
            return f"<p>{title} is not fitted yet.</p>"
        return f"<p>{title}</p>" + "".join(table.to_html() for table in self._tables())

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}


def tree_table(tree: Tree) -> Table:
    """Return a row for each node. Unless there are two classes, it shows the most likely class."""
    is_binary, rows = len(tree.classes) == 2, []
    for index, node in enumerate(tree.nodes):
        branch = word_branch(tree, index) if index else "all cases"
        shown = 1 if is_binary else majority(node.probabilities)
        probability = f"{node.probabilities[shown]:.1%}"
        prediction = probability if is_binary else f"{tree.classes[shown]}: {probability}"
        rows.append([INDENT * tree.depths[index] + branch, f"{round(node.weight, 1):,.10g}", prediction])
    return Table(["branch", "cases", f"probability of {tree.classes[1]}" if is_binary else "class"], rows)


def _row(tag: str, cells: list[str]) -> str:
    first, *others = map(escape, cells)
    rest = "".join(f"<{tag}>{cell}</{tag}>" for cell in others)
    return f'<tr><{tag} style="text-align:left">{first}</{tag}>{rest}</tr>'

"""A user's condition on a subscriber: one SQL expression, of which only plain comparisons are let through."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import TYPE_CHECKING, Literal

from c45core.errors import SettingsError
from c45core.reading.names import find_name
from c45core.warehouse.condition_limits import check_tokens, check_tree, shortened, too_deep

if TYPE_CHECKING:
    from sqlglot import exp

ValueType = Literal["number", "text", "truth"]
ARITHMETIC = {"add", "sub", "mul", "div", "mod", "neg"}
COMPARISONS = {"eq", "neq", "gt", "gte", "lt", "lte", "in", "between", "is"}
LOGIC = {"and", "or", "not"}
ALLOWED = ARITHMETIC | COMPARISONS | LOGIC | {"paren", "column", "identifier", "literal", "boolean", "null"}
REMEDY = (
    "Use only columns, numbers and 'text' with comparisons, arithmetic, and, or, not, in, between and is "
    "null. "
    'Put a name that has spaces, or is a word of SQL, in "double quotes".'
)


def check_condition(text: str | None) -> str | None:
    """For settings: an empty text is no condition."""
    if not (text and text.strip()):
        return None
    _parsed(text)
    return text


class Condition:
    """`kinds` has the columns that it may name. One of no kind takes that of what it is compared with."""

    def __init__(
        self, text: str, kinds: Mapping[str, ValueType | None], source_of: Callable[[str], str]
    ) -> None:
        self._text, self._known, self._source_of = shortened(text), kinds, source_of
        self.kinds: dict[str, ValueType] = {}  # of the columns that it names
        tree = _parsed(text)
        self._settle(tree, "truth")
        self.sql = tree.sql("duckdb", comments=False)

    def _settle(self, node: "exp.Expr", wanted: ValueType) -> None:
        """Make the node one of this kind, in the warehouse's names."""
        from sqlglot import exp

        operands = list(node.iter_expressions())
        if node.key == "paren":
            return self._settle(node.this, wanted)
        if wanted == "text" and node.key in ("literal", "boolean", "neg"):
            # A code such as 415, or true, is stored as text.
            if node.key == "literal":  # Replacing it would take time for each other value of its list.
                node.set("this", node.name if node.is_string else node.name.lower())
                node.set("is_string", True)
            else:
                node.replace(exp.Literal.string(node.sql().lower()))
            return None
        if (found := self._kind(node)) not in (None, wanted):
            raise SettingsError(
                f"In the condition `{self._text}`, `{shortened(node.sql('duckdb'))}` is a {found} where a "
                f"{wanted} is needed. Compare numbers with numbers and categories with 'text'. A date counts "
                "the days before the month's end."
            )
        if node.key == "column":
            self.kinds[name := self._name(node)] = wanted
            node.set("this", exp.to_identifier(self._source_of(name)))
        elif node.key in COMPARISONS:
            own = [self._kind(one) for one in operands if one.find(exp.Column)]
            kind = next(filter(None, [*own, *map(self._kind, operands)]), None) or "text"
            for operand in operands:
                self._settle(operand, kind)
        elif isinstance(node, exp.Connector):  # A long chain of `or` must not take a call for each link.
            for operand in list(node.flatten(unnest=False)):
                self._settle(operand, wanted)
        elif node.key in LOGIC | ARITHMETIC:
            for operand in operands:
                self._settle(operand, wanted)
        if node.key in ("div", "mod"):  # Engines differ on a division by zero.
            node.set("expression", exp.func("nullif", node.expression, exp.Literal.number(0)))
        return None

    def _kind(self, node: "exp.Expr") -> ValueType | None:
        if node.key == "paren":
            return self._kind(node.this)
        if node.key == "column":
            return self.kinds.get(name := self._name(node)) or self._known[name]
        if node.key == "literal":
            return "text" if node.is_string else "number"
        return None if node.key == "null" else "number" if node.key in ARITHMETIC else "truth"

    def _name(self, column: "exp.Expr") -> str:
        if (name := find_name(column.name, self._known)) is None:
            nearest = "".join(
                f" Did you mean '{one}'?" for one in get_close_matches(column.name, self._known, 1)
            )
            raise SettingsError(
                f"The condition `{self._text}` names '{column.name}', which is no attribute.{nearest} "
                "Text goes in 'single quotes'. `churn attributes` writes all the names."
            )
        return name


def _parsed(text: str) -> "exp.Expr":
    import sqlglot  # slow to import, and most workspaces have no condition

    shown = shortened(text)
    try:
        check_tokens(text)
        (tree,) = sqlglot.parse(text, read="duckdb")
        assert tree is not None
    except SettingsError:
        raise
    except RecursionError:
        raise too_deep(text) from None
    except (sqlglot.errors.SqlglotError, ValueError, AssertionError) as error:
        place = next((f" at character {one['col']}" for one in getattr(error, "errors", ())), "")
        raise SettingsError(f"The condition `{shown}` cannot be read{place}. {REMEDY}") from None
    check_tree(text, tree)
    for node in tree.bfs():
        is_table = (node.key == "column" and node.args.get("table")) or (
            node.key == "in" and not node.expressions
        )
        if node.key not in ALLOWED or is_table or (node.key == "is" and node.expression.key != "null"):
            what = "a subquery" if node.find(sqlglot.exp.Select) else f"`{shortened(node.sql('duckdb'))}`"
            raise SettingsError(f"The condition `{shown}` holds {what}, which is not allowed. {REMEDY}")
    return tree

"""A user's condition or formula: one SQL expression, which may hold only plain comparisons and arithmetic."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from typing import TYPE_CHECKING, Literal

from c45core.errors import SettingsError
from c45core.reading.names import find_name
from c45core.wording import Message

if TYPE_CHECKING:
    from sqlglot import exp

ValueType = Literal["number", "text", "truth"]
ARITHMETIC = {"add", "sub", "mul", "div", "mod", "neg"}
COMPARISONS = {"eq", "neq", "gt", "gte", "lt", "lte", "in", "between", "is"}
LOGIC = {"and", "or", "not"}
ALLOWED = ARITHMETIC | COMPARISONS | LOGIC | {"paren", "column", "identifier", "literal", "boolean", "null"}
GRAMMAR = Message("condition_grammar")
TYPE_NAMES = {
    "number": Message("column_type_number"),
    "text": Message("condition_text"),
    "truth": Message("condition_truth"),
}

# Parsers are recursive, so a larger condition would crash or hang.
MAX_CHARACTERS = 100_000
MAX_TERMS = 500  # DuckDB takes an expression up to 1,000 levels deep, and each term adds one.
# Python allows 1,000 nested calls. sqlglot makes some twenty for a bracket, and a few for an operator.
MAX_BRACKETS, MAX_LEVELS = 25, 100
SHOWN_CHARACTERS = 200

# The sentences that a formula gets in place of those about a condition.
FORMULA_ERRORS = {
    "condition_unreadable": "formula_unreadable",
    "condition_unreadable_at": "formula_unreadable_at",
    "condition_not_allowed": "formula_not_allowed",
    "condition_has_subquery": "formula_not_allowed",
    "condition_has_function": "formula_has_function",
    "condition_unknown_name": "formula_unknown_name",
    "condition_misspelt_name": "formula_misspelt_name",
    "condition_wrong_type": "formula_wrong_type",
    "condition_too_long": "formula_too_large",
    "condition_too_many_terms": "formula_too_large",
    "condition_too_deep": "formula_too_large",
}


def check_condition(text: str | None) -> str | None:
    """Validate a condition in the settings. Empty text means no condition."""
    if not (text and text.strip()):
        return None
    parse(text)
    return text


def check_formula(text: str) -> str:
    """Validate the syntax of a formula in the settings."""
    with worded_for_formula():
        parse(text)
    return text


@contextmanager
def worded_for_formula() -> Iterator[None]:
    try:
        yield
    except SettingsError as error:
        key = error.message.key
        raise SettingsError(replace(error.message, key=FORMULA_ERRORS.get(key, key))) from None


class Expression:
    """A type-checked syntax `tree`, whose columns are renamed by `source_of`.

    `types` has the columns that it may name. A column of type None takes its operand's type.
    """

    def __init__(
        self,
        text: str,
        types: Mapping[str, ValueType | None],
        source_of: Callable[[str], str],
        expected: ValueType | None = None,
    ) -> None:
        self._text, self._available, self._source_of = _shortened(text), types, source_of
        self.types: dict[str, ValueType] = {}  # of the columns that it names
        self.tree = parse(text)
        self.type: ValueType = expected or self._type_of(self.tree) or "number"
        self._coerce(self.tree, self.type)

    def _coerce(self, node: "exp.Expr", expected: ValueType) -> None:
        """Give the node the expected type, and replace column names by the warehouse's."""
        from sqlglot import exp

        # A long chain of `or` is flattened, so that this does not recurse for each term.
        is_chain = isinstance(node, exp.Connector)
        operands = list(node.flatten(unnest=False) if is_chain else node.iter_expressions())
        if node.key == "paren":
            return self._coerce(node.this, expected)
        if expected == "text" and node.key in ("literal", "boolean", "neg"):
            # A code such as 415, or true, is stored as text.
            if node.key == "literal":  # Replacing a node is slow in a long `in` list.
                node.set("this", node.name if node.is_string else node.name.lower())
                node.set("is_string", True)
            else:
                node.replace(exp.Literal.string(node.sql().lower()))
            return None
        if (actual := self._type_of(node)) and actual != expected:
            raise SettingsError(
                "condition_wrong_type",
                condition=self._text,
                part=_shortened(node.sql("duckdb")),
                actual=TYPE_NAMES[actual],
                expected=TYPE_NAMES[expected],
            )
        if node.key == "column":
            self.types[name := self._name(node)] = expected
            node.set("this", exp.to_identifier(self._source_of(name)))
        elif node.key in COMPARISONS:
            column_types = [self._type_of(operand) for operand in operands if operand.find(exp.Column)]
            common = next(filter(None, [*column_types, *map(self._type_of, operands)]), None) or "text"
            for operand in operands:
                self._coerce(operand, common)
        elif node.key in LOGIC | ARITHMETIC:
            for operand in operands:
                self._coerce(operand, expected)
        return None

    def _type_of(self, node: "exp.Expr") -> ValueType | None:
        if node.key == "paren":
            return self._type_of(node.this)
        if node.key == "column":
            return self.types.get(name := self._name(node)) or self._available[name]
        if node.key == "literal":
            return "text" if node.is_string else "number"
        return None if node.key == "null" else "number" if node.key in ARITHMETIC else "truth"

    def _name(self, column: "exp.Expr") -> str:
        if (name := find_name(column.name, self._available)) is None:
            matches = get_close_matches(column.name, self._available, 1)
            raise SettingsError(
                "condition_misspelt_name" if matches else "condition_unknown_name",
                condition=self._text,
                name=column.name,
                nearest="".join(matches),
            )
        return name


class Condition(Expression):
    """An expression that is true or false, as `sql` over the warehouse's column names."""

    def __init__(
        self, text: str, types: Mapping[str, ValueType | None], source_of: Callable[[str], str]
    ) -> None:
        from sqlglot import exp

        super().__init__(text, types, source_of, "truth")
        # Engines differ on a division by zero. Inner divisions come first, since `func` copies its arguments.
        for node in reversed([*self.tree.find_all(exp.Div, exp.Mod)]):
            node.set("expression", exp.func("nullif", node.expression, exp.Literal.number(0)))
        self.sql = self.tree.sql("duckdb", comments=False)


def parse(text: str) -> "exp.Expr":
    """Return the syntax tree, or raise an error if the text is outside the grammar or its limits."""
    import sqlglot  # slow to import, and most workspaces have no condition

    shown = _shortened(text)
    try:
        _check_tokens(text)
        (tree,) = sqlglot.parse(text, read="duckdb")
        assert tree is not None
    except SettingsError:
        raise
    except RecursionError:
        raise _too_deep(text) from None
    except (sqlglot.errors.SqlglotError, ValueError, AssertionError) as error:
        place = next((detail["col"] for detail in getattr(error, "errors", ())), None)
        raise SettingsError(
            "condition_unreadable" if place is None else "condition_unreadable_at",
            condition=shown,
            place=place,
            remedy=GRAMMAR,
        ) from None
    _check_tree(text, tree)
    for node in tree.bfs():
        is_table = (node.key == "column" and node.args.get("table")) or (
            node.key == "in" and not node.expressions
        )
        if node.key not in ALLOWED or is_table or (node.key == "is" and node.expression.key != "null"):
            raise SettingsError(
                "condition_has_subquery" if node.find(sqlglot.exp.Select) else "condition_not_allowed",
                condition=shown,
                part=_shortened(node.sql("duckdb")),
                remedy=GRAMMAR,
            )
    return tree


def _shortened(text: str) -> str:
    return text if len(text) <= SHOWN_CHARACTERS else f"{text[:SHOWN_CHARACTERS]}…"


def _check_tokens(text: str) -> None:
    """Refuse a condition that is too long or too deep to be given to the parser."""
    from sqlglot import Parser, TokenType, tokenize  # slow to import, and most workspaces have no condition

    if len(text) > MAX_CHARACTERS:
        raise SettingsError("condition_too_long", condition=_shortened(text), limit=MAX_CHARACTERS)
    tokens = tokenize(text, read="duckdb")
    if sum(token.token_type in (TokenType.AND, TokenType.OR) for token in tokens) >= MAX_TERMS:
        raise SettingsError("condition_too_many_terms", condition=_shortened(text), limit=MAX_TERMS)
    depth = 0
    for position, token in enumerate(tokens):
        depth += {TokenType.L_PAREN: 1, TokenType.R_PAREN: -1}.get(token.token_type, 0)
        if depth > MAX_BRACKETS:
            raise _too_deep(text)
        # The parser tries `date(` as a type and then as a function, which doubles its time at each level.
        is_opening = token.token_type in (TokenType.L_PAREN, TokenType.L_BRACKET)
        if is_opening and position and (before := tokens[position - 1]).token_type in Parser.TYPE_TOKENS:
            raise SettingsError("condition_has_function", condition=_shortened(text), function=before.text)


def _check_tree(text: str, tree: "exp.Expr") -> None:
    """Refuse a syntax tree that is too deep. A chain of `and`, or of `or`, counts as one level."""
    pending = [(tree, 1)]
    while pending:
        node, level = pending.pop()
        if level > MAX_LEVELS:
            raise _too_deep(text)
        for child in node.iter_expressions():
            is_chained = node.key in ("and", "or") and child.key == node.key
            pending.append((child, level if is_chained else level + 1))


def _too_deep(text: str) -> SettingsError:
    return SettingsError(
        "condition_too_deep", condition=_shortened(text), brackets=MAX_BRACKETS, levels=MAX_LEVELS
    )

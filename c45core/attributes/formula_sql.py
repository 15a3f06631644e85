"""A formula as SQL that gives the same value in the warehouse and in every dialect of `churn export sql`.

All arithmetic is in doubles. An infinity stays infinite or becomes NaN, except in a divisor or a comparison.
So it is turned into NULL only there, and in the result.
"""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from c45core.engine.queries import render
from c45core.errors import SettingsError
from c45core.tree.using.dialects import MAX_IN_LIST, dialect_named
from c45core.tree.using.expressions import chain
from c45core.warehouse.conditions import ARITHMETIC, COMPARISONS, LOGIC, parse
from c45core.warehouse.contract import source_of

if TYPE_CHECKING:
    from sqlglot import exp

OPERATORS = {"add": "+", "sub": "-", "mul": "*", "div": "/"}
RELATIONS = {"eq": "=", "neq": "<>", "gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
TRUTHS = COMPARISONS | LOGIC | {"boolean"}
# The SQL repeats a divisor, so it doubles with each division that is nested in another's divisor.
MAX_SQL_CHARACTERS = 500_000


def formula_sql(
    expression: str, dialect: str = "duckdb", column_sql: Callable[[str], str] = source_of
) -> str:
    """Return SQL for a number, or for the text 'true' or 'false'. It is NULL for a missing value.

    `column_sql` gives the SQL of a column by its name.
    """
    writer, tree = _Writer(dialect, column_sql), parse(expression)
    if tree.unnest().key in TRUTHS:
        return writer.truth_as(tree, "'true'", "'false'")
    return writer.finite(writer.number(tree))


@dataclass(frozen=True)
class _Writer:
    dialect: str
    column_sql: Callable[[str], str]

    def number(self, node: "exp.Expr") -> str:
        match node.key:
            case "paren":
                return f"({self.number(node.this)})"
            case "column":
                column = self.column_sql(node.name)
                return f"cast({column} as binary_double)" if self.dialect == "oracle" else column
            case "literal" if math.isfinite(value := float(node.name)):
                return self._literal(value)
            case "literal" | "null":
                return "null"
            case "neg":
                return f"({self._literal(0)} - {self.number(node.this)})"
        left, right = self.number(node.this), self.number(node.expression)
        if node.key in ("div", "mod"):
            right = f"nullif({self.finite(right)}, 0)"
        if node.key != "mod":
            return self._operation(left, OPERATORS[node.key], right)
        # SQLite's % drops the fractions of its operands, and PostgreSQL has none for doubles.
        quotient = self._operation(left, "/", right)
        whole = render("attributes/formulas.truncated", number=quotient, dialect=self.dialect)
        return f"({self._operation(left, '-', self._operation(whole, '*', right))})"

    def finite(self, number: str) -> str:
        is_oracle = self.dialect == "oracle"
        limit = "< binary_double_infinity" if is_oracle else f"<= {self._literal(sys.float_info.max)}"
        return _bounded(f"case when abs({number}) {limit} then {number} end")

    def truth_as(self, node: "exp.Expr", true: str, false: str) -> str:
        """Return a condition as a value, since not every database has booleans."""
        truth = self._truth(node)
        return _bounded(f"case when {truth} then {true} when not ({truth}) then {false} end")

    def _truth(self, node: "exp.Expr") -> str:
        match node.key:
            case "paren":
                return f"({self._truth(node.this)})"
            case "boolean":
                return "1 = 1" if node.this else "1 = 0"
            case "null":
                return "1 = null"
            case "not":
                return f"not ({self._truth(node.this)})"
            case "and" | "or":
                return _bounded(chain([*map(self._truth, node.flatten(unnest=False))], node.key))
        left = self._operand(node.this)
        match node.key:
            case "is":
                return f"{left} is {'not ' if node.args.get('negate') else ''}null"
            case "between":
                low, high = self._operand(node.args["low"]), self._operand(node.args["high"])
                either = [(low, high), (high, low)] if node.args.get("symmetric") else [(low, high)]
                return chain([f"{left} between {first} and {last}" for first, last in either], "or")
            case "in":
                values = [*map(self._operand, node.expressions)]
                parts = (values[start : start + MAX_IN_LIST] for start in range(0, len(values), MAX_IN_LIST))
                return chain([f"{left} in ({', '.join(part)})" for part in parts], "or")
        return f"{left} {RELATIONS[node.key]} {self._operand(node.expression)}"

    def _operand(self, node: "exp.Expr") -> str:
        """Return one side of a comparison, which may be a number, text or another condition."""
        node = node.unnest()
        if node.key in TRUTHS:
            return self.truth_as(node, "1", "0")
        if node.is_string:
            return dialect_named(self.dialect).literal(node.name)
        if node.key == "column":
            return self.column_sql(node.name)
        return self.finite(self.number(node)) if node.key in ARITHMETIC else self.number(node)

    def _operation(self, left: str, operator: str, right: str) -> str:
        if self.dialect == "postgres":
            return _bounded(render("attributes/formulas.in_range", left=left, operator=operator, right=right))
        return _bounded(f"{left} {operator} {right}")

    def _literal(self, value: float) -> str:
        # Oracle reads a literal as a NUMBER, whose range is smaller, unless it has the suffix of a double.
        needs_suffix = self.dialect == "oracle" and value != 0 and not 1e-125 < value < 1e125
        return dialect_named(self.dialect).factor(value) + ("d" if needs_suffix else "")


def _bounded(sql: str) -> str:
    if len(sql) > MAX_SQL_CHARACTERS:
        raise SettingsError("formula_too_large")
    return sql

"""A scorecard as SQL: for the product's own tables, and for export to the operator's database."""

from collections.abc import Mapping
from dataclasses import dataclass

from c45core.scorecard.model import Card, Condition
from c45core.tree.model import Attribute
from c45core.tree.using.dialects import Dialect, dialect_named
from c45core.tree.using.export_sql import known_column
from c45core.tree.using.expressions import chain, is_among


@dataclass(frozen=True)
class CardSql:
    """Expressions over one row. None of them is ever NULL."""

    rules: tuple[str, ...]  # for each rule, 1 if the row meets it and else 0
    points: str
    risk_table: str  # the branches of a CASE over the points

    @property
    def probability(self) -> str:
        return f"case {self.points}{self.risk_table} end"


def scoring_sql(card: Card, sources: Mapping[str, str], dialect: str = "duckdb") -> CardSql:
    """`sources` names the table's column for each attribute that the rules test. NULL is missing there."""
    spelling = dialect_named(dialect)
    columns = {i: spelling.identifier(sources[card.attributes[i].name]) for i in card.tested_attributes}
    return _write(card, spelling, columns, positive=1)


def exported_sql(
    card: Card, dialect: str, positive: int = 1, expressions: Mapping[str, str] | None = None
) -> CardSql:
    """Write over columns named as the attributes are. `expressions` gives SQL in place of some, by name."""
    spelling = dialect_named(dialect)
    columns = {i: known_column(spelling, card.attributes[i], expressions) for i in card.tested_attributes}
    return _write(card, spelling, columns, positive)


def to_sql(card: Card, dialect: str, positive: int = 1, expressions: Mapping[str, str] | None = None) -> str:
    """Return one expression for the probability of the class at `positive`."""
    return exported_sql(card, dialect, positive, expressions).probability


def _write(card: Card, spelling: Dialect, columns: Mapping[int, str], positive: int) -> CardSql:
    # The table is spelt out: it is what a reader checks, and not every SQLite has `exp`.
    risks = {total: spelling.factor(risk if positive else 1 - risk) for total, risk in card.risks.items()}
    table = "".join(f"\nwhen {total} then {risk}" for total, risk in risks.items())
    if not card.rules:
        return CardSql((), "0", table)
    tests = [
        "\nand ".join(
            _passes(condition, card.attributes[condition.attribute], spelling, columns[condition.attribute])
            for condition in rule.conditions
        )
        for rule in card.rules
    ]
    terms = [
        f"case when {test} then {rule.points} else 0 end"
        for test, rule in zip(tests, card.rules, strict=True)
    ]
    return CardSql(tuple(f"case when {test} then 1 else 0 end" for test in tests), chain(terms, "+"), table)


def _passes(condition: Condition, attribute: Attribute, spelling: Dialect, column: str) -> str:
    if condition.only_missing:
        return f"{column} is null"
    if condition.among:
        return is_among(spelling, attribute, column, condition.among)
    if condition.not_among:
        return f"not ({is_among(spelling, attribute, column, condition.not_among)})"
    bounds = [
        f"{column} {operator} {spelling.number(bound)}"
        for operator, bound in ((">", condition.above), ("<=", condition.up_to))
        if bound is not None
    ]
    return " and ".join(bounds) or f"{column} is not null"

"""The SQL dialects to which a model can be exported, and the few things in which they differ."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from c45core.errors import InputError
from c45core.tree.model import Attribute, Condition, Value, limit_of

# Oracle refuses a longer list.
MAX_IN_LIST = 1000
# SQL*Plus refuses very long lines.
VALUES_PER_LINE = 20


@dataclass(frozen=True)
class Dialect:
    """`known_number` and `known_text` wrap a column so that NaN and empty text become NULL."""

    known_number: str
    known_text: str
    days: str  # the whole days from a date `column` to `day`
    double: str = "{}"
    quote: str = '"'
    escapes_quotes: bool = True
    booleans: tuple[str, str] = ("false", "true")
    text_escapes: tuple[tuple[str, str], ...] = (("'", "''"),)
    known_yes_no: str | None = None  # for a database that loads yes/no text as booleans

    def identifier(self, name: str) -> str:
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    def column(self, name: str) -> str:
        """Quote the name of a column of the user's own table."""
        if self.quote in name and not self.escapes_quotes:
            raise InputError("sql_quote_in_name", column=name)
        return self.identifier(name)

    def known_columns(
        self, tested: Mapping[int, Attribute], expressions: Mapping[str, str] | None
    ) -> dict[int, str]:
        """Return SQL for each tested attribute in the user's own table. It is NULL for a missing value.

        `expressions` gives SQL to use in place of a column, by attribute name.
        """
        columns = {}
        for index, attribute in tested.items():
            name = attribute.name
            column = f"({expressions[name]})" if expressions and name in expressions else self.column(name)
            columns[index] = self._known(attribute, column)
        return columns

    def source_columns(self, tested: Mapping[int, Attribute], sources: Mapping[str, str]) -> dict[int, str]:
        """Return each tested attribute's column in one of the product's tables. `sources` names them."""
        return {index: self.identifier(sources[attribute.name]) for index, attribute in tested.items()}

    def _known(self, attribute: Attribute, column: str) -> str:
        if _is_text(attribute):
            text = self.known_text.format(column)
            if self.known_yes_no and (pair := _yes_and_no(attribute)):
                yes, no = map(self.literal, pair)
                return self.known_yes_no.format(column=column, text=text, yes=yes, no=no)
            return text
        if attribute.values is None or any(isinstance(value, float) for value in attribute.values):
            return self.known_number.format(column)
        return column

    def number(self, value: float) -> str:
        """Return a literal for comparisons. Without an exponent, DuckDB and Spark would read a decimal."""
        text = repr(max(-sys.float_info.max, min(float(value), sys.float_info.max)))
        return text if "e" in text else f"{text.removesuffix('.0')}e0"

    def factor(self, value: float) -> str:
        """Return a literal for arithmetic."""
        return self.double.format(self.number(value))

    def literal(self, value: Value) -> str:
        if isinstance(value, bool):
            return self.booleans[value]
        if not isinstance(value, str):
            return self.number(value) if isinstance(value, float) else str(value)
        for plain, escaped in self.text_escapes:
            value = value.replace(plain, escaped)
        return f"'{value}'"

    def condition(self, condition: Condition, attributes: Sequence[Attribute], column: str) -> str:
        """Return a condition as SQL. A comparison with a missing value gives NULL, not false."""
        if condition.only_missing:
            return f"{column} is null"
        if condition.among:
            return self._is_among(column, attributes[condition.attribute], condition.among)
        if condition.not_among:
            return f"not ({self._is_among(column, attributes[condition.attribute], condition.not_among)})"
        bounds = ((">", condition.above), ("<=", condition.up_to), ("=", condition.equal_to))
        comparisons = [
            f"{column} {operator} {self.number(limit_of(bound, condition.tolerance))}"
            for operator, bound in bounds
            if bound is not None
        ]
        return " and ".join(comparisons) or f"{column} is not null"

    def _is_among(self, column: str, attribute: Attribute, positions: Sequence[int]) -> str:
        declared = attribute.values or ()
        if attribute.others in positions:
            # OTHER stands for all unlisted values, so test for the values that do not pass.
            rest = sorted(set(range(len(declared))).difference(positions))
            return f"not ({self._is_among(column, attribute, rest)})"
        values = [declared[position] for position in positions]
        return self._in_list(column, [str(value) for value in values] if _is_text(attribute) else values)

    def _in_list(self, column: str, values: Sequence[Value]) -> str:
        if not values:
            return f"{column} <> {column}"
        if len(values) == 1:
            return f"{column} = {self.literal(values[0])}"
        tests = []
        for start in range(0, len(values), MAX_IN_LIST):
            literals = [self.literal(value) for value in values[start : start + MAX_IN_LIST]]
            lines = range(0, len(literals), VALUES_PER_LINE)
            listed = ",\n".join(", ".join(literals[line : line + VALUES_PER_LINE]) for line in lines)
            tests.append(f"{column} in ({listed})")
        return tests[0] if len(tests) == 1 else f"({' or '.join(tests)})"


DIALECTS = {
    "duckdb": Dialect(
        # One cell of spaces makes `read_csv` take a column of numbers for text. Other text stays an error.
        known_number="nullif(coalesce(try_cast({0} as double), "
        "cast(nullif(trim(cast({0} as varchar)), '') as double)), cast('NaN' as double))",
        known_text="nullif(cast({} as varchar), '')",
        # Straight from a file, the cast may give the file's own spelling although the type is boolean.
        known_yes_no="case typeof({column}) || {text} "
        "when 'BOOLEANtrue' then {yes} when 'BOOLEANfalse' then {no} else {text} end",
        days="date '{day}' - cast({column} as date)",
    ),
    "sqlite": Dialect(
        # SQLite's `.import` loads every number as text. Other text fails the comparison, and x / 0 is NULL.
        known_number="(cast({0} as real) / ({0} = cast({0} as real)))",
        known_text="nullif(cast({} as text), '')",
        days="julianday('{day}') - julianday(date({column}))",
        quote="`",  # SQLite would read a misspelt name in double quotes as text
        booleans=("0", "1"),
    ),
    "postgres": Dialect(
        known_number="nullif({}::float8, 'NaN')",
        known_text="nullif({}::text, '')",
        days="date '{day}' - {column}::date",
        double="{}::float8",
    ),
    "oracle": Dialect(
        known_number="nullif({}, binary_double_nan)",
        known_text="{}",  # In Oracle, empty text is NULL already.
        days="date '{day}' - trunc({column})",
        escapes_quotes=False,
        booleans=("0", "1"),
    ),
    "spark": Dialect(
        known_number="nullif(cast({} as double), cast('NaN' as double))",
        known_text="nullif(cast({} as string), '')",
        days="datediff(date '{day}', {column})",
        quote="`",
        text_escapes=(("\\", "\\\\"), ("'", "\\'"), ("${", "$\\{")),  # Spark expands ${name} even in quotes
    ),
}


def dialect_named(name: str) -> Dialect:
    if name not in DIALECTS:
        raise InputError("sql_dialect_unknown", name=name, dialects=", ".join(DIALECTS))
    return DIALECTS[name]


def _is_text(attribute: Attribute) -> bool:
    """Return whether the database's column is text, which it is if any of the attribute's values is."""
    return attribute.values is not None and (
        not attribute.values or any(isinstance(value, str) for value in attribute.values)
    )


def _yes_and_no(attribute: Attribute) -> tuple[Value, Value] | None:
    values = attribute.values or ()
    yes = [value for value in values if str(value).lower() in ("yes", "true", "t")]
    no = [value for value in values if str(value).lower() in ("no", "false", "f")]
    return (yes[0], no[0]) if yes and no else None

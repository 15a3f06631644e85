"""Export a model's tree or scorecard as a query on the user's own table, parsing columns as a load does."""

import re
from typing import Literal

from c45core.attributes.inputs import Inputs
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.models.document import ChurnModel
from c45core.reading.months import month_end, parse_month
from c45core.scorecard.predict import exported_sql
from c45core.tree.model import Attribute
from c45core.tree.using.dialects import Dialect, dialect_named
from c45core.tree.using.scoring_sql import to_sql

Exported = Literal["tree", "scorecard"]


def export_query(
    model: ChurnModel, dialect: str, table: str, month: str | None, part: Exported = "tree"
) -> str:
    sql = dialect_named(dialect)
    expressions = {
        attribute.name: column_expression(model.training_inputs, attribute, sql, month)
        for attribute in _tested(model, part)
    }
    heading = "-- It reads the table that `churn attributes` writes.\n" if needs_derived(model, part) else ""
    if part == "tree" or model.scorecard is None:
        probability = to_sql(model.tree, dialect, expressions=expressions)
        return heading + render("tree/using/exported_scores", table=table, probability=probability)
    card = exported_sql(model.scorecard, dialect, expressions=expressions)
    return heading + render("scorecard/exported_scores", table=table, card=card)


def needs_derived(model: ChurnModel, part: Exported = "tree") -> bool:
    return any(attribute.name in model.training_inputs.derived for attribute in _tested(model, part))


def untidy_numbers(model: ChurnModel, part: Exported = "tree") -> list[str]:
    """Return the tested columns whose number format in the extracts no database can parse."""
    formats, kinds = model.contract.formats, model.contract.columns
    numbers = [attribute.name for attribute in _tested(model, part) if kinds.get(attribute.name) == "number"]
    return [name for name in numbers if formats.get(name, ".") != "."]


def _tested(model: ChurnModel, part: Exported) -> list[Attribute]:
    exported = model.scorecard if part == "scorecard" and model.scorecard else model.tree
    return list(exported.tested_attributes.values())


def column_expression(inputs: Inputs, attribute: Attribute, sql: Dialect, month: str | None) -> str:
    """Return SQL that turns a column of the user's table into the attribute that the model was trained on."""
    name, header = attribute.name, inputs.contract.header_of(attribute.name)
    column = sql.column(header)
    if header != header.strip() and sql is dialect_named("duckdb"):
        # DuckDB trims the header of a file, but not that of a frame.
        pattern = re.sub(r"\W", lambda mark: f"\\x{{{ord(mark[0]):x}}}", header.strip())
        column = render("models/padded_column", pattern=rf"^[\s\pZ]*{pattern}[\s\pZ]*$")
    if name in inputs.dates:
        if month is None:
            raise InputError("export_needs_month", column=name)
        return sql.days.format(column=column, day=month_end(parse_month(month)).isoformat())
    if {"true", "false"}.intersection(attribute.values or ()):
        return render("reading/conversions.lower_truths", text=sql.known_text.format(column))
    if attribute.values is None and (bounds := inputs.contract.range_of(name)):
        return render("reading/conversions.within", number=sql.known_number.format(column), bounds=bounds)
    return column

"""Export a model's tree or scorecard as a query on the user's own table, parsing columns as a load does."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from c45core.attributes.formula_sql import formula_sql
from c45core.attributes.inputs import Inputs
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.models.document import ChurnModel
from c45core.reading.months import month_end, parse_month
from c45core.reading.names import distinct_name
from c45core.scorecard.predict import exported_sql
from c45core.tree.model import Attribute
from c45core.tree.using.dialects import Dialect, dialect_named
from c45core.tree.using.scoring_sql import to_sql

Exported = Literal["tree", "scorecard"]


def export_query(
    model: ChurnModel, dialect: str, table: str, month: str | None, part: Exported = "tree"
) -> str:
    if model.is_custom_alone and part == "tree":
        raise InputError("export_custom_alone", name=model.name)
    tested = _tested_inputs(model, part)
    table, expressions = exported_inputs(tested, model.tree.attributes, dialect, table, month)
    heading = "-- It reads the table that `churn attributes` writes.\n" if needs_derived(model, part) else ""
    if part == "tree" or model.scorecard is None:
        probability = to_sql(model.tree, dialect, expressions=expressions)
        return heading + render("tree/using/exported_scores", table=table, probability=probability)
    card = exported_sql(model.scorecard, dialect, expressions=expressions)
    return heading + render("scorecard/exported_scores", table=table, card=card)


def needs_derived(model: ChurnModel, part: Exported = "tree") -> bool:
    return bool(_tested_inputs(model, part).derived)


def untidy_numbers(model: ChurnModel, part: Exported = "tree") -> list[str]:
    """Return the tested columns whose number format in the extracts no database can parse."""
    formats, kinds = model.contract.formats, model.contract.columns
    numbers = [name for name in _tested_inputs(model, part).table_columns if kinds.get(name) == "number"]
    return [name for name in numbers if formats.get(name, ".") != "."]


def _tested_inputs(model: ChurnModel, part: Exported) -> Inputs:
    exported = model.scorecard if part == "scorecard" and model.scorecard else model.tree
    return model.inputs.only(attribute.name for attribute in exported.tested_attributes.values())


def exported_inputs(
    inputs: Inputs, attributes: Sequence[Attribute], dialect: str, table: str, month: str | None
) -> tuple[str, dict[str, str]]:
    """Return what an exported query reads from, and the SQL of each input by name.

    A tree repeats an attribute at every test, so formulas are computed once, as further columns of `table`.
    """
    sql, formulas = dialect_named(dialect), inputs.used_formulas
    read = _attributes_of(inputs, inputs.table_columns, attributes)
    expressions = {attribute.name: _column_expression(inputs, attribute, sql, month) for attribute in read}
    if not formulas:
        return table, expressions
    known = sql.known_columns(dict(enumerate(read)), expressions)
    columns = {attribute.name: known[position] for position, attribute in enumerate(read)}
    added = {name: sql.column(distinct_name(f"formula_{name}", inputs.contract.columns)) for name in formulas}
    computed = {
        added[name]: formula_sql(formula.expression, dialect, columns.__getitem__)
        for name, formula in formulas.items()
    }
    table = render("attributes/formulas.exported", table=table, computed=computed, dialect=dialect)
    return table, expressions | added


def _attributes_of(inputs: Inputs, names: Iterable[str], attributes: Sequence[Attribute]) -> list[Attribute]:
    """A formula may read a column that was constant in training, and so is not among the `attributes`."""
    trained = {attribute.name: attribute for attribute in attributes}
    return [
        trained.get(name)
        or Attribute(name, ("false", "true") if inputs.contract.type_of(name) == "category" else None)
        for name in names
    ]


def _column_expression(inputs: Inputs, attribute: Attribute, sql: Dialect, month: str | None) -> str:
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

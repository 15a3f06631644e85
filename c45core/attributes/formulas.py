"""The user's own attributes, which `data.formulas` defines from the columns of an extract."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from c45core.attributes.formula_sql import formula_sql
from c45core.errors import SettingsError
from c45core.reading.names import find_name
from c45core.reading.options import ColumnType
from c45core.warehouse.conditions import MAX_CHARACTERS, Expression, ValueType, parse, worded_for_formula
from c45core.warehouse.contract import Contract
from c45core.warehouse.named_columns import VALUE_TYPES


@dataclass(frozen=True)
class Formula:
    """A checked formula, as a model stores it. It depends on no setting and on no other formula."""

    name: str
    expression: str  # in the grammar of conditions, with any other formula written out
    type: ColumnType  # A condition is a category with the values true and false.
    columns: tuple[str, ...]  # those that it reads, as the contract spells them

    @property
    def definition(self) -> tuple[str, str]:
        """What a fingerprint needs to know of it."""
        return self.name, self.expression

    def fits(self, columns: Collection[str]) -> bool:
        return all(find_name(name, columns) for name in self.columns)


def read_formulas(contract: Contract) -> tuple[Formula, ...]:
    """Check the formulas in the settings against the columns, and return them in the user's order."""
    if not contract.formulas:
        return ()
    forbidden = _forbidden_columns(contract)
    types = {name: VALUE_TYPES.get(kind) for name, kind in contract.columns.items()}
    types |= dict.fromkeys(forbidden)
    reads: dict[str, list[str]] = {}
    for name, text in contract.formulas.items():
        with _reported_at(name):
            _check_name(name, [*types, *reads])
            reads[name] = _names_in(text, [*types, *contract.formulas])
            if column := next((column for column in reads[name] if column in forbidden), None):
                raise SettingsError(forbidden[column], column=column)
    formulas: dict[str, Formula] = {}
    for name in _in_order_of_use(reads):
        with _reported_at(name):
            formulas[name] = _written_out(name, contract.formulas[name], types, formulas)
    return tuple(formulas[name] for name in contract.formulas)


@contextmanager
def _reported_at(name: str) -> Iterator[None]:
    try:
        with worded_for_formula():
            yield
    except SettingsError as error:
        raise SettingsError("formula_invalid", name=name, problem=error.message) from None


def _forbidden_columns(contract: Contract) -> dict[str, str]:
    """Return the columns that no model may see, each with the key of the sentence that says why."""
    ignored = {name: "formula_reads_ignored" for name, kind in contract.columns.items() if kind == "ignore"}
    keys = filter(None, (contract.id, contract.household, *contract.month_names))
    label = {contract.find(contract.label) or contract.label: "formula_reads_label"} if contract.label else {}
    return ignored | {contract.find(name) or name: "formula_reads_key" for name in keys} | label


def _check_name(name: str, taken: Collection[str]) -> None:
    if not name.strip():
        raise SettingsError("formula_without_name")
    if other := find_name(name, taken):
        raise SettingsError("formula_name_taken", other=other)


def _names_in(text: str, known: Collection[str]) -> list[str]:
    """Return the `known` names that a formula uses. The check of types reports any others."""
    written = (node.name for node in parse(text).bfs() if node.key == "column")
    return [*filter(None, (find_name(name, known) for name in dict.fromkeys(written)))]


def _in_order_of_use(reads: Mapping[str, list[str]]) -> list[str]:
    """Return the formulas' names, each after those of the formulas that it uses."""
    try:
        return [name for name in TopologicalSorter(reads).static_order() if name in reads]
    except CycleError as error:
        circle = error.args[1][::-1]
    with _reported_at(circle[0]):
        raise SettingsError("formula_circle", circle=" → ".join(circle))


def _written_out(
    name: str, text: str, column_types: Mapping[str, ValueType | None], earlier: Mapping[str, Formula]
) -> Formula:
    """Check a formula's types, and put the expression of each `earlier` formula in place of its name."""
    from sqlglot import exp  # slow to import, and most workspaces have no formula

    types = dict(column_types)
    types |= {other.name: "number" if other.type == "number" else "truth" for other in earlier.values()}
    checked = Expression(text, types, source_of=str)
    if checked.type == "text":
        raise SettingsError("formula_is_text")
    tree = exp.Paren(this=checked.tree)  # The whole formula may be another's name, and so needs a parent.
    nodes = [*tree.find_all(exp.Column)]
    if not nodes:
        raise SettingsError("formula_without_column")
    if sum(len(earlier[node.name].expression) for node in nodes if node.name in earlier) > MAX_CHARACTERS:
        raise SettingsError("formula_too_large")
    columns: list[str] = []
    for node in nodes:
        if other := earlier.get(node.name):
            node.replace(exp.Paren(this=parse(other.expression)))
        columns += other.columns if other else [node.name]
    expression = tree.this.sql("duckdb", identify=True, comments=False)
    formula_sql(expression)  # This applies the limits to the formula as it is written out.
    kind: ColumnType = "number" if checked.type == "number" else "category"
    return Formula(name, expression, kind, tuple(dict.fromkeys(columns)))

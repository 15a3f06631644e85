"""Every attribute as a small integer: a value's position, its rank or its bin. Code 0 means missing."""

from dataclasses import dataclass, replace

import pyarrow as pa

from c45core.tree.growing.bins import plan_search
from c45core.tree.growing.scratch import Scratch, weight_grid
from c45core.tree.model import Attribute, Value

WORD_BITS = 63
# Up to this many values are looked up by a CASE, more by a join.
LONGEST_CASE = 24


@dataclass(frozen=True)
class Field:
    """How an attribute's code is found, and where it lies among the packed words."""

    attribute: int
    count_codes: int
    values: tuple[Value, ...] | None = None  # of a nominal attribute
    edges: list[float] | None = None  # of a binned one
    lookup: str | None = None  # the table that holds its codes, if any does
    word: int = 0
    shift: int = 0

    @property
    def bits(self) -> int:
        return max(1, self.count_codes.bit_length())

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1

    @property
    def is_numeric(self) -> bool:
        return self.values is None

    @property
    def is_numbered(self) -> bool:
        """Whether the table already holds each value's position."""
        return bool(self.values) and all(type(v) is int and v == i for i, v in enumerate(self.values or ()))


@dataclass(frozen=True)
class Encoding:
    """`ranks` lists the values of numeric attributes that are not binned; `close_values` the crowded ones."""

    fields: list[Field]
    attributes: tuple[Attribute, ...]
    table: str
    ranks: str | None
    close_values: str | None

    @property
    def words(self) -> range:
        return range(self.fields[-1].word + 1)


def encode(scratch: Scratch, edges: dict[int, list[float]]) -> Encoding:
    """Make the view of the encoded cases. Numeric attributes without `edges` keep every distinct value."""
    columns = scratch.cases.columns
    fields = _nominal_fields(scratch)
    fields += [Field(attribute, len(ends) + 1, edges=ends) for attribute, ends in edges.items()]
    ranks = close_values = None
    if exact := [index for index, column in enumerate(columns) if column.is_numeric and index not in edges]:
        ranks = scratch.keep("ranks", "tree/growing/values.numeric", source=scratch.source, attributes=exact)
        sizes = _count_codes(scratch, ranks)
        fields += [Field(attribute, sizes.get(attribute, 0), lookup=ranks) for attribute in exact]
        close_values = scratch.keep("close_values", "tree/growing/values.close", values=ranks)
        if not _count_codes(scratch, close_values):
            close_values = None
    fields = _pack(sorted(fields, key=lambda field: field.attribute))
    source = scratch.source
    if searches := {attribute: plan_search(ends) for attribute, ends in edges.items()}:
        source = scratch.view("binned", "tree/growing/find_bins", source=source, searches=searches)
    table = scratch.view(
        "encoded", "tree/growing/encode", source=source, fields=fields, grid=weight_grid(scratch.weight)
    )
    attributes = tuple(Attribute(columns[field.attribute].name, field.values) for field in fields)
    return Encoding(fields, attributes, table, ranks, close_values)


def _nominal_fields(scratch: Scratch) -> list[Field]:
    declared = {
        index: column.values for index, column in enumerate(scratch.cases.columns) if not column.is_numeric
    }
    found: dict[int, list[str]] = {attribute: [] for attribute, values in declared.items() if values is None}
    if found:
        for row in scratch.db.rows(
            "tree/growing/values.nominal", source=scratch.source, attributes=list(found)
        ):
            if row["value"]:
                found[row["attribute"]].append(row["value"])
    fields = []
    for attribute, values in declared.items():
        values = tuple(sorted(found[attribute])) if values is None else values
        field = Field(attribute, len(values), values=values)
        if len(values) > LONGEST_CASE and not field.is_numbered:
            codes = {
                "attribute": [attribute] * len(values),
                "value": values,
                "code": range(1, len(values) + 1),
            }
            field = replace(
                field,
                lookup=scratch.put(f"values_{attribute}", pa.table({k: list(v) for k, v in codes.items()})),
            )
        fields.append(field)
    return fields


def _count_codes(scratch: Scratch, table: str) -> dict[int, int]:
    return {
        row["attribute"]: row["count_codes"]
        for row in scratch.db.rows("tree/growing/values.code_counts", table=table)
    }


def _pack(fields: list[Field]) -> list[Field]:
    packed = []
    word = shift = 0
    for field in fields:
        if shift + field.bits > WORD_BITS:
            word, shift = word + 1, 0
        packed.append(replace(field, word=word, shift=shift))
        shift += field.bits
    return packed

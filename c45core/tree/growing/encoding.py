"""Encode every attribute as a small integer: a value's position, its rank or its bin. 0 means missing."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import pyarrow as pa

from c45core.engine.database import ROWS, Relation, TempTable
from c45core.tree.cases import TrainingSession
from c45core.tree.growing.bins import plan_search
from c45core.tree.model import Attribute, Value

WORD_BITS = 63
# Up to this many values are looked up by a CASE, more by a join.
MAX_CASE_VALUES = 24
LAYOUT_COLUMNS = ("attribute", "word", "shift", "mask", "is_numeric")


@dataclass(frozen=True)
class Field:
    """How an attribute's code is found, and which bits of which packed 63-bit word hold it."""

    attribute: int
    count_codes: int
    values: tuple[Value, ...] | None = None  # of a nominal attribute
    edges: list[float] | None = None  # of a binned attribute
    lookup: Relation | None = None  # the table of its codes, if they are found by a join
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
    """The encoded cases of a training session, and what is needed to read their codes."""

    session: TrainingSession
    fields: list[Field]
    attributes: tuple[Attribute, ...]
    table: Relation
    ranks: Relation | None  # the values of the numeric attributes that are not binned
    close_values: Relation | None  # those of them that are too close to the next value for C4.5 to cut

    @property
    def words(self) -> range:
        return range(self.fields[-1].word + 1)

    def create_layout(self, attributes: Iterable[int], **columns: Iterable[object]) -> TempTable:
        """Return a table of where the codes of these attributes are packed, with further `columns`."""
        fields = [self.fields[attribute] for attribute in attributes]
        layout = {name: [getattr(field, name) for field in fields] for name in LAYOUT_COLUMNS}
        with self.session.db.register(pa.table(layout | columns)) as rows:
            return self.session.create_table(ROWS, table=rows)


def encode(session: TrainingSession, edges: dict[int, list[float]]) -> Encoding:
    """Create the view of the encoded cases. Numeric attributes without `edges` keep every distinct value."""
    db, columns = session.db, session.cases.columns
    fields = _nominal_fields(session)
    fields += [Field(attribute, len(ends) + 1, edges=ends) for attribute, ends in edges.items()]
    ranks = close_values = None
    if exact := [index for index, column in enumerate(columns) if column.is_numeric and index not in edges]:
        ranks = session.create_table("tree/growing/values.numeric", source=session.source, attributes=exact)
        rows = db.rows("tree/growing/values.code_counts", table=ranks)
        sizes = {row["attribute"]: row["count_codes"] for row in rows}
        fields += [Field(attribute, sizes.get(attribute, 0), lookup=ranks) for attribute in exact]
        close_values = session.create_table("tree/growing/values.close", values=ranks)
        if not db.count_rows(close_values):
            close_values = None
    fields = _pack(sorted(fields, key=lambda field: field.attribute))
    source = session.source
    if searches := {attribute: plan_search(ends) for attribute, ends in edges.items()}:
        source = session.own(db.create_temp_view("tree/growing/find_bins", source=source, searches=searches))
    table = db.create_temp_view("tree/growing/encode", source=source, fields=fields, grid=session.grid)
    attributes = tuple(Attribute(columns[field.attribute].name, field.values) for field in fields)
    return Encoding(session, fields, attributes, session.own(table), ranks, close_values)


def _nominal_fields(session: TrainingSession) -> list[Field]:
    db, columns = session.db, session.cases.columns
    nominal = {index: column for index, column in enumerate(columns) if not column.is_numeric}
    observed = defaultdict(list)
    if undeclared := [index for index, column in nominal.items() if column.values is None]:
        for row in db.rows("tree/growing/values.nominal", source=session.source, attributes=undeclared):
            if row["value"]:
                observed[row["attribute"]].append(row["value"])
    fields = []
    for attribute, column in nominal.items():
        values = column.values or tuple(sorted(observed[attribute]))
        field = Field(attribute, len(values), values=values)
        if len(values) > MAX_CASE_VALUES and not field.is_numbered:
            codes = range(1, len(values) + 1)
            lookup = pa.table({"attribute": [attribute] * len(values), "value": values, "code": codes})
            field = replace(field, lookup=session.own(db.register(lookup)))
        fields.append(field)
    return fields


def _pack(fields: list[Field]) -> list[Field]:
    packed = []
    word = shift = 0
    for field in fields:
        if shift + field.bits > WORD_BITS:
            word, shift = word + 1, 0
        packed.append(replace(field, word=word, shift=shift))
        shift += field.bits
    return packed

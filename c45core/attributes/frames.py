"""A model's inputs from a pandas frame with the extract's own columns, as the served model gets it."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from c45core.attributes.inputs import Inputs, quoted
from c45core.engine.database import ROWS, Database, TempTable
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.reading.cells import cell_text, column_text
from c45core.reading.months import parse_month
from c45core.reading.names import name_key
from c45core.reading.options import convert_query

_YEAR_LAST = r"^\s*\d{1,2}[-/.]\d{1,2}[-/.]\d\d"


def frame_table(db: Database, frame: pd.DataFrame, inputs: Inputs, month: str | None = None) -> TempTable:
    """Return each row's `position`, and its attributes converted as they would be in a snapshot."""
    if inputs.used_formulas:
        return inputs.add_formulas(db, frame_table(db, frame, inputs.before_formulas, month), ["position"])
    month = month and parse_month(month)
    if inputs.dates and month is None:
        raise InputError("frame_needs_month", columns=quoted(inputs.dates))
    positions = {name_key(str(name)): position for position, name in enumerate(frame.columns)}
    if absent := [name for name in inputs.names if name_key(name) not in positions]:
        is_derived = inputs.derived.keys() & absent
        raise InputError(
            "frame_lacks_derived" if is_derived else "frame_lacks_columns", columns=", ".join(absent)
        )
    conversions = {name: inputs.contract.conversion(name) for name in inputs.names}
    texts = {}
    for name, conversion in conversions.items():
        texts[conversion.source] = _text(frame.iloc[:, positions[name_key(name)]])
        lacks_date_format = conversion.type == "date" and conversion.format is None
        if (
            lacks_date_format
            and pc.any(pc.match_substring_regex(texts[conversion.source], _YEAR_LAST)).as_py()
        ):
            raise InputError("frame_dates_ambiguous", column=name)
    with db.register(pa.table({"position": np.arange(len(frame)), **texts})) as cells:
        select = convert_query(
            render(ROWS, table=cells), ["position"], [*conversions.values()], inputs.contract.reading
        )
        return db.create_temp_table(
            "warehouse/snapshot_rows",
            snapshots=[{"name": None, "month": month, "select": select}],
            carried=["position"],
            types={conversion.source: conversion.type for conversion in conversions.values()},
            ranges=inputs.contract.ranges_by_source(conversions),
        )


def _text(values: pd.Series) -> pa.Array:
    if values.dtype != object:
        array = pa.array(values)
        return column_text(array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array)
    return pa.array(map(cell_text, values.where(values.notna(), None)), pa.string())

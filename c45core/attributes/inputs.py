"""Applying the contract to a pandas frame with the extract's own columns, as the served model gets it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from c45core.data.contract import Contract, name_key
from c45core.data.snapshots import require_month
from c45core.engine.duck import Database
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.reading.cells import cell_text, column_text
from c45core.reading.conversions import convert_query, remembered_conversion
from c45core.reading.months import parse_month
from c45core.tree.cases import Column

_YEAR_LAST = r"^\s*\d{1,2}[-/.]\d{1,2}[-/.]\d\d"


def frame_view(
    db: Database,
    view: str,
    frame: pd.DataFrame,
    contract: Contract,
    names: Sequence[str],
    *,
    month: str | None = None,
) -> tuple[Column, ...]:
    """Keep the frame as `view`: each row's `position`, and the named attributes as a snapshot has them."""
    month = month and parse_month(month)
    require_month("These rows", month, contract, names, "Pass the parameter `month`, such as 2026-03.")
    positions = {name_key(str(name)): position for position, name in enumerate(frame.columns)}
    if absent := [name for name in names if name_key(name) not in positions]:
        raise InputError(f"The rows lack columns that the model needs: {', '.join(absent)}.")
    columns = contract.attributes(names)
    texts = {column.source: _text(frame.iloc[:, positions[name_key(column.name)]]) for column in columns}
    conversions = [remembered_conversion(name, contract) for name in names]
    for column, conversion in zip(columns, conversions, strict=True):
        is_unsettled = conversion.type == "date" and conversion.format is None
        if is_unsettled and pc.any(pc.match_substring_regex(texts[column.source], _YEAR_LAST)).as_py():
            raise InputError(
                f"Write the dates of '{column.name}' as 2026-03-31: the model knows no other order."
            )
    cells = f"{view}_cells"
    db.put(cells, pa.table({"position": np.arange(len(frame)), **texts}))
    try:
        select = convert_query(
            render("data/whole_table", table=cells), ["position"], conversions, contract.reading
        )
        db.keep(
            view,
            "data/snapshot_rows",
            snapshots=[{"name": None, "month": month, "select": select}],
            carried=["position"],
            types={conversion.source: conversion.type for conversion in conversions},
        )
    finally:
        db.drop(cells)
    return columns


def _text(values: pd.Series) -> pa.Array:
    if values.dtype != object:
        array = pa.array(values)
        return column_text(array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array)
    return pa.array(map(cell_text, values.where(values.notna(), None)), pa.string())

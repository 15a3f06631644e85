"""Cuts between codes become thresholds in the attribute's own units."""

from dataclasses import replace

import pyarrow as pa

from c45core.tree.growing.draft import Draft
from c45core.tree.growing.encoding import Encoding
from c45core.tree.growing.routes import table_of
from c45core.tree.growing.scratch import Scratch

CUTS = pa.schema({"attribute": pa.int32(), "code": pa.int32(), "next_code": pa.int32()})


def settle_cuts(scratch: Scratch, encoding: Encoding, roots: list[Draft]) -> None:
    """Move every cut to the middle of the gap that it lies in, and give it its threshold."""
    cuts = [
        (node, node.test, (node.test.attribute, node.test.cut, node.test.next_code))
        for root in roots
        for node in root.preorder()
        if node.test and node.test.cut is not None and node.test.next_code is not None
    ]
    settled = {}
    if cuts and encoding.ranks:
        gaps = scratch.put("cuts", table_of(sorted({gap for _, _, gap in cuts}), CUTS))
        for row in scratch.db.rows("tree/growing/settle_cuts", cuts=gaps, values=encoding.ranks):
            settled[row["attribute"], row["cut"], row["next_code"]] = (row["code"], row["threshold"])
    for node, test, gap in cuts:
        attribute, code, next_code = gap
        if (edges := encoding.fields[attribute].edges) is not None:
            middle = (code + next_code - 1) // 2
            settled[gap] = (middle, edges[middle - 1])
        node.test = replace(test, cut=settled[gap][0], threshold=settled[gap][1])

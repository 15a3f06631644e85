"""Tests as two small tables, by which SQL sends cases from nodes to their children."""

from collections.abc import Sequence

import pyarrow as pa

from c45core.tree.growing.encoding import Encoding
from c45core.tree.growing.nodes import CodeTest
from c45core.tree.growing.scratch import Scratch
from c45core.tree.model import EPSILON

TESTS = pa.schema(
    {
        "node": pa.int32(),
        "word": pa.int32(),
        "shift": pa.int32(),
        "mask": pa.int64(),
        "cut": pa.int64(),
        "first_route": pa.int64(),
    }
)
ROUTES = pa.schema(
    {"route": pa.int64(), "child": pa.int32(), "share_from": pa.float64(), "share_to": pa.float64()}
)


class Routes:
    """A route is one outcome of one test, numbered as the `outcome` macro of `sql/tree/macros.sql` does."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._tests: list[tuple] = []
        self._routes: list[tuple] = []
        self._next_route = 0

    def add(
        self, node: int, test: CodeTest, children: Sequence[int | None], shares: Sequence[float] | None
    ) -> None:
        """Cases drop out where a child is None. Without `shares`, missing values enter each child whole."""
        field = self._encoding.fields[test.attribute]
        first = self._next_route
        self._next_route += 1 + (field.count_codes if test.groups else 2)
        cut = field.mask if test.is_presence else test.cut
        self._tests.append((node, field.word, field.shift, field.mask, cut, first))
        outcomes = test.groups or (((1,), (0,)) if test.is_presence else ((1,), (2,)))
        reached = 0.0
        for branch, (child, group) in enumerate(zip(children, outcomes, strict=True)):
            before, reached = (0.0, 1.0) if shares is None else (reached, reached + shares[branch])
            if child is None:
                continue
            self._routes.extend((first + outcome, child, 0.0, 1.0) for outcome in group)
            if not test.is_presence and reached - before > EPSILON:
                self._routes.append((first, child, before, 1.0 if branch == len(children) - 1 else reached))

    def put(self, scratch: Scratch) -> dict[str, object]:
        """Send the tables to the database, and return what a query needs to follow them."""
        return {
            "tests": scratch.put("tests", table_of(self._tests, TESTS)),
            "routes": scratch.put("routes", table_of(self._routes, ROUTES)),
            "words": self._encoding.words,
        }


def table_of(rows: Sequence[tuple], schema: pa.Schema) -> pa.Table:
    return pa.table([list(column) for column in zip(*rows, strict=True)] or [[]] * len(schema), schema=schema)

"""Splits as two small tables, with which SQL sends cases from nodes to their children."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import pyarrow as pa

from c45core.tree.growing.encoding import Encoding
from c45core.tree.growing.nodes import EncodedSplit, GrowingNode
from c45core.tree.model import EPSILON

SPLITS = pa.schema(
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
    """A route is one outcome of one split, numbered as the `outcome` macro of `sql/tree/macros.sql` does."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._splits: list[tuple] = []
        self._routes: list[tuple] = []
        self._next_route = 0

    def add_nodes(self, parents: Mapping[int, GrowingNode], numbers: Mapping[GrowingNode, int]) -> None:
        """Route the cases of numbered nodes to those of their children that are in `numbers`."""
        for number, node in parents.items():
            if node.split:
                children = [numbers.get(child) for child in node.children]
                self.add(number, node.split, children, [child.share for child in node.children])

    def add(
        self, node: int, split: EncodedSplit, children: Sequence[int | None], shares: Sequence[float] | None
    ) -> None:
        """Add one split. The cases of a child that is None are discarded.

        A case with a missing value is divided by `shares`. Without them, it enters each child whole.
        """
        field = self._encoding.fields[split.attribute]
        first = self._next_route
        self._next_route += 1 + (field.count_codes if split.groups else 2)
        cut = field.mask if split.is_presence else split.cut
        self._splits.append((node, field.word, field.shift, field.mask, cut, first))
        outcomes = split.groups or (((1,), (0,)) if split.is_presence else ((1,), (2,)))
        end = 0.0
        for branch, (child, group) in enumerate(zip(children, outcomes, strict=True)):
            start, end = (0.0, 1.0) if shares is None else (end, end + shares[branch])
            if child is None:
                continue
            self._routes.extend((first + outcome, child, 0.0, 1.0) for outcome in group)
            if not split.is_presence and end - start > EPSILON:
                self._routes.append((first, child, start, 1.0 if branch == len(children) - 1 else end))

    @contextmanager
    def registered(self) -> Iterator[dict[str, object]]:
        """Send the tables to the database, and yield the parameters of a query that follows them."""
        db = self._encoding.session.db
        with (
            db.register(table_of(self._splits, SPLITS)) as splits,
            db.register(table_of(self._routes, ROUTES)) as routes,
        ):
            yield {"splits": splits, "routes": routes, "words": self._encoding.words}


def table_of(rows: Sequence[tuple], schema: pa.Schema) -> pa.Table:
    return pa.table([list(column) for column in zip(*rows, strict=True)] or [[]] * len(schema), schema=schema)

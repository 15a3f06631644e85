"""The temporary tables of one piece of training."""

import math
from typing import Any, Self
from uuid import uuid4

import pyarrow as pa

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.tree.cases import Cases


class Scratch:
    """Runs the queries of `sql/tree/` on the cases, and drops all that it made when it is left.

    `source` is the view of the cases under the engine's own names. `weight` and `count_rows` are its size.
    """

    def __init__(self, database: Database, cases: Cases) -> None:
        self.db = database
        self.cases = cases
        self._prefix = f"c45_{uuid4().hex[:8]}_"
        self._made: set[str] = set()

    def __enter__(self) -> Self:
        try:
            self.source = self.view("source", "tree/growing/cases.labelled", cases=self.cases)
            totals = self.db.row("tree/growing/cases.totals", source=self.source)
            self.count_rows: int = totals["count_rows"]
            self.weight: float = totals["weight"]
            if not self.count_rows:
                raise InputError(
                    "There are no cases to train on: the table is empty, or every weight is zero."
                )
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.db.drop(*self._made)

    def keep(self, role: str, query: str, /, **context: Any) -> str:
        self.db.keep(self._name(role), query, **context)
        return self._name(role)

    def append(self, role: str, query: str, /, **context: Any) -> None:
        self.db.append(self._name(role), query, **context)

    def view(self, role: str, query: str, /, **context: Any) -> str:
        self.db.view(self._name(role), query, **context)
        return self._name(role)

    def put(self, role: str, rows: pa.Table) -> str:
        self.db.put(self._name(role), rows)
        return self._name(role)

    def _name(self, role: str) -> str:
        self._made.add(self._prefix + role)
        return self._prefix + role


def weight_grid(weight: float) -> float:
    """Return the finest power of two whose multiples add up exactly in doubles, up to `weight`."""
    return 2.0 ** (math.ceil(math.log2(weight * 1.01)) - 52)
